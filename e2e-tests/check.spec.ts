import { AxeBuilder } from "@axe-core/playwright";
import { type Explorer, expect, test } from "./explorer.ts";

const verdictOf = ({ page }: Explorer) => page.getByRole("status", { name: "Check" });

async function expectAccessible({ page }: Explorer): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).include([".checking"]).analyze();
  expect(violations).toEqual([]);
}

test("a miscompile is blamed, run, shared and repaired", async ({ explorer, page }) => {
  await explorer.visit();
  await expect(verdictOf(explorer)).toHaveText(/Same on \d+ inputs/);

  await explorer.openExample("A peel that changes the result");
  await explorer.click(explorer.step("canonicalize"));
  await expect(explorer.step("loop.peel")).toContainText("differs");
  await explorer.click(verdictOf(explorer).getByRole("button"));
  await expect(explorer.selectedStep).toContainText("loop.peel");
  await expect(explorer.messages).toContainText("Changes what it computes");
  await expect(page.getByRole("table", { name: "Input" })).toContainText("%arg1: index0");
  await expect(page.getByRole("table", { name: "Both values" })).toContainText(
    "Original, result 00",
  );
  await expectAccessible(explorer);
  expect(await explorer.download("Export and compare", "reproducer")).toContain(
    "%arg1 = 0 : index",
  );

  await explorer.click("Run this input");
  await explorer.fill(page.getByRole("textbox", { name: "%arg0" }), "7");
  await explorer.press("Enter");
  const output = page.getByRole("table", { name: "Output" }).getByRole("cell");
  await expect(output).toHaveText("7");
  await expect(explorer.region("Run")).toContainText("Differs from the original");
  await expectAccessible(explorer);
  await explorer.click(explorer.region("Run").getByRole("button", { name: "Before" }));
  await expect(output).toHaveText("0");

  // The input that the user traces is the one that a reader sees.
  await explorer.click(explorer.region("Run").getByRole("button", { name: "After" }));
  await explorer.click("Find the step");
  await explorer.click("Share");
  const link = await page.getByRole("dialog", { name: "Share" }).getByLabel("Link").inputValue();
  await page.goto("about:blank");
  await explorer.visit(link);
  await expect(page.getByRole("table", { name: "Input" })).toContainText("[7, 7, 7,");

  const schedule = explorer.editor("Schedule");
  const text = (await schedule.innerText()).replace("{peel_front = true}", "");
  await explorer.fill(schedule, text);
  await expect(verdictOf(explorer)).toHaveAttribute("data-verdict", "same");
  await expect(explorer.step("loop.peel")).not.toContainText("differs");
});

test("what cannot be run is not checked, and checking can be turned off", async ({ explorer }) => {
  await explorer.open({
    payload: 'func.func @f(%x: i8) {\n  "my.op"() : () -> ()\n  return\n}',
    flags: "--allow-unregistered-dialect --cse",
  });
  await expect(verdictOf(explorer)).toHaveText("Not checked · my.op");
  const tab = await explorer.details("Check");
  await expect(tab).toContainText("payload:2:3");
  await explorer.click(tab.getByRole("checkbox"));
  await expect(verdictOf(explorer)).toHaveText("Check is off");

  await explorer.fill((await explorer.details("Run")).getByRole("textbox"), "300");
  await explorer.press("Enter");
  await expect(explorer.region("Run")).toContainText("'300' is not a value of type i8");
});

/** A payload whose schedule does one thing to its Linalg op. */
function scheduled(payload: string, step: string): { payload: string; flags: string } {
  const schedule = `module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    ${step}
    transform.yield
  }
}`;
  return {
    payload: `!op = !transform.any_op\n${payload}\n${schedule}`,
    flags: "--transform-interpreter",
  };
}

const dot = (type: string): string => `func.func @dot(%a: ${type}<512xf16>, %sum: ${type}<f16>)`;

test("a reordered sum is the same within rounding, and says what was covered", async ({
  explorer,
}) => {
  await explorer.open(
    scheduled(
      `${dot("tensor")} -> tensor<f16> {
  %r = linalg.dot ins(%a, %a : tensor<512xf16>, tensor<512xf16>) outs(%sum : tensor<f16>) -> tensor<f16>
  return %r : tensor<f16>
}`,
      "%t:4 = transform.structured.tile_reduction_using_for %op by tile_sizes = [8] : (!op) -> (!op, !op, !op, !op)",
    ),
  );
  await expect(verdictOf(explorer)).toHaveText(/^Same on \d+ inputs · within rounding$/);
  const tab = await explorer.details("Check");
  await expect(tab).toContainText(/\de-\d of the largest value/);
  await expect(tab).toContainText(/(\d+) of \1 changed ops run/);
  await expectAccessible(explorer);
  await explorer.click(tab.getByRole("button", { name: "tile_reduction_using_for" }));
  await expect(explorer.selectedStep).toContainText("tile_reduction_using_for");
});

test("a race shows both accesses, and each leads to its place", async ({ explorer, page }) => {
  await explorer.open(
    scheduled(
      `${dot("memref")} {
  linalg.dot ins(%a, %a : memref<512xf16>, memref<512xf16>) outs(%sum : memref<f16>)
  return
}`,
      "%t:2 = transform.structured.tile_using_forall %op tile_sizes [128] : (!op) -> (!op, !op)",
    ),
  );
  await expect(verdictOf(explorer)).toHaveText(/Differs after .*tile_using_forall/);
  const tab = await explorer.details("Check");
  await expect(tab).toContainText(/A race on .*memref<f16>/);
  const accesses = page.getByRole("table", { name: "Both accesses" });
  await expect(accesses.getByRole("rowheader")).toHaveText([/iteration.*0/, /iteration.*1/]);
  await expectAccessible(explorer);
  await explorer.click(accesses.getByRole("button", { name: "payload:3:3" }).last());
  await expect(explorer.editor("Payload")).toBeFocused();

  await explorer.click("Run this input");
  await expect(explorer.region("Run")).toContainText("Differs from the original");
  await expect(accesses.getByRole("row")).toHaveCount(2);
});

test("an input that only breaks a promise says which", async ({ explorer }) => {
  await explorer.open(
    scheduled(
      `func.func @fill(%x: f32, %t: memref<?xf32>) {
  linalg.fill ins(%x : f32) outs(%t : memref<?xf32>)
  return
}`,
      "transform.structured.vectorize %op vector_sizes [16] : !op",
    ),
  );
  await explorer.click(verdictOf(explorer).getByRole("button"));
  await expect(explorer.region("Check")).toContainText(/promise of vector_sizes.*16/);
  await expect(explorer.messages).toContainText("vector_sizes");
});

test("a check that began late is not checked, on a phone too", async ({ explorer, page }) => {
  await page.setViewportSize({ width: 320, height: 640 });
  await explorer.open({
    payload: `func.func @f(%x: i32) -> i32 {
  %c = spirv.IAdd %x, %x : i32
  %r = arith.muli %x, %x : i32
  return %r : i32
}`,
    flags: "--cse --convert-arith-to-llvm",
  });
  const label = verdictOf(explorer).getByText("Not checked");
  expect((await label.boundingBox())?.width).toBeGreaterThan(30);
  await explorer.click(label);
  await expect(explorer.region("Check")).toContainText(
    /Checking began after cse, and found no difference/,
  );
});
