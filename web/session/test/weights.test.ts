import { expect, test, vi } from "vitest";
import { modelText } from "../../../wasm-bindings/test/models.ts";
import { Browser, idle, type Tab } from "./browser.ts";

const fileOf = (seed: number): File =>
  new File([modelText({ layers: 3, width: 256, form: "inline", seed })], `model-${seed}.mlir`);

async function holds(tab: Tab, file: File): Promise<boolean> {
  const { payload, weights } = tab.getState().work.document;
  return (await (await tab.engine.restoreWeights(payload, weights)).text()) === (await file.text());
}

test("weights are written once, and outlast edits, a reload, a deletion and a saved file", async () => {
  const put = vi.spyOn(IDBObjectStore.prototype, "put");
  const file = fileOf(0);
  let tab = await new Browser().tab();
  await tab.openFiles([file]);
  await idle();
  tab.edit({ flags: "--cse" });
  tab = await tab.reload();
  expect([tab.getState().work.document.flags, await holds(tab, file)]).toEqual(["--cse", true]);
  expect(put.mock.calls.filter(([value]) => value instanceof Blob)).toHaveLength(1);
  put.mockRestore();

  await tab.list();
  const key = tab.getState().saved[0]?.key ?? "";
  await tab.deleteSaved(key);
  await tab.undeleteSaved(key);
  tab = await tab.reload();
  expect(await holds(tab, file)).toBe(true);

  const other = await new Browser().tab();
  await other.openFiles([new File([tab.saveAsFile()], "saved.bin")]);
  expect(await holds(other, file)).toBe(true);
});

test("a file that fills the payload brings its weights, and undoing brings back the others", async () => {
  let tab = await new Browser().tab();
  await tab.openFiles([fileOf(0)]);
  await tab.fillFrom("payload", fileOf(1));
  await idle();
  expect(await holds(tab, fileOf(1))).toBe(true);
  tab.undo();
  tab = await tab.reload();
  expect(await holds(tab, fileOf(0))).toBe(true);
});
