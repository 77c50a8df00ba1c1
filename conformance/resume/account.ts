import type { Run } from "#client";

/** All that a finished run says and that its record answers, but for times. */
export async function accountOf(run: Run): Promise<Record<string, unknown>> {
  const { outcome, output, printed, diagnostics, states, replays } = run;
  const steps = run.steps.map(({ milliseconds: _, ...step }) => step);
  const points = steps.flatMap(({ id, changed }) =>
    changed ? [{ step: id, side: "after" as const }] : [],
  );
  const last = points.at(-1);
  const survey: unknown[] = [];
  const answer = (question: Promise<unknown>): Promise<unknown> =>
    question.catch(({ message }) => message);
  const texts = await answer(run.replaysAs({ generic: true, locations: true }).texts(points));
  await answer(replays.survey((item) => survey.push(item)));
  const history = last && (await answer(replays.history(last, 3)));
  return { outcome, output, printed, diagnostics, steps, states, texts, survey, history };
}
