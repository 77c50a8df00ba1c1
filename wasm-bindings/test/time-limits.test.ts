import { afterEach, describe, expect, test, vi } from "vitest";
import { check, evaluate, evaluateAt, Language, makeDocument } from "#client";
import { Engine } from "#client/engine.ts";
import { nodePlatform } from "#client/node.ts";

const payload = "func.func @f() { %dead = arith.constant 1 : i32 return }";
const document = makeDocument({ payload, flags: "--cse" });
const log = new Blob([`// -----// IR Dump After CSE (cse) //----- //\n${payload}\n`]);
const after = { step: 0, side: "after" };
const compiled = nodePlatform.compile();

afterEach(() => vi.useRealTimers());

/** Runs the document. Then no worker answers, and this measures how long `ask` waits for one. */
async function secondsWaited(limits, ask) {
  let hangs = false;
  const started = Promise.withResolvers();
  using engine = new Engine({
    timeoutSeconds: limits.engine,
    compile: () => compiled,
    spawn(onMessage) {
      const worker = nodePlatform.spawn(onMessage);
      const post = (message) => {
        if (!hangs) return worker.post(message);
        if (message.type !== "job") return;
        onMessage({ type: "started" });
        started.resolve();
      };
      return { ...worker, post };
    },
  });
  const run = engine.run(document, limits.run);
  await run.finished;
  hangs = true;
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] });
  const begun = Date.now();
  const said = ask(engine, run).catch((error) => error.message);
  await started.promise;
  await vi.runAllTimersAsync();
  const seconds = (Date.now() - begun) / 1000;
  expect(await said).toContain(`Still running after ${seconds} s`);
  return seconds;
}

const lastWords = (timeline) => timeline.finished.then(() => timeline.diagnostics.at(-1).message);

const VIEWS = [
  ["a text", 4, (_, run) => run.replays.texts([after])],
  ["the rewrites", 4, (_, run) => run.replays.rewrites(0)],
  ["an inspection", 4, (_, run) => run.replays.inspect(after).functions()],
  ["a check", 4, async (engine, run) => (await check(engine, run)).reason.message],
  ["a function", 1, (engine, run) => evaluateAt(engine, run, null)],
];
const OTHERS = [
  ["a run", 1, (engine) => lastWords(engine.run(document))],
  ["a text's outline", 1, (engine) => engine.inspect(payload).functions()],
  ["a text's function", 1, (engine) => evaluate(engine, payload)],
  ["the language server", 1, (engine) => new Language(engine.lane("language")).flags()],
  ["an import", 1, (engine) => engine.importFile(new Uint8Array(1))],
  ["a validation", 1, (engine) => engine.validate(document)],
  ["telling a log", 1, (engine) => engine.isLog(log)],
  ["reading a log", 1, (engine) => lastWords(engine.openLog(log))],
];

describe("an engine's longer time limit holds for", () => {
  test.each([...VIEWS, ...OTHERS])("%s", async (_, factor, ask) => {
    expect(await secondsWaited({ engine: 600 }, ask)).toBe(factor * 600);
  });
});

describe("a run's longer time limit holds for", () => {
  test.each(VIEWS)("%s", async (_, factor, ask) => {
    expect(await secondsWaited({ run: 900 }, ask)).toBe(factor * 900);
  });
});
