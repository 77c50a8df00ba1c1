import { readFile } from "node:fs/promises";
import { FOLD, modelBytecode, nativeTool } from "../wasm-bindings/test/models.ts";
import { expect, test } from "./explorer.ts";

for (const form of ["inline", "resource"] as const)
  test(`a model is shown with names, and is downloaded, kept and saved whole (${form})`, async ({
    explorer,
    page,
  }) => {
    const file = modelBytecode({ layers: 3, width: 320, form });
    const expected = `${nativeTool("mlir-opt", file, "--tosa-layerwise-constant-fold")}`.trim();
    const isWhole = async (): Promise<boolean> => {
      await explorer.click(explorer.step("tosa-layerwise-constant-fold"));
      return (
        (await explorer.download("Export and compare", "Download this IR")).trim() === expected
      );
    };
    await explorer.visit();
    await explorer.openFile("model.mlirbc", file);
    await explorer.fill(explorer.flags, FOLD);
    await explorer.expectOutcome("ok");
    await expect(page.getByText("1 MiB of weights")).toBeVisible();
    expect(await isWhole()).toBe(true);
    await expect(explorer.added.first()).toContainText(/dense_resource<weights_\w{16}>/);
    await expect(await explorer.details("Check")).toContainText(/same/i);

    await page.reload();
    await explorer.idle();
    expect(await isWhole()).toBe(true);

    const saving = page.waitForEvent("download");
    await explorer.choose("File", "Save the document");
    const saved = await saving;
    await explorer.choose("File", "New document");
    await explorer.openFile(saved.suggestedFilename(), await readFile(await saved.path()));
    expect(await isWhole()).toBe(true);

    await explorer.choose("Export and compare", "New document from this IR");
    await explorer.expectOutcome("ok");
    await expect(page.getByText("2 MiB of weights")).toBeVisible();
    await expect(page.getByText("does not have the data")).toHaveCount(0);
  });

test("a model past the limit of a document opens, and Share says that no link holds it", async ({
  explorer,
  page,
}) => {
  await explorer.visit();
  await explorer.openFile(
    "model.mlirbc",
    modelBytecode({ layers: 33, width: 512, form: "inline" }),
  );
  await explorer.expectOutcome("ok");
  await explorer.click("Share");
  await expect(page.getByRole("dialog")).toContainText("link cannot hold this model's weights");
  await expect(page.getByRole("button", { name: "Save as a file" })).toBeVisible();
});
