import { readFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { Engine } from "#client/engine.ts";
import { nodePlatform } from "#client/node.ts";
import { parseExample } from "../../examples/parse.ts";

const path = "examples/01-tile-matmul.mlir";
const { document } = parseExample(path, readFileSync(path, "utf8"));

async function runOn(platform, flags) {
  const engine = new Engine(platform);
  onTestFinished(() => engine.dispose());
  const run = engine.run({ ...document, flags });
  await run.finished;
  return run;
}

const withStarter = (compile) => ({
  ...nodePlatform,
  compile,
  compileStarter: () => WebAssembly.compile(readFileSync("build/engine/starter.wasm")),
});
const untimed = (run) => run.steps.map((step) => ({ ...step, milliseconds: 0 }));

test("the starter runs the opening example by itself", async () => {
  const offline = () => Promise.reject(new Error("offline"));
  const run = await runOn(withStarter(offline), document.flags);
  expect(run.output).toBe((await runOn(nodePlatform, document.flags)).output);
  const [input] = await run.replays.texts([{ step: 0, side: "before" }]);
  expect(input).not.toContain("scf.for");
  const around = ["before", "after"].map((side) => ({ step: 3, side }));
  expect(await run.replays.texts(around)).toEqual([input, expect.stringContaining("scf.for")]);
});

test("a run that outgrows the starter goes on with the whole engine, unnoticed", async () => {
  const flags = `${document.flags} --convert-scf-to-cf`;
  const compile = vi.fn(nodePlatform.compile);
  const run = await runOn(withStarter(compile), flags);
  const expected = await runOn(nodePlatform, flags);
  expect(compile).toHaveBeenCalledOnce();
  expect([run.outcome, run.output, untimed(run)]).toEqual([
    "ok",
    expected.output,
    untimed(expected),
  ]);
});
