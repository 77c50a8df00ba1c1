import { manyFunctions, manyLoops } from "../inputs.ts";
import { library } from "../library.ts";
import { DUMP_AFTER_PASSES, native } from "../processes.ts";
import { COMPARISON, compare, count, table } from "../report.ts";
import type { Section } from "../section.ts";
export const steps: Section = async ({ plan }) => {
  const title = "A long timeline and one step's IR, warm, against native dumping after each step";
  const row = table(title, ["Input", ...COMPARISON]);
  const [functions, loops] = plan.smoke ? [3, 3] : [300, 1000];
  const passes = manyFunctions(functions);
  row(
    `Two passes on each of ${count(functions)} functions`,
    ...compare(
      await library(plan, "traceAndStep", passes),
      await native(plan, passes, DUMP_AFTER_PASSES),
      0.1,
    ),
  );
  row(
    `A foreach over ${count(loops)} loops`,
    ...compare(
      await library(plan, "traceAndStep", manyLoops(loops)),
      await native(plan, manyLoops(loops, true)),
      0.1,
    ),
  );
};
