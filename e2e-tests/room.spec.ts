// Large IR leaves room for what matters.
import { expect, test } from "./explorer.ts";

const list = (count: number, item: (nth: number) => string): string =>
  Array.from({ length: count }, (_, nth) => item(nth)).join(", ");

test("a long line shows its start and its changes, and unfolds", async ({ explorer }) => {
  const type = (nth: number): string => (nth === 200 || nth === 300 ? "index" : "f32");
  await explorer.open({
    payload: `func.func private @kept(${list(400, (nth) => `i${nth + 1}`)})
func.func @f(${list(400, (nth) => `%a${nth}: ${type(nth)}`)}) {\n  return\n}`,
    flags: "--convert-func-to-llvm --symbol-dce",
  });
  const changed = explorer.added.filter({ hasText: "@f(" });
  await expect(changed).toHaveText(/^ +llvm.func @f.*….*%arg200: i64.*….*%arg300: i64.*….*\{$/);
  await expect(changed.locator("mark")).toHaveText(["llvm.func", "i64", "i64"]);
  expect((await changed.innerText()).length).toBeLessThan(800);

  await explorer.click(changed.getByRole("button", { name: "characters" }).first());
  await expect(changed).toContainText("%arg100: f32");
  await expect(changed).not.toContainText("%arg250");
  await expect(explorer.ir.locator("[data-picked]")).toHaveCount(0);
  await explorer.click("Fold the line");
  await expect(changed).not.toContainText("%arg100");

  await explorer.click(explorer.step("symbol-dce"));
  await expect(explorer.line("@f(")).toHaveText(
    /^ +llvm.func @f[^…]+…\s[\d,]+ characters\s…[^…]+399/,
  );
});

test("a change is seen in the middle of a constant of megabytes", async ({ explorer }) => {
  const half = "01000000".repeat(2 ** 17);
  const type = `tensor<${2 ** 18 + 1}xi32>`;
  // Not as a file, which at this size is a model, and shows its constants by name.
  await explorer.open({
    payload: `func.func @f() -> ${type} {
  %c = arith.constant dense<"0x${half}07000000${half}"> : ${type}
  %square = arith.muli %c, %c : ${type}
  return %square : ${type}
}`,
    flags: "--canonicalize",
  });
  await expect(explorer.removed.first().locator("mark")).toHaveText(["07"]);
  await expect(explorer.added.first().locator("mark")).toHaveText(["31"]);
  expect((await explorer.ir.innerText()).length).toBeLessThan(2000);
});

test("a message that quotes a long line folds it", async ({ explorer }) => {
  const payload = `func.func private @f(${list(900, (nth) => `i${nth + 1}`)})`;
  await explorer.open({
    payload: `${payload}\nmodule attributes {transform.with_named_sequence} {
transform.named_sequence @__transform_main(%root: !transform.any_op) {
  transform.print %root : !transform.any_op
  transform.yield
}}`,
  });
  await explorer.click(explorer.step("print"));
  await expect(explorer.messages).not.toContainText("i500");
  await explorer.click(explorer.messages.getByRole("button", { name: "characters" }));
  await expect(explorer.messages).toContainText("i500");
});

test("chunks have headings in the steps and in the output", async ({ explorer }) => {
  const payload = "module @a {}\n// -----\n\nmodule @b {}\n// -----\nmodule @c {}\n";
  await explorer.open({ payload, flags: "--cse" });
  const headings = ["Chunk 1, line 1", "Chunk 2, line 3", "Chunk 3, line 6"];
  await expect(explorer.steps.getByRole("treeitem")).toHaveText([
    /Whole run/,
    ...headings.flatMap((heading) => [heading, /cse/]),
  ]);
  await explorer.click(explorer.step("Chunk 2"));
  await expect(explorer.ir).toContainText("@b");
  await explorer.press("ArrowLeft");
  await expect(explorer.step("cse")).toHaveCount(2);

  await explorer.click(explorer.step("Whole run"));
  for (const [nth, name] of headings.entries())
    await expect(
      explorer.ir.locator("[data-index]", { has: explorer.page.getByRole("heading", { name }) }),
    ).toContainText(`@${"abc"[nth]}`);
  // It is no diff, and there is no one input.
  await expect(explorer.region("Viewer")).not.toContainText(/no change|Input/);
});

test("a step that applies patterns shows their names", async ({ explorer }) => {
  await explorer.open({
    payload: "module {}",
    schedule: `module attributes {transform.with_named_sequence} {
transform.named_sequence @__transform_main(%root: !transform.any_op) {
  transform.apply_patterns to %root {
    transform.apply_patterns.vector.lower_broadcast
    transform.apply_patterns.vector.lower_shape_cast
  } : !transform.any_op
  transform.yield
}}`,
  });
  const names = explorer.steps.getByText("vector.lower_broadcast, vector.lower_shape_cast");
  await expect(names).toBeInViewport({ ratio: 0.99 });
  expect(await names.evaluate((all) => all.scrollHeight <= all.clientHeight)).toBe(true);
});

test("Run leads with its verdict, however many arguments there are", async ({ explorer }) => {
  await explorer.open({
    payload: `func.func @f(${list(40, (nth) => `%a${nth}: i32`)}) -> i32 {
  %zero = arith.constant 0 : i32
  %sum = arith.addi %a39, %zero : i32
  %ratio = arith.divsi %sum, %a0 : i32
  return %ratio : i32
}`,
    flags: "--canonicalize",
  });
  const tab = await explorer.details("Run");
  const verdict = tab.getByRole("status", { name: "Verdict" });
  await expect(verdict).toHaveText("Same as the original.");
  await expect(verdict).toBeInViewport({ ratio: 1 });
  await explorer.fill(tab.getByRole("textbox", { name: "%arg0:" }), "0");
  await tab.getByRole("textbox").last().press("Enter");
  await expect(verdict).toHaveText(/^Undefined behaviour/);
  await expect(verdict).toBeInViewport({ ratio: 0.9 });
});

test("a line that is picked stays in view as the drawer opens", async ({ explorer }) => {
  const constants = Array.from(
    { length: 60 },
    (_, nth) => `  %c${nth} = arith.constant ${nth} : i32`,
  );
  await explorer.open({ payload: `func.func @f() {\n${constants.join("\n")}\n  return\n}` });
  await explorer.click(explorer.line("constant 33 "));
  await expect(explorer.region("Op")).toBeVisible();
  await expect(explorer.ir.locator("[data-picked]")).toBeInViewport({ ratio: 0.9 });
});
