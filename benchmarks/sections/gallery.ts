import { examples } from "../inputs.ts";
import { libraryEach } from "../library.ts";
import type { Cost } from "../measure.ts";
import { native } from "../processes.ts";
import { COMPARISON, compare, table } from "../report.ts";
import type { Section } from "../section.ts";

export const gallery: Section = async ({ plan }) => {
  const title = "Whole trace in a warm engine, against one native process";
  const row = table(title, ["Example", ...COMPARISON]);
  const chosen = examples();
  const documents = chosen.map(({ document }) => document);
  const costs = await libraryEach(plan, "trace", documents);
  for (const [index, { name, document }] of chosen.entries())
    row(name, ...compare(costs[index] as Cost, await native(plan, document), 0.25));
};
