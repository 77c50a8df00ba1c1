import { Explorer, expect, test } from "./explorer.ts";
import {
  loop,
  MATCH_LOOP,
  match,
  PEEL,
  PEEL_AND_UNROLL,
  REDUNDANT,
  schedule,
  unroll,
} from "./inputs.ts";

test("opens on a working example, with progress while the engine loads", async ({
  explorer,
  page,
}) => {
  const { promise: held, resolve: release } = Promise.withResolvers<void>();
  await page.route("**/engine-*.bin", (route) => held.then(() => route.continue()));
  await page.goto("./");
  await expect(page.getByRole("progressbar", { name: "Loading MLIR" })).toBeVisible();
  await expect(explorer.editor("Payload")).toContainText("linalg.matmul");
  release();
  await explorer.idle();
  await explorer.expectOutcome("ok");
  await expect(explorer.selectedStep).toContainText("tile_using_for");
  await expect(explorer.added.filter({ hasText: "scf.for" })).toHaveCount(2);
  await explorer.press("ArrowDown");
  await expect(explorer.selectedStep).toContainText("convert_to_loops");

  const background = () =>
    page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(background).not.toBe(light);
  await explorer.click("Switch to the light theme");
  expect(await background()).toBe(light);
});

test("the timeline, the schedule and the diff follow each other", async ({ explorer, page }) => {
  await explorer.open(PEEL_AND_UNROLL);
  await expect(explorer.selectedStep).toContainText(/loop\.peel.*\+\d+ −\d+/);
  await expect(page.locator(".step-line")).toContainText("transform.loop.peel");

  await explorer.steps.focus();
  await explorer.press("ArrowDown");
  await expect(explorer.selectedStep).toContainText("loop.unroll");
  await expect(page.locator(".step-line")).toContainText("transform.loop.unroll");
  await expect(explorer.added.filter({ hasText: "memref.store" })).toHaveCount(1);

  await explorer.click(explorer.editor("Schedule").getByText("transform.structured.match"));
  await expect(explorer.selectedStep).toContainText("structured.match");
  await expect(explorer.region("Viewer")).toContainText("no change");
  await explorer.press("F8");
  await expect(explorer.selectedStep).toContainText("loop.peel");

  await explorer.click("Hide steps that change nothing");
  await expect(explorer.step("structured.match")).toHaveCount(0);
  await explorer.fill(page.getByRole("searchbox", { name: "Filter the steps" }), "unroll");
  await expect(explorer.step(/loop\./)).toHaveText([/loop\.unroll/]);
});

test("reruns as you type, keeps the selected step, and the newest edit wins", async ({
  explorer,
  page,
}) => {
  await explorer.open(PEEL_AND_UNROLL);
  await explorer.click(explorer.step("loop.unroll"));
  const ops = [match("%func", "func.func"), MATCH_LOOP, PEEL];
  await explorer.editor("Schedule").focus();
  for (const factor of [3, 2, 4]) {
    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.insertText(schedule([...ops, unroll("%main", factor)]));
    await page.keyboard.press("ControlOrMeta+Enter");
  }
  await explorer.idle();
  await expect(explorer.selectedStep).toContainText("loop.unroll");
  await explorer.click(page.getByRole("group", { name: "View" }).getByText("After"));
  await expect(explorer.line("memref.store")).toHaveCount(5);
});

test("the diff ignores renumbering, marks words, folds, and splits", async ({ explorer }) => {
  const chain = Array.from(
    { length: 30 },
    (_, i) => `  %v${i + 1} = arith.muli %v${i}, %x : i32\n`,
  );
  await explorer.open({
    payload: `func.func @f(%x: i32) -> i32 {
  %unused = arith.subi %x, %x : i32
  %v0 = arith.addi %x, %x : i32
${chain.join("")}  return %v30 : i32
}`,
    flags: "--cse",
  });
  await expect(explorer.removed).toHaveText([/arith\.subi/]);
  await expect(explorer.added).toHaveCount(0);
  await expect(explorer.line("return")).toHaveCount(0);
  await explorer.click(explorer.ir.getByRole("button", { name: /unchanged lines/ }));
  await expect(explorer.line("return")).toHaveCount(1);

  await explorer.open({ payload: REDUNDANT, flags: "--cse" });
  await expect(explorer.added.locator("mark")).toHaveText(["%0"]);
  await explorer.click("Side by side");
  const left = await explorer.removed.filter({ hasText: "addi" }).boundingBox();
  const right = await explorer.added.boundingBox();
  expect(right?.y).toBe(left?.y);
  expect(right?.x).toBeGreaterThan(left?.x ?? Infinity);

  await explorer.fill(explorer.flags, "");
  await expect(explorer.line("arith.muli")).toHaveCount(2);
});

test("diagnostics are underlined and linked, and failures look different", async ({
  explorer,
  page,
}) => {
  await explorer.open({ payload: REDUNDANT.replace("%a, %b", "%a, %missing") });
  await explorer.expectOutcome("error");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("%missing");
  await explorer.click(explorer.messages.getByRole("button", { name: "payload:4:25" }));
  await expect(explorer.editor("Payload")).toBeFocused();
  for (const _ of "%missing") await page.keyboard.press("Delete");
  await page.keyboard.type("%b");
  await explorer.idle();
  await explorer.expectOutcome("ok");
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);

  const print = 'transform.print %loop {name = "the loop"} : !for';
  await explorer.open({ payload: loop("even", 16), schedule: schedule([MATCH_LOOP, print, PEEL]) });
  await expect(explorer.selectedStep).toContainText("loop.peel");
  await expect(
    explorer.selectedStep.getByRole("img", { name: "Silenceable failure" }),
  ).toBeVisible();
  await expect(explorer.messages).toContainText(/Silenceable failure.*failed to peel/);
  await explorer.click(explorer.step(/print/));
  await expect(explorer.messages).toContainText(/Printed.*the loop.*scf\.for/s);

  const pass = '%f = transform.apply_registered_pass "no-such-pass" to %loop : (!for) -> !op';
  await explorer.open({ payload: loop(), schedule: schedule([MATCH_LOOP, pass]) });
  await expect(explorer.selectedStep.getByRole("img", { name: "Definite failure" })).toBeVisible();
  await expect(explorer.messages).toContainText(/Definite failure.*no-such-pass/);
});

test("a named file serves as a Transform library", async ({ explorer, page }) => {
  await explorer.open({ payload: loop() });
  await explorer.click("Add a file that the flags can name");
  await explorer.fill(explorer.editor("File name"), "peel.mlir");
  await explorer.press("Enter");
  await explorer.fill(explorer.editor("peel.mlir"), schedule([MATCH_LOOP, PEEL]));
  const preload = "--transform-preload-library=transform-library-paths=peel.mlir";
  await explorer.fill(explorer.flags, `${preload} --transform-interpreter`);
  await explorer.click(explorer.step("loop.peel"));
  await expect(page.locator(".step-line")).toContainText("transform.loop.peel");
  await explorer.click("Remove the file");
  await explorer.expectOutcome("error");
  await explorer.click("Undo");
  await explorer.expectOutcome("ok");
});

test("a permalink opens on the same step in another browser, and on a phone", async ({
  explorer,
  page,
  context,
  browser,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await explorer.open(PEEL_AND_UNROLL);
  await explorer.fill(explorer.editor("Payload"), loop("shared"));
  await explorer.click(explorer.step("loop.unroll"));
  const added = await explorer.added.allTextContents();
  await explorer.click("Share");
  await expect(page.getByRole("dialog")).toContainText("Link copied");
  const link = await page.evaluate(() => navigator.clipboard.readText());

  const phone = await browser.newContext({ viewport: { width: 390, height: 800 } });
  const other = new Explorer(await phone.newPage());
  await other.visit(link);
  await expect(other.selectedStep).toContainText("loop.unroll");
  await expect(other.added).toHaveText(added);
  expect(await other.page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await other.click("Source");
  await expect(other.editor("Payload")).toContainText("@shared");
  await phone.close();
});

test("moved code is marked at both ends, and each leads to the other", async ({
  explorer,
  page,
}) => {
  await explorer.open({
    payload: `func.func @f(%n: index, %m: memref<?xindex>) {
  scf.for %i = %n to %n step %n {
    %a = arith.addi %n, %n : index
    %b = arith.muli %a, %a : index
    memref.store %b, %m[%i] : memref<?xindex>
  }
  return
}`,
    flags: "--loop-invariant-code-motion",
  });
  const picked = explorer.ir.locator("[data-picked]");
  for (const _layout of ["unified", "split"]) {
    const moved = explorer.ir.locator("[data-moved]");
    await expect(moved).toHaveText([/addi/, /muli/, /addi/, /muli/]);
    await expect(explorer.ir.locator("[data-change=added]:not([data-moved])")).toHaveCount(0);
    await explorer.ir.getByRole("button", { name: "moved to 3" }).click();
    await expect(picked).toHaveAttribute("data-change", "added");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("m");
    await expect(picked).toHaveAttribute("data-change", "removed");
    await expect(picked).toContainText("muli");
    await explorer.click("Side by side");
  }
});
