import type { Page } from "@playwright/test";
import { Explorer, linkTo } from "../../e2e-tests/explorer.ts";
import { newTab, tabMemory } from "../browser.ts";
import { lowering, manyLoops, model, unrolling } from "../inputs.ts";
import { repeat } from "../measure.ts";
import { DIFF, explorerSite, watch } from "../page.ts";
import { duration, ratio, size, table, verdict } from "../report.ts";
import type { Context, Named, Section } from "../section.ts";
import { type Server, serve } from "../server.ts";
import { runStock, stockSite } from "../stock.ts";

const MEGABITS = 50;
const LATENCY_MS = 20;

async function firstDiff(page: Page): Promise<number> {
  return (await watch(page, { ...DIFF, fromNavigation: true }))();
}

/** `arrival` gives the time from the navigation until there is something to read. */
function firstVisit(
  { plan, browser }: Context,
  server: Server,
  link: string,
  arrival: (page: Page) => Promise<number>,
) {
  return repeat(plan, async () => {
    await using page = await newTab(browser, "allow");
    const began = Date.now();
    await page.goto(new URL(link, server.url).href, { waitUntil: "commit" });
    const milliseconds = await arrival(page);
    const origin = await page.evaluate(() => performance.timeOrigin);
    return { milliseconds, fetched: server.bytesRequested(began, origin + milliseconds) };
  });
}

function laterVisit({ plan, browser, kernel }: Context, server: Server) {
  return repeat(plan, async () => {
    await using page = await newTab(browser, "allow");
    const url = new URL(await linkTo(kernel.document), server.url).href;
    await new Explorer(page).visit(url);
    const bytes = await tabMemory(browser);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await page.goto("about:blank");
    await page.context().setOffline(true);
    await page.goto(url, { waitUntil: "commit" });
    return { milliseconds: await firstDiff(page), bytes };
  });
}

export const visit: Section = async (context) => {
  using ours = await serve(explorerSite(), MEGABITS, LATENCY_MS);
  using theirs = await serve(stockSite(), MEGABITS, LATENCY_MS);
  const links: Named[] = [
    context.kernel,
    { name: "Unrolling SCF loops", document: unrolling(1) },
    { name: "Unrolling Affine loops", document: manyLoops(2) },
    { name: "SCF to LLVM", document: lowering(1) },
    { name: "TOSA to LLVM", document: model(1) },
  ];
  const title = `A link's first diff at ${MEGABITS} Mbit/s, against stock wasm`;
  const row = table(title, [
    "Link",
    "Time",
    "Stock",
    "Ratio",
    "Goal",
    "Bytes",
    "Stock",
    "Ratio",
    "Goal",
  ]);
  for (const { name, document } of context.plan.smoke ? links.slice(0, 1) : links) {
    const explorer = await firstVisit(context, ours, await linkTo(document), firstDiff);
    const stock = await firstVisit(
      context,
      theirs,
      "./",
      async (page) => (await runStock(page, document)).end,
    );
    const cells = (key: keyof typeof stock, show: (value: number) => string, goal: number) => {
      const [own, other] = [explorer[key], stock[key]];
      return [show(own), show(other), ratio(own, other), verdict(own, other, goal)];
    };
    row(
      name,
      ...cells("milliseconds", duration, 0.5),
      ...cells("fetched", (bytes) => size(bytes, 2), 0.33),
    );
  }

  const later = await laterVisit(context, ours);
  const laterRow = table(`The link to ${context.kernel.name}`, ["What", "Figure"]);
  laterRow("The tab's memory, once it is idle", size(later.bytes));
  laterRow("The first diff of a later visit, offline", duration(later.milliseconds));
};
