// Memory for each MB of a model's weights: the slope between a small and a large model.
import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { makeDocument } from "#client";
import type { Explorer } from "../../e2e-tests/explorer.ts";
import {
  FOLD,
  LOWER,
  type ModelShape,
  modelBytecode,
  modelText,
} from "../../wasm-bindings/test/models.ts";
import { launch } from "../browser.ts";
import { splitFlags } from "../invocation.ts";
import { type Cost, LIMIT_MS, peakMemory } from "../measure.ts";
import { assertNoFailure, withExplorer } from "../page.ts";
import { CLI, execute, fromEnvironment } from "../processes.ts";
import { duration, size, table } from "../report.ts";
import type { Section } from "../section.ts";

const GOAL = 6;
type Measure = (path: string, flags: string) => Promise<Cost>;

const command =
  (...words: string[]): Measure =>
  async (path, flags) =>
    (await execute([...words, path, ...splitFlags(flags)], makeDocument({}), "ignore")).cost;

/** Drops the file on the payload, which leaves the flags and the choice of Check as they are. */
async function drop({ page }: Explorer, path: string): Promise<void> {
  const input = await page.evaluateHandle(() =>
    Object.assign(document.createElement("input"), { type: "file" }),
  );
  await input.setInputFiles(path);
  const dataTransfer = await input.evaluateHandle(({ files }) => {
    const transfer = new DataTransfer();
    for (const file of files ?? []) transfer.items.add(file);
    return transfer;
  });
  await page.getByRole("heading", { name: "Payload" }).dispatchEvent("drop", { dataTransfer });
}

/** The browser keeps blobs in a process of its own, so the peaks of all its processes are added. */
async function inPage(path: string, flags: string, checks: boolean): Promise<Cost> {
  await using browser = await launch();
  return await withExplorer(browser, async (explorer) => {
    await explorer.open({ payload: "module {}", flags });
    if (!checks) await explorer.click((await explorer.details("Check")).getByRole("checkbox"));
    const started = performance.now();
    await drop(explorer, path);
    await explorer.page.getByText("of weights").waitFor({ timeout: LIMIT_MS });
    await explorer.idle();
    const milliseconds = performance.now() - started;
    await explorer.expectOutcome("ok");
    await assertNoFailure(explorer.page);
    const session = await browser.newBrowserCDPSession();
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    return { milliseconds, bytes: processInfo.reduce((sum, { id }) => sum + peakMemory(id), 0) };
  });
}

export const weights: Section = async ({ plan }) => {
  using folder = mkdtempDisposableSync(join(tmpdir(), "mlir-bench-"));
  // Each layer has 1 MiB.
  const [few, many] = plan.smoke ? [2, 4] : [10, 200];
  const native = command(join(fromEnvironment("MLIR_NATIVE_TOOLS"), "mlir-opt"));
  const explorer = (...words: string[]): Measure => command(process.execPath, CLI, ...words);
  const trace = { "trace --text": explorer("trace", "--text") };
  const all: Record<string, Measure> = {
    ...trace,
    opt: explorer("opt"),
    "The page": (path, flags) => inPage(path, flags, false),
    "The page, with Check": (path, flags) => inPage(path, flags, true),
  };
  const row = table(`Memory for each MB of weights, from ${few} to ${many} MiB`, [
    ...["Model", "Through", "MB for each MB", "Goal", "Native's"],
    ...[`Memory at ${many} MiB`, "Native's", "Time", "Native's"],
  ]);

  async function compare(
    name: string,
    make: (shape: ModelShape) => Buffer,
    form: ModelShape["form"],
    flags: string,
    ways: Record<string, Measure>,
  ): Promise<void> {
    const path = (layers: number): string => join(folder.path, `model-${layers}`);
    for (const layers of [few, many])
      writeFileSync(path(layers), make({ layers, width: 512, form }));
    const slopeOf = async (measure: Measure): Promise<[number, Cost]> => {
      const [small, large] = [await measure(path(few), flags), await measure(path(many), flags)];
      return [(large.bytes - small.bytes) / ((many - few) * 2 ** 20), large];
    };
    const [nativeSlope, baseline] = await slopeOf(native);
    for (const [way, measure] of Object.entries(ways)) {
      const [slope, cost] = await slopeOf(measure);
      row(
        ...[name, way, slope.toFixed(1), `${GOAL}, ${slope <= GOAL ? "met" : "missed"}`],
        ...[nativeSlope.toFixed(1), size(cost.bytes), size(baseline.bytes)],
        ...[duration(cost.milliseconds), duration(baseline.milliseconds)],
      );
    }
  }

  await compare("Bytecode, inline, to LLVM", modelBytecode, "inline", LOWER, all);
  await compare("Bytecode, resources, to LLVM", modelBytecode, "resource", LOWER, all);
  await compare("Text, inline, to LLVM", modelText, "inline", LOWER, trace);
  await compare("Bytecode, inline, every constant folded", modelBytecode, "inline", FOLD, trace);
};
