import { lineCount, lowering, manyFunctions } from "../inputs.ts";
import { DUMP_AFTER_PASSES, native, textCommand, traceCommand } from "../processes.ts";
import { COMPARISON, compare, count, table } from "../report.ts";
import type { Section } from "../section.ts";

export const terminal: Section = async ({ plan, kernel }) => {
  const coldRow = table("A cold trace, against one native process", ["Input", ...COMPARISON]);
  const cold = await traceCommand(plan, kernel.document, []);
  coldRow(kernel.name, ...compare(cold, await native(plan, kernel.document), 6));

  const title = "trace --text, against native printing the IR after each pass";
  const row = table(title, ["Input", ...COMPARISON]);
  const large = plan.smoke ? 2 : 150;
  for (const [name, document] of [
    ["A lowering", lowering(1)],
    ["A lowering", lowering(large)],
    ["Passes on each function", manyFunctions(large)],
  ] as const) {
    const baseline = await native(plan, document, DUMP_AFTER_PASSES);
    const cells = compare(await textCommand(plan, document), baseline, 0.5);
    row(`${name}, ${count(lineCount(document))} lines`, ...cells);
  }
};
