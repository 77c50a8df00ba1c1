import { globSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { check, culprit, makeDocument } from "#client";
import { createNodeEngine } from "#client/node.ts";
import { partsFor } from "#client/parts/hints.ts";
import { hints, sizes, urls } from "#parts";
import { accountOf } from "../../conformance/resume/account.ts";
import { compilePart, createEngineOnParts } from "../../conformance/resume/on-parts.ts";
import { parseExample } from "../../examples/parse.ts";
import { loop, unrollBy } from "./inputs.ts";

const lowering = makeDocument({
  payload: loop(),
  schedule: unrollBy(2),
  flags: "--transform-interpreter --convert-scf-to-cf --convert-to-llvm",
});
const nowhere = urls.map((url) => `${url}.missing`);

function engineOnParts(given) {
  const engine = createEngineOnParts(given);
  onTestFinished(() => engine.dispose());
  return engine;
}

async function finished(run) {
  await run.finished;
  return run;
}

test("every part is a valid module", async () => {
  for (const number of urls.keys())
    expect(await compilePart(number)).toBeInstanceOf(WebAssembly.Module);
});

test("the parts answer as the whole engine does, for every example", async () => {
  using whole = createNodeEngine();
  const parts = engineOnParts();
  for (const path of globSync("examples/*.mlir")) {
    const { document } = parseExample(path, readFileSync(path, "utf8"));
    const [ours, theirs] = await Promise.all(
      [parts, whole].map(async (engine) => {
        const run = await finished(engine.run(document));
        return [await accountOf(run), await check(engine, run, { quick: true })];
      }),
    );
    expect(ours, path).toEqual(theirs);
  }
});

test("a run takes a small share of the engine, and most of that is foreseen", async () => {
  const compiled = new Map();
  const run = await finished(engineOnParts({ compiled }).run(lowering));
  expect(run.outcome).toBe("ok");
  const sum = (numbers) => [...numbers].reduce((total, number) => total + sizes[number], 0);
  expect(sum([0, ...compiled.keys()])).toBeLessThan(0.35 * sum(urls.keys()));

  const job = { request: { command: "run", document: lowering }, files: [] };
  const foreseen = partsFor(job, hints);
  expect(foreseen.intersection(compiled).size).toBeGreaterThan(compiled.size / 2);
});

test("a part that a worker cannot fetch is downloaded for it, unnoticed", async () => {
  using whole = createNodeEngine();
  const compiled = new Map();
  const require = vi.fn(async (number) => void compiled.set(number, await compilePart(number)));
  const run = await finished(engineOnParts({ urls: nowhere, compiled, require }).run(lowering));
  expect(require.mock.calls.length).toBeGreaterThan(1);
  expect(await accountOf(run)).toEqual(await accountOf(await finished(whole.run(lowering))));
});

test("no step is blamed for a part that does not come, and the others serve on", async () => {
  const compiled = new Map();
  const small = { ...lowering, flags: "--transform-interpreter" };
  await finished(engineOnParts({ compiled }).run(small));
  const engine = engineOnParts({ urls: nowhere, compiled });
  const cut = await finished(engine.run(lowering));
  expect([cut.outcome, culprit(cut), cut.activeStep]).toEqual([
    "unavailable",
    undefined,
    undefined,
  ]);
  expect(cut.diagnostics).toMatchObject([
    { message: "MLIR could not be loaded. A part could not be read", source: "engine", step: null },
  ]);
  expect((await finished(engine.run(small))).outcome).toBe("ok");
});

test("the download of a part does not count towards the time limit", async () => {
  const compiled = new Map();
  const small = { ...lowering, flags: "--transform-interpreter" };
  await finished(engineOnParts({ compiled }).run(small));
  const delays = [4000];
  async function require(number) {
    await setTimeout(delays.pop() ?? 0);
    compiled.set(number, await compilePart(number));
  }
  const run = await finished(engineOnParts({ urls: nowhere, compiled, require }).run(lowering, 3));
  expect([run.outcome, delays]).toEqual(["ok", []]);
});

test("a job that had to wait for a part gives its files whole, and once", async () => {
  const compiled = new Map();
  const require = async (number) => void compiled.set(number, await compilePart(number));
  const written = [];
  await engineOnParts({ urls: nowhere, compiled, require }).opt(
    ["in.mlir", "--convert-scf-to-cf", "-o", "out"],
    {
      files: [{ name: "in.mlir", data: loop() }],
      outputs: ["out"],
      onOutput: ({ bytes }) => written.push(new TextDecoder().decode(bytes)),
    },
  );
  expect(written).toEqual([expect.stringContaining("cf.cond_br")]);
});

test("a job that cannot be posted ends", async () => {
  const run = await finished(engineOnParts().run(new Proxy(lowering, {})));
  expect(run.outcome).toBe("unavailable");
});
