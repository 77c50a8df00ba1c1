import assert from "node:assert";
import { type Document, linesOf, makeDocument } from "#client";
import { crashingModel } from "../inputs.ts";
import { library } from "../library.ts";
import { repeat, time } from "../measure.ts";
import { prepareDrop, withExplorer } from "../page.ts";
import { explorer } from "../processes.ts";
import { byLines, byMlirReduce, crashesNatively, type Reduced } from "../reducers.ts";
import { count, duration, ratio, table } from "../report.ts";
import type { Context, Section } from "../section.ts";

/** The other reducers are stopped after this long. */
const LIMIT_MS = 60_000;

const codeOf = (text: string): number =>
  linesOf(makeDocument({ payload: text.replace(/^\/\/.*/gm, "") }));

async function onCommandLine({ plan }: Context, document: Document): Promise<Reduced> {
  let text = "";
  const { milliseconds } = await repeat(plan, async () => {
    const { cost, output } = await explorer("reduce", document, []);
    text = output ?? document.payload;
    return cost;
  });
  const flags = /^\/\/ RUN: mlir-opt %s(.*)/.exec(text)?.[1] ?? "";
  assert(crashesNatively(makeDocument({ payload: text, flags })), "The result does not crash");
  return { text, milliseconds, isFinished: true };
}

function inPage({ browser }: Context, document: Document): Promise<number> {
  return withExplorer(browser, async ({ page }) => {
    await (await prepareDrop(page, document))();
    const button = page.getByRole("button", { name: "Reduce" }).last();
    await button.waitFor();
    return time(async () => {
      await button.click();
      await page.getByText(/^Reduced [\d,]+ to/).waitFor({ timeout: 0 });
    });
  });
}

export const reducing: Section = async (context) => {
  const { plan, crashing } = context;
  const small = { name: "Two generated layers", document: crashingModel(2) };
  for (const { name, document } of plan.smoke ? [crashing] : [crashing, small]) {
    const title = `Reducing a crash: ${name}, ${count(codeOf(document.payload))} lines`;
    const row = table(title, [
      "Reducer",
      "Time",
      "Lines left",
      "Our time to its",
      "Our lines to its",
    ]);
    const ours = await onCommandLine(context, document);
    const left = codeOf(ours.text);
    row("Command line, cold", duration(ours.milliseconds), count(left), "", "");
    row(
      "Library, warm",
      duration((await library(plan, "reduce", document)).milliseconds),
      "",
      "",
      "",
    );
    row("Page, from the click", duration(await inPage(context, document)), "", "", "");
    const others = { "mlir-reduce": byMlirReduce, "Deleting lines, natively": byLines };
    for (const [reducer, run] of Object.entries(others)) {
      const { text, milliseconds, isFinished } = run(document, plan.smoke ? 1000 : LIMIT_MS);
      const taken = `${duration(milliseconds)}${isFinished ? "" : ", unfinished"}`;
      const ratios = [ratio(ours.milliseconds, milliseconds), ratio(left, codeOf(text))];
      row(reducer, taken, count(codeOf(text)), ...ratios);
    }
  }
};
