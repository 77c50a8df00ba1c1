import { type Check, type CheckOptions, check, describeCheck, makeDocument } from "#client";
import { engine } from "./evaluator.ts";

/** Checks steps that turn the members of one module into each of the others in turn. */
export async function checked(
  [first, ...later]: string[],
  options: CheckOptions = {},
): Promise<Check & { text: string }> {
  const steps = later.map(
    (
      text,
      nth,
    ) => `%m${nth + 1} = transform.structured.replace %m${nth} { builtin.module { ${text} } }
      : (!transform.any_op) -> !transform.any_op`,
  );
  const payload = `module attributes {transform.with_named_sequence} {
    module attributes {test.subject} { ${first} }
    transform.named_sequence @__transform_main(%root: !transform.any_op) {
      %m0 = transform.structured.match attributes {test.subject} in %root
        : (!transform.any_op) -> !transform.any_op
      ${steps.join("\n")}
      transform.yield
    }
  }`;
  const flags = "--transform-interpreter --allow-unregistered-dialect";
  const run = engine.run(makeDocument({ payload, flags }));
  const found = await check(engine, run, options);
  return { ...found, text: describeCheck(found, run) };
}
