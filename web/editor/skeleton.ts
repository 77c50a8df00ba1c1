import { edit } from "../document/store.ts";
import { reveal } from "./reveal.ts";

const INDENT = "    ";
const START = `!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(
      %root: !op {transform.readonly}) {
    %funcs = transform.structured.match
      ops{["func.func"]} in %root : (!op) -> !op
${INDENT}`;
const END = `
    transform.yield
  }
}
`;

/** Writes the entry point that the interpreter looks for, and puts the cursor inside it. */
export function startSchedule(): void {
  edit({ schedule: START + END });
  reveal({ source: "schedule", line: START.split("\n").length, column: INDENT.length + 1 });
}
