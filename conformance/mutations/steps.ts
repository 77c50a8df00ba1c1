// Turns versions of a module into real steps, with upstream's op that replaces its target.
import { type Check, check, type Engine, makeDocument, type Run, type Step } from "#client";

export const FLAGS = "--transform-interpreter";
const HANDLE = "(!transform.any_op) -> !transform.any_op";

/** A payload of the first version, with a schedule that makes each of the others in turn. */
export function withSteps([first, ...later]: string[]): string {
  const steps = later.map(
    (text, nth) =>
      `%version${nth + 1} = transform.structured.replace %version${nth} {\n${text}} : ${HANDLE}`,
  );
  return [
    "module attributes {transform.with_named_sequence} {",
    first?.replace("() ({", '() <{sym_name = "subject.module"}> ({'),
    "transform.named_sequence @__transform_main(%root: !transform.any_op) {",
    `%version0 = transform.structured.match attributes {sym_name = "subject.module"} in %root : ${HANDLE}`,
    ...steps,
    "transform.yield",
    "}",
    "}\n",
  ].join("\n");
}

/** The verdict, and the step that makes the last version. */
export async function checkSteps(
  engine: Engine,
  versions: string[],
  effort: number,
): Promise<{ found: Check; last: Step | undefined; run: Run }> {
  const run = engine.run(makeDocument({ payload: withSteps(versions), flags: FLAGS }));
  const found = await check(engine, run, { effort, lane: "run" });
  const last = run.steps.findLast(({ name }) => name === "transform.structured.replace");
  return { found, last, run };
}
