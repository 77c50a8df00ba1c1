// Playwright drives only its own build of Firefox. This drives a stock one, by WebDriver BiDi.
import { expect, test } from "@playwright/test";
import { launch } from "puppeteer-core";
import { linkTo } from "./explorer.ts";
import { CRASH, PEEL_AND_UNROLL } from "./inputs.ts";

test("the main job works in Firefox", async ({ baseURL }) => {
  const executablePath = process.env.FIREFOX;
  expect(executablePath, "FIREFOX names the browser. scripts/test sets it").toBeTruthy();
  await using browser = await launch({
    browser: "firefox",
    executablePath,
    defaultViewport: { width: 1440, height: 900 },
  });
  const page = await browser.newPage();
  const faults: unknown[] = [];
  page.on("pageerror", (error) => faults.push(error));
  const idle = () => page.waitForSelector("html[data-idle]", { timeout: 120_000 });
  const textOf = (selector: string): Promise<string> =>
    page.$$eval(selector, (all) => all.map((element) => element.textContent).join("\n"));
  const click = async (selector: string, text: string): Promise<void> => {
    await page.locator(`${selector}::-p-text(${text})`).click();
    await idle();
  };
  const follow = async (link: string, step: string): Promise<void> => {
    await page.evaluate((hash) => location.assign(hash), link.slice(link.indexOf("#")));
    await page.waitForSelector(`.timeline ::-p-text(${step})`, { timeout: 120_000 });
    await idle();
  };
  const ADDED = ".diff [data-change=added]";

  await page.goto(baseURL as string);
  await idle();
  expect(await textOf("[data-outcome=ok]")).toContain("Succeeded");
  expect(await textOf(ADDED)).not.toBe("");

  await follow(await linkTo(PEEL_AND_UNROLL), "loop.peel");
  expect(await textOf(ADDED)).toContain("scf.for");
  expect(await textOf("[data-handle]")).toContain("%rest");
  await page.keyboard.press("F8");
  await idle();
  expect(await textOf(".timeline [aria-selected=true]")).toContain("loop.unroll");
  await click(`${ADDED} `, "memref.store");
  expect(await textOf("[aria-label=History]")).toContain("loop.unroll");
  await click(".viewer-bar ", "Graph");
  expect(await textOf(".graph")).toContain("body of scf.for");

  await page.click("::-p-aria(Flags[role='textbox'])");
  await page.keyboard.down("Control");
  await page.keyboard.press("a");
  await page.keyboard.up("Control");
  await page.keyboard.type("--convert-scf-to-cf --convert-to-llvm ");
  await idle();
  await click(".timeline ", "convert-to-llvm");
  await click(".viewer-bar ", "LLVM IR");
  expect(await textOf("[aria-label='LLVM IR']")).toContain("define void @fill");

  await page.reload();
  await idle();
  expect(await textOf(".timeline")).toContain("convert-scf-to-cf");

  await follow(await linkTo(CRASH), "annotate");
  expect(await textOf("[data-outcome=crash]")).toContain("rashed");
  await follow(await linkTo(PEEL_AND_UNROLL), "loop.peel");
  expect(await textOf("[data-outcome=ok]")).toContain("Succeeded");
  expect(faults).toEqual([]);
});
