// Is a "differs" true? Native tools run the IR from before and after the step that it blames.
import { type Difference, type Engine, EngineError, type Point, type Run } from "#client";
import { type Contrast, contrast, returns, strongest } from "../native/contrast.ts";
import { sliceOf } from "../native/generic.ts";
import { observe } from "../native/observe.ts";
import { interfaceOf } from "../native/signature.ts";
import { attempt, type Native, NotRunnable } from "../native/tools.ts";
import { parseType, type Type, type Value } from "../native/values.ts";
import { spellOut } from "./arguments.ts";
import { withCalls } from "./calls.ts";
import { widenText, widenValue } from "./widen.ts";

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

/** `versions` are the input, and the IR before and after the step. */
async function runBoth(
  native: Native,
  versions: string[],
  name: string,
  values: Value[],
  counts: (output: string) => boolean,
): Promise<Contrast | undefined> {
  const [, before = "", after = ""] = versions;
  const [was, now] = [interfaceOf(versions.slice(0, 2), name), interfaceOf(versions, name)];
  if (was.results.length !== now.results.length) throw new NotRunnable("its results have changed");
  const inputs = ANSWERS.slice(0, was.externals.size ? undefined : 1).map((answer) => ({
    values,
    answer,
  }));
  let found: Contrast | undefined;
  for (const verified of [false, true]) {
    const expected = await observe(native, before, was, inputs, verified);
    if (!expected.some(returns)) {
      // Upstream's runtime checks refuse some valid programs.
      if (verified) break;
      throw new NotRunnable(`natively, even the IR before it ${expected[0]?.[0].ending}`);
    }
    const seen = await observe(native, after, now, inputs, verified);
    found = strongest(
      seen.map((run, nth) =>
        returns(expected[nth]) ? contrast(expected[nth], run, counts) : undefined,
      ),
    );
    if (found) break;
  }
  return found;
}

async function confirmNatively(
  engine: Engine,
  native: Native,
  run: Run,
  name: string,
  difference: Difference,
): Promise<Confirmation> {
  const slices = await slicesAt(run, name, [
    { step: 0, side: "before" },
    { step: difference.suspects[0] ?? difference.step, side: "before" },
    { step: difference.step, side: "after" },
  ]);
  const versions = await Promise.all(slices.map((slice) => withCalls(native, slice)));
  const types = difference.arguments.map(({ type }) => parseType(type));
  const values = await spellOut(engine, difference.arguments);
  // An argument that was a tensor may be overwritten.
  const counts = (output: string): boolean =>
    !types.some(({ kind }, nth) => kind === "tensor" && output === `%arg${nth}`);
  const found = await runBoth(native, versions, name, values, counts);
  if (!found) return { by: null, detail: "natively, both give the same" };
  if (found.kind === "doubtful")
    return { by: null, detail: `natively, only this shows: ${found.text}` };
  const wide = versions.map(widenText);
  if (found.kind !== "crash" && wide[2] !== versions[2]) {
    const wideValues = values.map((value, nth) => widenValue(types[nth] as Type, value));
    const again = await attempt(() => runBoth(native, wide, name, wideValues, counts));
    const isGone = !(again instanceof NotRunnable) && (!again || again.kind === "doubtful");
    // What overflows a narrow type need not overflow f64.
    if (isGone && difference.actual.endsWith("inf") && found.text.endsWith("Infinity"))
      return { by: "mlir-runner (overflow)", detail: found.text };
    if (isGone) return { by: null, detail: `natively, ${found.text}, but not in f64` };
  }
  return { by: `mlir-runner (${found.kind})`, detail: found.text };
}

export async function confirm(
  engine: Engine,
  native: Native,
  run: Run,
  name: string,
  difference: Difference,
): Promise<Confirmation> {
  if (difference.promise) return { by: "a broken promise", detail: "" };
  if (difference.race) return { by: "a race", detail: "" };
  const found = await attempt(() => confirmNatively(engine, native, run, name, difference));
  return found instanceof NotRunnable ? { by: null, detail: found.message } : found;
}
