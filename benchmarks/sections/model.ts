import type { Document } from "#client";
import { encodeLink } from "#client/link.ts";
import { newTab, tabMemory } from "../browser.ts";
import { ADDED_PASS, appending, EDITED_PASS, lineCount } from "../inputs.ts";
import { library } from "../library.ts";
import { type Cost, repeat } from "../measure.ts";
import { assertNoFailure, DIFF, explorerSite, watch } from "../page.ts";
import { DUMP_AFTER_PASSES, listSteps, native, traceCommand } from "../processes.ts";
import { COMPARISON, compare, count, table } from "../report.ts";
import type { Context, Section } from "../section.ts";
import { serve } from "../server.ts";
import { middleChange } from "../steps.ts";

/** In a new tab with an empty cache, and with Check off. */
async function linkToIdle({ plan, browser }: Context, document: Document): Promise<Cost> {
  using server = await serve(explorerSite());
  const link = await encodeLink({ document, step: null, view: { check: "off" } });
  return await repeat(plan, async () => {
    await using page = await newTab(browser);
    await page.goto(`${server.url}#${link}`, { waitUntil: "commit" });
    const selector = `html[data-idle]:has([data-outcome=ok]) ${DIFF.selector}`;
    const milliseconds = await (await watch(page, { selector, fromNavigation: true }))();
    await assertNoFailure(page);
    return { milliseconds, bytes: await tabMemory(browser) };
  });
}

export const model: Section = async (context) => {
  const { plan } = context;
  const { name, document } = context.model;
  const input = `${name}, ${count(lineCount(document))} lines`;

  const row = table("A model in the library, against native's whole run", [input, ...COMPARISON]);
  const { bytes, ...times } = await library({ ...plan, insistsOnWarm: true }, "edits", document);
  const whole = await native(plan, document);
  const withPass = (pass: string): Promise<Cost> => native(plan, appending(document, [pass]));
  for (const [what, milliseconds, baseline, goal] of [
    ["A warm run", times.whole, whole, 1.3],
    ["A late step's IR, after the run", times.late, whole, 0.25],
    [`Adding ${ADDED_PASS} at the end`, times.added, await withPass(ADDED_PASS), 0.25],
    [`Changing that to ${EDITED_PASS}`, times.edited, await withPass(EDITED_PASS), 0.25],
  ] as const)
    row(what, ...compare({ milliseconds, bytes }, baseline, goal));

  const coldRow = table("A model from cold, against native dumping", [input, ...COMPARISON]);
  const dumping = await native(plan, document, DUMP_AFTER_PASSES);
  const opening = await linkToIdle(context, document);
  coldRow("From a link until the page is idle", ...compare(opening, dumping, 1));
  const step = ["--step", `${middleChange(await listSteps(document))}`];
  coldRow("`trace --step`", ...compare(await traceCommand(plan, document, step), dumping, 1));
};
