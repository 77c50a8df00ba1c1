import { readFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { check, describeCheck, evaluate, Language, makeDocument } from "#client";
import { Engine } from "#client/engine.ts";
import { nodePlatform } from "#client/node.ts";
import { parseExample } from "../../examples/parse.ts";

const path = "examples/01-tile-matmul.mlir";
const { document } = parseExample(path, readFileSync(path, "utf8"));
const MESSAGE = "MLIR could not be loaded. The line is down.";

function engineOffline(more = {}) {
  const compile = vi.fn(() => Promise.reject(new Error("The line is down.")));
  const engine = new Engine({ ...nodePlatform, compile, ...more });
  onTestFinished(() => engine.dispose());
  return { engine, compile, reconnect: () => compile.mockImplementation(nodePlatform.compile) };
}

async function finished(timeline) {
  await timeline.finished;
  return timeline;
}

test("all that is asked of an engine that did not load says so, and works once it does", async () => {
  const { engine, reconnect } = engineOffline();
  const run = await finished(engine.run(makeDocument({ payload: "module {}" })));
  const log = await finished(engine.openLog(new Blob(["// *** IR Dump After CSE ***\n"])));
  for (const { outcome, diagnostics } of [run, log])
    expect([outcome, diagnostics]).toMatchObject(["unavailable", [{ message: MESSAGE }]]);
  expect(describeCheck(await check(engine, run))).toBe(`Not checked: ${MESSAGE}`);
  for (const ask of [
    () => engine.inspect("").functions(),
    () => engine.importFile(new Uint8Array()),
    () => evaluate(engine, ""),
    () => new Language(engine.lane("language")).flags(),
  ])
    await expect(ask()).rejects.toMatchObject({ message: MESSAGE, unavailable: true });

  reconnect();
  expect((await finished(engine.run(run.document))).outcome).toBe("ok");
});

test("jobs that wait for one download end with it", async () => {
  const onUnavailable = vi.fn();
  const { engine, compile } = engineOffline({ onUnavailable });
  const runs = await Promise.all([1, 2, 3].map(() => finished(engine.run(document))));
  expect(runs.map(({ outcome }) => outcome)).toEqual(Array(3).fill("unavailable"));
  expect(compile).toHaveBeenCalledOnce();
  expect(onUnavailable.mock.calls).toEqual([[MESSAGE]]);
});
