import AxeBuilder from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";
import { DIALECT_FILE } from "#client/document.ts";
import { type Explorer, expect, test, textOf } from "./explorer.ts";
import { PEEL_AND_UNROLL } from "./inputs.ts";

const PAYLOAD = `func.func @twice(%value: i32) -> i32 {
  %sum = arith.addi %value, %value : i32
  cf.br ^end
^end:
  %note = arith.constant {text = "naïve 😀"} 1 : i32 %last = arith.muli %sum, %note : i32
  return %last : i32
}
`;

/** Upstream's server looks for the note's place in this text, and aborts as there is none. */
const CRASHES_SERVER = `func.func private @f() loc("/a.py":900:1)
func.func private @f()`;

const tooltip = (page: Page): Locator => page.locator(".cm-tooltip-hover");
const offered = (page: Page): Locator => page.getByRole("listbox").getByRole("option");
const underlined = (editor: Locator): Locator => editor.locator(".cm-lintRange-error");

async function hover(explorer: Explorer, word: Locator): Promise<void> {
  await explorer.page.mouse.move(0, 0);
  await explorer.page.keyboard.press("Escape");
  await word.hover();
  await explorer.idle();
  await word.hover({ position: { x: 6, y: 6 } });
}

async function type(explorer: Explorer, text: string): Promise<void> {
  await explorer.page.keyboard.type(text);
  await explorer.idle();
}

async function expectAccessible(page: Page): Promise<void> {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    expect(
      (await new AxeBuilder({ page }).include("[aria-label=Sources]").analyze()).violations,
    ).toEqual([]);
  }
}

test("hovers explain values and ops, and keys lead to definitions and uses", async ({
  explorer,
  page,
}) => {
  await explorer.open({ payload: PAYLOAD });
  const editor = explorer.editor("Payload");
  const afterEmoji = editor.getByText("%sum", { exact: true }).last();
  await hover(explorer, afterEmoji);
  await expect(tooltip(page)).toContainText(/arith\.addi.*Type: i32/s);
  await hover(explorer, editor.getByText("arith.addi"));
  await expect(tooltip(page)).toContainText(/integer addition.*lhs.*overflowFlags.*default none/s);
  await expectAccessible(page);
  await hover(explorer, editor.getByText("return"));
  await expect(tooltip(page)).toContainText("Function return operation");

  await page.mouse.move(0, 0);
  await explorer.click(editor.getByText("%note", { exact: true }).last());
  await explorer.press("Shift+F12");
  await expect(page.getByRole("listbox", { name: "Reference list" }).locator("strong")).toHaveText([
    "%note",
    "%note",
  ]);
  await explorer.press("Escape");
  await afterEmoji.click({ modifiers: ["ControlOrMeta"] });
  await explorer.idle();
  await type(explorer, " ");
  expect(await textOf(editor)).toContain("\n   %sum = ");
});

test("a Transform op's hover says what becomes of its handles", async ({ explorer, page }) => {
  await explorer.open(PEEL_AND_UNROLL);
  await explorer.click(explorer.editor("Schedule").getByText("transform.loop.peel"));
  await page.mouse.move(0, 0);
  await explorer.press("ControlOrMeta+i");
  await expect(tooltip(page)).toContainText(
    /target\s*consumed.*peel_front.*default false.*peeled_loop.*remainder_loop/s,
  );
  await explorer.press("ControlOrMeta+i");
  await expect(page.locator(".doc-card")).toBeFocused();
  await explorer.press("Escape");
  await expect(tooltip(page)).toHaveCount(0);
  await expect(explorer.editor("Schedule")).toBeFocused();
});

test("markup in the text does nothing in a hover", async ({ explorer, page }) => {
  await explorer.open({ payload: '%v = "a.<img src=//example.invalid/x>[b](c)"() : () -> i32' });
  await hover(explorer, explorer.editor("Payload").getByText("%v"));
  await expect(tooltip(page)).toContainText("Type: i32");
  await expect(tooltip(page).locator("img, a")).toHaveCount(0);
});

test("completion writes ops, values and types", async ({ explorer, page }) => {
  await explorer.open({ payload: "func.func @f(%first: i32) {\n" });
  const editor = explorer.editor("Payload");
  await explorer.click(editor);
  await explorer.press("ControlOrMeta+End");
  for (const [typed, chosen] of [
    ["%0 = ari", "arith"],
    ["subi", "arith.subi"],
    [" %", "%first"],
    [", %first : i32\n%1 = math.ctp", "math.ctpop"],
    [" %0 : i32\ntile_using_for", "transform.structured.tile_using_for"],
  ] as const) {
    await type(explorer, typed);
    await expect(offered(page).first()).toContainText(chosen);
    await explorer.press("Tab");
  }
  expect((await textOf(editor)).split("\n").slice(1)).toEqual([
    "%0 = arith.subi %first, %first : i32",
    "%1 = math.ctpop %0 : i32",
    "transform.structured.tile_using_for",
  ]);

  await explorer.fill(editor, "!t = ");
  await type(explorer, "!transform.any_v");
  await expect(offered(page).first()).toContainText("!transform.any_value");
  await expectAccessible(page);
  await explorer.press("ArrowDown");
  await explorer.press("Enter");
  // With no entry selected, Enter ends the line.
  await type(explorer, "\n!f = f32");
  await expect(offered(page).first()).toHaveText("f32");
  await explorer.press("Enter");
  expect(await textOf(editor)).toBe("!t = !transform.any_value\n!f = f32\n");
});

test("errors are underlined once, also where the run does not look", async ({ explorer }) => {
  await explorer.open({ payload: PAYLOAD, files: [{ name: "unused.mlir", text: "" }] });
  const payload = explorer.editor("Payload");
  await explorer.fill(payload, PAYLOAD.replace("%sum, %note", "%sum, %gone"));
  await expect(underlined(payload)).toHaveText(["%gone"]);
  await hover(explorer, underlined(payload));
  await expect(explorer.page.locator(".cm-diagnostic")).toHaveCount(1);

  await explorer.click(explorer.tab("unused.mlir"));
  const file = explorer.editor("unused.mlir");
  await explorer.fill(file, 'func.func @f() attributes {s = "😀"} { arith.nope }');
  await expect(underlined(file)).toHaveText(["arith.nope"]);
  await explorer.fill(file, CRASHES_SERVER);
  await expect(explorer.page.getByRole("alert")).toHaveCount(0);
  await explorer.fill(file, "math.nope");
  await expect(underlined(file)).toHaveText(["math.nope"]);
});

test("Format keeps every word, and is one step to undo", async ({ explorer, page }) => {
  const messy = `// RUN: mlir-opt %s --cse
func.func @f(%kept:i32)->i32{ // Why.
%name=arith.addi %kept,%kept:i32 return %name:i32 }
// -----
   not.an_op`;
  await explorer.open({ payload: messy });
  await explorer.click("Format the payload");
  const editor = explorer.editor("Payload");
  expect(await textOf(editor)).toBe(`// RUN: mlir-opt %s --cse
func.func @f(%kept: i32) -> i32 { // Why.
  %name = arith.addi %kept, %kept : i32
  return %name : i32
}
// -----
   not.an_op`);
  await expect(page.getByText("Formatted all but 1 chunk. Line 7:")).toBeVisible();
  await explorer.press("ControlOrMeta+z");
  expect(await textOf(editor)).toBe(messy);
  await explorer.press("Shift+Alt+F");
  expect(await textOf(editor)).toContain("\n  return %name : i32\n");
});

test("the flags field completes passes and options, in a pipeline too", async ({
  explorer,
  page,
}) => {
  await explorer.open({ payload: PAYLOAD });
  await explorer.flags.focus();
  await type(explorer, "canon");
  await expect(offered(page).first()).toContainText(/--canonicalize\s*Canonicalize operations/);
  await expectAccessible(page);
  await explorer.press("Tab");
  await type(explorer, "=max-it");
  await expect(offered(page).first()).toContainText(/max-iterations\s*default 10/);
  await explorer.press("Tab");
  await type(explorer, "2");
  await expect(explorer.flags).toHaveText("--canonicalize=max-iterations=2");
  await explorer.expectOutcome("ok");

  await explorer.fill(explorer.flags, "");
  for (const typed of ["--pass-pi", "affine-loop-til", "{separ", "t"]) {
    await type(explorer, typed);
    await explorer.press("Tab");
  }
  await type(explorer, "}");
  await expect(explorer.flags).toHaveText(
    "--pass-pipeline='builtin.module(func.func(affine-loop-tile{separate=true}))'",
  );
  await explorer.expectOutcome("ok");
});

test("the Dialect tab defines ops for the payload and its editor", async ({ explorer, page }) => {
  const using = (result: string): string => `func.func @f(%a: !demo.box<i32>) {
  %0 = "demo.add"(%a, %a) : (!demo.box<i32>, !demo.box<i32>) -> ${result}
  return
}`;
  await explorer.open({ payload: using("!demo.box<i32>") });
  await explorer.expectOutcome("error");
  await explorer.click(explorer.tab("Dialect"));
  await explorer.click("Start a dialect");
  await explorer.expectOutcome("ok");
  const [payload, dialect] = [explorer.editor("Payload"), explorer.editor("Dialect")];

  await explorer.fill(payload, "");
  await type(explorer, '"demo.');
  await expect(offered(page)).toContainText(["demo.add"]);
  await explorer.fill(payload, using("!demo.box<i32>"));
  await expect(underlined(payload)).toHaveCount(0);
  await explorer.fill(payload, using("f32"));
  await expect(underlined(payload)).toHaveText(['"demo.add"']);
  await explorer.click(explorer.tab("Schedule"));
  await explorer.click(explorer.messages.getByRole("button", { name: DIALECT_FILE }).first());
  await expect(dialect).toBeFocused();

  await page.reload();
  await explorer.idle();
  await expect(dialect).toContainText("irdl.dialect @demo");
  await explorer.fill(dialect, "irdl.dialect @demo { irdl.nope }");
  await expect(underlined(dialect)).toHaveText(["irdl.nope"]);
  await explorer.fill(dialect, "");
  const saved = JSON.parse(await explorer.download("File", "Save"));
  expect(saved.document.files).toEqual([]);
});
