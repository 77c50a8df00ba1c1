import { expect, test, vi } from "vitest";
import { check, evaluate, Language, makeDocument } from "#client";
import { Engine } from "#client/engine.ts";
import type { Platform } from "#client/messages.ts";

const module = {} as WebAssembly.Module;
const DUMP = "// -----// IR Dump After CSE (cse) //----- //\nmodule {\n}\n";

function countingPlatform() {
  return {
    compile: vi.fn(async () => module),
    spawn: vi.fn(() => ({ post() {}, terminate() {} })),
    dispose: vi.fn(),
  } satisfies Platform;
}

/** Asks on every kind of lane, and resolves to how each question ended. */
async function askEverything(engine: Engine): Promise<unknown[]> {
  const run = engine.run(makeDocument({ payload: "module {}" }));
  const log = engine.openLog(new Blob([DUMP]));
  const questions = [
    engine.importFile(new Uint8Array()),
    engine.inspect("").functions(),
    new Language(engine.lane("language")).flags(),
    evaluate(engine, ""),
  ].map((question) => question.catch((error) => (error.stopped ? "stopped" : error)));
  const opt = engine.opt([], { files: [], onOutput() {} });
  await Promise.all([engine.warm(), check(engine, run), log.finished]);
  return [run.outcome, log.outcome, (await opt).type, ...(await Promise.all(questions))];
}

test.each(["before", "while"])(
  "an engine disposed of %s it is asked starts no worker",
  async (when) => {
    const platform = countingPlatform();
    const engine = new Engine(platform);
    if (when === "before") engine.dispose();
    const endings = askEverything(engine);
    if (when === "while") engine.dispose();
    expect(await endings).toEqual(Array(7).fill("stopped"));
    expect(platform.spawn).not.toHaveBeenCalled();
    expect(platform.dispose).toHaveBeenCalledOnce();
  },
);
