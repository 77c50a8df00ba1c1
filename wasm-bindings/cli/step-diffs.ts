import type { Run } from "../client/run.ts";
import type { Step } from "../client/trace.ts";
import { paint } from "./terminal.ts";
import { formatDiff } from "./text-diff.ts";

/** About how much printed IR one replay brings. */
const BATCH_CHARACTERS = 32 * 2 ** 20;
/** A lowering may multiply the IR's size, so the first batch does not trust the input's. */
const FIRST_BATCH = 64;

/** Whether the diffs of the steps inside it leave out some of what it did. */
export function hasOwnChange(run: Run, step: Step): boolean {
  let state: number | null = step.before;
  for (const child of step.children.map((id) => run.steps[id] as Step))
    if (child.changed && child.before === state) state = child.after;
  return step.changed && state !== step.after;
}

/**
 * The diff of each step, in order, holding few texts at a time. It is of the functions that the
 * step worked on, so that a step on each of many functions does not print all of them each time.
 */
export async function* diffsOf(run: Run, steps: Step[]): AsyncGenerator<string> {
  let size = Math.min(FIRST_BATCH, BATCH_CHARACTERS / 2 / run.document.payload.length);
  for (let done = 0; done < steps.length; ) {
    const batch = steps.slice(done, done + Math.max(1, Math.floor(size)));
    const answers = await run.replays
      .scopedTexts(
        batch.flatMap(({ id }) => [
          { step: id, side: "before" },
          { step: id, side: "after" },
        ]),
      )
      .catch((error: Error) => error);
    if (answers instanceof Error) {
      // The printer can crash on invalid IR. Halving finds the step, and spares the others.
      size = batch.length / 2;
      if (batch.length > 1) continue;
      yield `${paint("yellow", `The IR could not be printed: ${answers.message}`)}\n`;
    } else {
      const texts = new Map(answers.map(({ step, side, text }) => [`${side} ${step}`, text]));
      for (const { id } of batch)
        yield formatDiff(texts.get(`before ${id}`) ?? "", texts.get(`after ${id}`) ?? "");
      const characters = answers.reduce((sum, { text }) => sum + text.length, 0);
      size = batch.length * Math.min(8, BATCH_CHARACTERS / characters);
    }
    done += batch.length;
  }
}
