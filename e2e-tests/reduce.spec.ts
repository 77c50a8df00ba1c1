import { expect, linkTo, test } from "./explorer.ts";
import { CRASH, HANG, REDUNDANT } from "./inputs.ts";

test("a crash is reduced in one click to a new document, which is shared as a report", async ({
  explorer,
  page,
}) => {
  await explorer.open({ ...CRASH, payload: REDUNDANT + CRASH.payload });
  await explorer.click("Reduce");
  await expect(explorer.status).toContainText("Crashed in transform.loop.unroll");
  await expect(explorer.editor("Payload")).toContainText(
    "// RUN: mlir-opt %s --transform-interpreter",
  );
  await expect(explorer.editor("Payload")).not.toContainText("@twice");

  await explorer.click("Share");
  await expect(page.getByRole("textbox", { name: "Markdown" })).toHaveValue(
    /^\*\*Crashed\*\* with MLIR 22.*mlir-opt reduced\.mlir --transform-interpreter.*scf\.for.*\*\*Messages/s,
  );
  await explorer.press("Escape");
  await explorer.click(page.getByRole("button", { name: /^Undo/ }).first());
  await expect(explorer.editor("Payload")).toContainText("@twice");
});

test("a difference is reduced to a program with a @main", async ({ explorer }) => {
  await explorer.openExample("A peel that changes the result");
  await explorer.click(explorer.region("Check").getByRole("button", { name: "Reduce" }));
  await expect(explorer.editor("Payload")).toContainText("func.func @main");
  await expect(explorer.messages).toContainText("Changes what it computes: in @sum_of_evens");
});

test("a hang shows progress, and can be cancelled or stopped early", async ({ explorer, page }) => {
  await page.goto(await linkTo({ ...HANG, payload: REDUNDANT + HANG.payload }));
  await expect(explorer.status).toContainText("Running canonicalize", { timeout: 120_000 });
  await explorer.click("Stop");
  const dialog = page.getByRole("dialog", { name: "Reduce" });
  const begin = async (): Promise<void> => {
    await page.getByRole("button", { name: "Reduce" }).click();
    await expect(dialog).toContainText(/\d+ lines left/, { timeout: 60_000 });
  };
  await begin();
  await explorer.press("Escape");
  await expect(explorer.status).toContainText("Stopped in canonicalize");

  await begin();
  await page.mouse.click(5, 500);
  await dialog.getByRole("button", { name: "Stop and open this" }).click();
  await expect(explorer.editor("Payload")).toContainText("'canonicalize' is still running");
});

test("an op is kept in the output, and one that is not there is refused", async ({
  explorer,
  page,
}) => {
  await explorer.openExample("casts");
  await explorer.press("F1");
  await page.keyboard.insertText("Reduce, keeping an op");
  await explorer.press("Enter");
  await page.keyboard.insertText("scf.while");
  await explorer.press("Enter");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("no such op or text");
  await explorer.press("Escape");

  await explorer.details("Counts");
  const leftovers = explorer.region("Left at the end");
  await explorer.click(leftovers.getByRole("button", { name: "Reduce" }).first());
  await expect(explorer.editor("Payload")).toContainText("The output has: builtin.unrealized");
});
