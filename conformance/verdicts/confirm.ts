// Is a "differs" true? Native tools run the IR from before and after the step that it blames.
import { type Difference, type Engine, EngineError, type Point, type Run } from "#client";
import { contrast, returns } from "../native/contrast.ts";
import { sliceOf } from "../native/generic.ts";
import { observe } from "../native/observe.ts";
import { interfaceOf } from "../native/signature.ts";
import { attempt, type Native, NotRunnable } from "../native/tools.ts";
import { spellOut } from "./arguments.ts";

/** What functions without a body return. Check's own answers are not reported. */
const ANSWERS = [1, 2, 7];

export interface Confirmation {
  /** Null if nothing confirms it. */
  by: string | null;
  detail: string;
}

/** The function, with all that it uses, at each point. */
async function slicesAt(run: Run, name: string, points: Point[]): Promise<string[]> {
  try {
    const texts = await run.replaysAs({ generic: true, locations: false }).texts(points);
    return texts.map((text) => sliceOf(text, name) ?? "");
  } catch (error) {
    throw error instanceof EngineError ? new NotRunnable(error.message) : error;
  }
}

async function runBoth(
  engine: Engine,
  native: Native,
  run: Run,
  name: string,
  difference: Difference,
): Promise<Confirmation> {
  const [first = "", before = "", after = ""] = await slicesAt(run, name, [
    { step: 0, side: "before" },
    { step: difference.suspects[0] ?? difference.step, side: "before" },
    { step: difference.step, side: "after" },
  ]);
  const [was, now] = [
    interfaceOf([first, before], name),
    interfaceOf([first, before, after], name),
  ];
  if (was.results.length !== now.results.length) throw new NotRunnable("its results have changed");
  const values = await spellOut(engine, difference.arguments);
  const inputs = ANSWERS.slice(0, was.externals.size ? undefined : 1).map((answer) => ({
    values,
    answer,
  }));
  // An argument that was a tensor may be overwritten.
  const counts = (output: string): boolean =>
    !difference.arguments.some(
      ({ type }, nth) => output === `%arg${nth}` && type.startsWith("tensor"),
    );
  let detail = "natively, both give the same";
  for (const verified of [false, true]) {
    const expected = await observe(native, before, was, inputs, verified);
    if (!expected.some(returns))
      return { by: null, detail: `natively, even the IR before it ${expected[0]?.[0].ending}` };
    for (const [nth, seen] of (await observe(native, after, now, inputs, verified)).entries()) {
      const found = returns(expected[nth]) && contrast(expected[nth], seen, counts);
      if (!found) continue;
      if (found.kind !== "doubtful")
        return { by: `mlir-runner (${found.kind})`, detail: found.text };
      detail = `natively, only this shows: ${found.text}`;
    }
  }
  return { by: null, detail };
}

export async function confirm(
  engine: Engine,
  native: Native,
  run: Run,
  name: string,
  difference: Difference,
): Promise<Confirmation> {
  if ("promise" in difference && difference.promise) return { by: "a broken promise", detail: "" };
  if ("race" in difference && difference.race) return { by: "a race", detail: "" };
  const found = await attempt(() => runBoth(engine, native, run, name, difference));
  return found instanceof NotRunnable ? { by: null, detail: found.message } : found;
}
