import type { Point } from "../client/protocol.ts";
import type { Run } from "../client/run.ts";
import type { Step } from "../client/trace.ts";
import { paint } from "./terminal.ts";
import { formatDiff } from "./text-diff.ts";

/** About how much printed IR one replay brings. */
const BATCH_CHARACTERS = 32 * 2 ** 20;
/** A lowering may multiply the IR's size, so the first batch does not trust the input's. */
const FIRST_BATCH = 64;
/** Below this, a Transform step is shown in the whole IR, with its aliases and line numbers. */
const LARGE_CHARACTERS = 2 ** 18;

/** Whether the diffs of the steps inside it leave out some of what it did. */
export function hasOwnChange(run: Run, step: Step): boolean {
  let state: number | null = step.before;
  for (const child of step.children.map((id) => run.steps[id] as Step))
    if (child.changed && child.before === state) state = child.after;
  return step.changed && state !== step.after;
}

function pointsAround(steps: Step[]): Point[] {
  return steps.flatMap(({ id }) => [
    { step: id, side: "before" },
    { step: id, side: "after" },
  ]);
}

/**
 * The texts before and after each step. Where it can be, that is only the functions that it worked
 * on, so that a step on each of many functions does not print all of them each time.
 */
async function textsAround(run: Run, steps: Step[]): Promise<[string, string][]> {
  const isLarge = run.document.payload.length > LARGE_CHARACTERS;
  const isLocal = (step: Step): boolean => step.local && (step.kind === "pass" || isLarge);
  const local = pointsAround(steps.filter(isLocal));
  const whole = pointsAround(steps.filter((step) => !isLocal(step)));
  const [scoped, texts] = await Promise.all([
    local.length > 0 ? run.replays.scopedTexts(local) : [],
    run.replays.texts(whole),
  ]);
  const answers = [...scoped, ...whole.map((point, at) => ({ ...point, text: texts[at] }))];
  const found = new Map(answers.map(({ step, side, text }) => [`${side} ${step}`, text]));
  return steps.map(({ id }) => [found.get(`before ${id}`) ?? "", found.get(`after ${id}`) ?? ""]);
}

/** The diff of each step, in order, holding few texts at a time. */
export async function* diffsOf(run: Run, steps: Step[]): AsyncGenerator<string> {
  let size = Math.min(FIRST_BATCH, BATCH_CHARACTERS / 2 / run.document.payload.length);
  for (let done = 0; done < steps.length; ) {
    const batch = steps.slice(done, done + Math.max(1, Math.floor(size)));
    const pairs = await textsAround(run, batch).catch((error: Error) => error);
    if (pairs instanceof Error) {
      // The printer can crash on invalid IR. Halving finds the step, and spares the others.
      size = batch.length / 2;
      if (batch.length > 1) continue;
      yield `${paint("yellow", `The IR could not be printed: ${pairs.message}`)}\n`;
    } else {
      for (const [before, after] of pairs) yield formatDiff(before, after);
      const characters = pairs.flat().reduce((sum, text) => sum + text.length, 0);
      size = batch.length * Math.min(8, BATCH_CHARACTERS / characters);
    }
    done += batch.length;
  }
}
