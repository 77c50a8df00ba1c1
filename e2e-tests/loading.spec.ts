// A network that cuts and stalls, and a host that lacks a file.
import { readFileSync } from "node:fs";
import { expect, type Locator, type Page } from "@playwright/test";
import { OLDEST_BROWSERS } from "../web/shell/loading/guard/browsers.ts";
import { Explorer, linkTo } from "./explorer.ts";
import { type Host, test } from "./host.ts";
import { PEEL_AND_UNROLL } from "./inputs.ts";

const ENGINE = /engine-0-.*\.bin/;
const PART = /engine-[1-9].*\.bin/;
const LOADS = { timeout: 90_000 };

const noticeOf = (page: Page): Locator => page.getByRole("alert");

async function linked(host: Host, query = ""): Promise<string> {
  return host.url + query + (await linkTo(PEEL_AND_UNROLL)).slice(2);
}

/** Fails if the page is loaded anew from now on. */
function forbidReload(page: Page): void {
  page.on("load", () => expect.soft("a reload").toBe("none"));
}

async function mend(host: Host, explorer: Explorer): Promise<void> {
  host.faults = [];
  await explorer.click(noticeOf(explorer.page).getByRole("button", { name: "Try again" }));
  await expect(noticeOf(explorer.page)).toHaveCount(0);
}

for (const kind of ["cut", "stalled", 503, "index.html"] as const)
  test(`a visit gets over one such answer for each file: ${kind}`, async ({ page, host }) => {
    const files = [ENGINE, PART, /assets\/browser-/, /diff-worker-/, /GraphView-/];
    host.faults = files.map((paths) => ({ paths, kind, times: 1 }));
    const explorer = new Explorer(page);
    await explorer.visit(host.url);
    await explorer.expectOutcome("ok");
    await expect(explorer.added.first()).toBeVisible();
    await explorer.click(page.locator(".viewer-bar").getByText("Graph"));
    await expect(page.locator(".graph")).toContainText("scf.for");
    await expect(noticeOf(page)).toHaveCount(0);
    expect(host.faults.map(({ times }) => times)).toEqual(files.map(() => 0));
  });

test("an engine that never comes is no crash, and Try again gets it", async ({ page, host }) => {
  host.faults = [{ paths: ENGINE, kind: "index.html" }];
  const explorer = new Explorer(page);
  await page.goto(await linked(host));
  forbidReload(page);
  await expect(page.locator(".run-status")).toContainText("Trying again", LOADS);
  await explorer.idle();
  await explorer.expectOutcome("unavailable");
  const why = /MLIR could not be loaded. The host sent a web page in place of engine-/;
  for (const place of [explorer.messages, noticeOf(page)]) await expect(place).toContainText(why);
  await expect(page.locator("body")).not.toContainText(/crash|failed/i);
  await expect(explorer.flags).not.toHaveAttribute("aria-invalid", "true");
  await expect(page.getByText(why)).toHaveCount(2);
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
  await expect(page.getByRole("status", { name: "Check" })).toHaveText("Not checked");

  await mend(host, explorer);
  await explorer.expectOutcome("ok");
  await expect(page.getByRole("status", { name: "Check" })).toContainText("Same");
});

test("what needs a part that did not come is done when the network is back", async ({
  page,
  host,
}) => {
  // An offline copy would have all the parts.
  host.faults = [{ paths: /service-worker/, kind: 503 }];
  const explorer = new Explorer(page);
  await explorer.visit(await linked(host));
  forbidReload(page);
  await explorer.expectOutcome("ok");
  host.faults.push({ paths: PART, kind: "cut" });
  await explorer.fill(
    explorer.flags,
    "--transform-interpreter --convert-scf-to-emitc --convert-scf-to-cf",
  );
  await explorer.expectOutcome("unavailable");
  await expect(noticeOf(page)).toContainText(/could not be loaded.*cut short/);
  await explorer.fill(explorer.flags, "--transform-interpreter");
  await explorer.expectOutcome("ok");
  await explorer.fill(
    explorer.flags,
    "--transform-interpreter --convert-scf-to-cf --convert-to-llvm",
  );
  await explorer.expectOutcome("unavailable");

  await page.context().setOffline(true);
  host.faults = [];
  await page.context().setOffline(false);
  await expect(page.getByRole("status", { name: "Check" })).toContainText("Same", LOADS);
  await explorer.idle();
  await expect(page.locator("body")).not.toContainText("could not be loaded");
});

test("an embed says why MLIR is not there, and recovers", async ({ page, host }) => {
  host.faults = [{ paths: ENGINE, kind: 503 }];
  const explorer = new Explorer(page);
  await page.goto(await linked(host, "?embed"));
  forbidReload(page);
  await expect(page.locator(".embed")).toContainText(/answered 503.*Trying again/, LOADS);
  await expect(explorer.messages).toContainText(/MLIR could not be loaded.*503/, LOADS);
  host.faults = [];
  await explorer.click("Load it again");
  await expect(page.locator("[data-change=added]").first()).toBeVisible();
  await expect(noticeOf(page)).toHaveCount(0);
});

test("a file or a log that could not be read for want of MLIR is read later", async ({
  page,
  host,
}) => {
  host.faults = [{ paths: /assets\/browser-/, kind: 503 }];
  const explorer = new Explorer(page);
  await explorer.visit(host.url);
  await explorer.expectOutcome("unavailable");
  const dump = "// -----// IR Dump After CSE (cse) //----- //\nmodule {\n}\n";
  await explorer.openFile("dumps.log", dump);
  await expect(noticeOf(page).filter({ hasText: "dumps.log" })).toContainText("not be loaded");
  host.faults = [];
  await explorer.click("Open again");
  await expect(explorer.region("Log")).toHaveAttribute("data-outcome", "ok");
  await mend(host, explorer);
  await explorer.click("Close the log");
  await explorer.expectOutcome("ok");
});

test("the diff and the graphs recover from scripts that did not come", async ({ page, host }) => {
  host.faults = [{ paths: /diff-worker-/, kind: "cut" }];
  const explorer = new Explorer(page);
  await explorer.visit(host.url);
  forbidReload(page);
  await explorer.expectOutcome("ok");
  await expect(explorer.region("Viewer")).toContainText("Part of the page could not be loaded");
  await mend(host, explorer);
  await expect(explorer.added.first()).toBeVisible();

  host.faults = [{ paths: /GraphView-/, kind: "index.html" }];
  await explorer.click(page.locator(".viewer-bar").getByText("Graph"));
  await expect(explorer.region("Viewer")).toContainText("a web page in place of GraphView-");
  await mend(host, explorer);
  await expect(page.locator(".graph")).toContainText("scf.for");
});

test("an op's documentation comes once its file does", async ({ page, host }) => {
  host.faults = [{ paths: /assets\/transform-/, kind: 503 }];
  const explorer = new Explorer(page);
  await explorer.visit(host.url);
  await explorer.openExample("No such parent loop");
  await expect(noticeOf(page)).toContainText("503 for transform-");
  await expect(explorer.messages.locator("details")).toHaveCount(0);
  await mend(host, explorer);
  await expect(explorer.messages.locator("details")).toHaveCount(1);
});

for (const [paths, kind] of [
  [/assets\/index-/, "cut"],
  [/assets\/style-/, "stalled"],
] as const)
  test(`the page starts although ${paths.source} was ${kind} once`, async ({ page, host }) => {
    host.faults = [{ paths, kind, times: 1 }];
    await page.goto(host.url, { waitUntil: "commit" });
    await expect(new Explorer(page).added.first()).toBeVisible(LOADS);
    await expect(page.locator(".toolbar")).toHaveCSS("display", "flex");
  });

test("a page without its script says so", async ({ page, host }) => {
  host.faults = [{ paths: /assets\/index-/, kind: "index.html" }];
  await page.goto(host.url);
  await expect(noticeOf(page)).toContainText(/could not be loaded.*a web page in place of index-/);
  host.faults = [];
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(new Explorer(page).added.first()).toBeVisible(LOADS);
});

test("a browser that is too old is told so, and runs none of the page", async ({ page, host }) => {
  await page.addInitScript(() => Reflect.deleteProperty(Iterator.prototype, "flatMap"));
  await page.goto(host.url);
  await expect(noticeOf(page)).toContainText(`It needs ${OLDEST_BROWSERS}`);
  await expect(noticeOf(page)).toContainText("iterator helpers");
  expect(
    await page.evaluate(() => performance.getEntriesByType("resource").map((r) => r.name)),
  ).not.toContainEqual(expect.stringContaining("engine-"));
  await expect(page.locator("#root")).toBeEmpty();
  const limits = readFileSync(new URL("../docs/limits.md", import.meta.url), "utf8");
  expect(limits).toContain(OLDEST_BROWSERS);
});
