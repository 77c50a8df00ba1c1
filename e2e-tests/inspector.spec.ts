import type { Locator } from "@playwright/test";
import { type Explorer, expect, test } from "./explorer.ts";

/** Clicks a line of the whole IR after the step, and returns the inspector's section on a topic. */
async function inspect(explorer: Explorer, line: string | RegExp, topic: string): Promise<Locator> {
  await explorer.click(
    explorer.page.getByRole("group", { name: "View" }).getByText(/After|Output/),
  );
  await explorer.click(explorer.line(line).first());
  return explorer.region("Op").locator(`[data-topic=${topic}]`);
}

test("a pipeline's stages link to its prologue, kernel and epilogue", async ({ explorer }) => {
  await explorer.openExample("Software-pipeline a loop");
  const pipeline = explorer.region("Pipeline");
  const stageOf = (op: string) => pipeline.getByRole("row", { name: op }).locator(".stage span");
  await expect(stageOf("vector.transfer_read")).toHaveText("1");
  await expect(stageOf("arith.mulf")).toHaveText("3");

  await pipeline.getByRole("button", { name: "prologue", exact: true }).hover();
  await expect(explorer.marked.filter({ hasText: "transfer_read" })).toHaveCount(3);
  await expect(explorer.marked.filter({ hasText: "transfer_write" })).toHaveCount(0);
  await pipeline.getByRole("button", { name: "kernel", exact: true }).hover();
  await expect(explorer.marked).toHaveCount(3);
  await pipeline.getByRole("button", { name: "epilogue", exact: true }).hover();
  await expect(explorer.marked.filter({ hasText: "transfer_write" })).toHaveCount(4);
  await expect(explorer.marked.filter({ hasText: "transfer_read" })).toHaveCount(1);
});

test("get_parent_for runs, fails with a note, and is rewritten for stock MLIR", async ({
  explorer,
}) => {
  await explorer.openExample("No such parent loop");
  await expect(explorer.messages).toContainText(/could not find an 'scf\.for' parent.*target op/s);

  await explorer.openExample("Find a parent loop and outline it");
  await explorer.click(explorer.step("get_parent_for"));
  await expect(explorer.handle("%outer")).toContainText(/1 op.*scf\.for/);
  await explorer.click(explorer.messages.getByRole("button", { name: /get_parent_op/ }));
  await expect(explorer.editor("Schedule")).toContainText("transform.get_parent_op");
  await explorer.expectOutcome("ok");
});

test("an alloca shows its scope, and a scope what it frees", async ({ explorer }) => {
  await explorer.openExample("An alloca changes scope");
  await explorer.click(explorer.step("buffer-loop-hoisting").last());
  await expect(explorer.messages).toContainText(/Note.*alloca/s);
  const allocation = await inspect(explorer, "memref.alloca()", "allocation");
  await explorer.click(allocation.getByRole("button", { name: "func.func" }));
  await expect(explorer.ir.locator("[data-picked]")).toContainText("func.func @rounds");
  await expect(allocation.getByRole("button", { name: "memref.alloca" })).toBeVisible();
  await expect(explorer.region("Traits")).toContainText("AutomaticAllocationScope");

  await explorer.openExample("An alloca that nothing frees");
  await expect(explorer.messages).toContainText(
    /AutomaticAllocationScope.*its parent is 'scf\.execute_region'/s,
  );
});

test("a privatizer shows its life cycle, and its dealloc code in LLVM IR", async ({ explorer }) => {
  await explorer.openExample("The life cycle of a private variable");
  const lifecycle = await inspect(explorer, "omp.private", "lifecycle");
  await expect(lifecycle).toContainText(/init.*copy.*dealloc/is);
  await expect(
    explorer.region("Op").getByRole("button", { name: "omp.parallel" }).first(),
  ).toBeVisible();
  await explorer.click("Close the details");
  await explorer.click("LLVM IR");
  const llvm = explorer.region("LLVM IR");
  await expect
    .poll(async () => {
      await llvm.evaluate((list) => list.scrollBy(0, 200));
      return llvm.textContent();
    })
    .toContain("call void @free");

  await explorer.openExample("A dealloc region that yields a value");
  await expect(explorer.messages).toContainText("Did not expect any values to be yielded");
});

test("an op says why it was not removed", async ({ explorer }) => {
  await explorer.openExample("Why one loop dies and another stays");
  await expect(explorer.removed.filter({ hasText: "scf.for" })).toHaveCount(1);
  const removal = await inspect(explorer, "scf.for", "removal");
  await explorer.click(removal.getByRole("button", { name: "memref.store" }));
  await expect(explorer.region("Op").locator("[data-topic=effects]")).toContainText(/write/i);

  await explorer.openExample("CSE and DCE leave terminators alone");
  await expect(await inspect(explorer, "cf.br", "removal")).toContainText("terminator");
});

test("the outline and the text follow each other", async ({ explorer, page }) => {
  await explorer.openExample("Ops hold regions, regions hold blocks");
  await explorer.click(page.getByRole("group", { name: "View" }).getByText("Before"));
  const outline = await explorer.details("Outline");
  const selected = outline.getByRole("treeitem", { selected: true });
  await explorer.click(explorer.line("arith.shrui"));
  await expect(selected).toContainText("arith.shrui");

  await outline.getByRole("tree").focus();
  await explorer.press("ArrowDown");
  await expect(explorer.ir.locator("[data-picked]")).toContainText("scf.yield");
  await explorer.fill(outline.getByRole("searchbox"), "scf.yield");
  await expect(outline.getByRole("treeitem")).toHaveCount(4);
});

test("the outline pages through 100,000 ops", async ({ explorer }) => {
  const ops = Array.from({ length: 100_000 }, (_, i) => `%v${i} = arith.addi %x, %x : i32\n`);
  await explorer.open({ payload: `func.func @big(%x: i32) {\n${ops.join("")}return\n}` });
  const outline = await explorer.details("Outline");
  await explorer.fill(outline.getByRole("searchbox"), "addi");
  await expect(outline).toContainText("100,000 ops");
  await outline.getByRole("tree").focus();
  await explorer.press("End");
  await explorer.press("End");
  await explorer.press("ArrowUp");
  await expect(explorer.ir.locator("[data-picked]")).toContainText(/%\d{3} = arith\.addi/);
  expect(await outline.getByRole("treeitem").count()).toBeLessThan(100);

  await explorer.fill(outline.getByRole("searchbox"), "return");
  await explorer.click(outline.getByRole("treeitem"));
  await expect(explorer.line("return")).toBeInViewport();
});

test("older syntax is brought up to date one click at a time", async ({ explorer }) => {
  await explorer.openExample("IR from an old post");
  await expect(explorer.messages).toContainText("func.func");
  const fix = explorer.messages.locator(".fixes button").first();
  for (let clicks = 0; clicks < 6 && (await fix.isVisible()); clicks++) await explorer.click(fix);
  await explorer.expectOutcome("ok");
  await expect(explorer.editor("Payload")).toContainText(/arith\.muli.*cf\.br/s);
  await explorer.click("Undo");
  await explorer.expectOutcome("error");
});
