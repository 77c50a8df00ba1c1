// A thread that runs its share of the jobs, with the engine's workers inside it, where their
// memories can be read.
import { readFileSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { check, type Document, Language, makeDocument, type Run } from "#client";
import { Engine } from "#client/engine.ts";
import { wordsOf } from "#client/parts/hints.ts";
import { serve } from "#client/worker/serve.ts";
import { parseExample } from "../../examples/parse.ts";
import type { Assignment, Sample } from "./samples.ts";

const { marking, marks, tests, examples }: Assignment = workerData;
/** Each with the file that it is of. */
const samples: [string, Sample][] = [];
let path = "";

/** Clears all marks but those that are to be `kept`. */
function takeMarks(memory: WebAssembly.Memory, kept: Uint32Array = new Uint32Array()): Uint32Array {
  const ran = new Uint8Array(memory.buffer, ...marks);
  const functions: number[] = [];
  for (let at = ran.indexOf(1); at >= 0; at = ran.indexOf(1, at + 1)) functions.push(at);
  ran.fill(0);
  for (const body of kept) ran[body] = 1;
  return Uint32Array.from(functions);
}

const engine = new Engine({
  compile: async () => marking,
  spawn(onMessage) {
    let memory: WebAssembly.Memory;
    let words: string[] = [];
    /** What a worker calls as it starts counts for every job, which puts that into the core. */
    let start: Uint32Array | undefined;
    const receive = serve(
      (message) => {
        if (message.type === "started") start ??= takeMarks(memory);
        if (message.type === "ended")
          samples.push([path, { words, functions: takeMarks(memory, start) }]);
        onMessage(message);
      },
      async (module, imports) => {
        const instance = await WebAssembly.instantiate(module, imports);
        memory = instance.exports.memory as WebAssembly.Memory;
        return instance;
      },
    );
    return {
      post(message) {
        if (message.type === "job") words = [...wordsOf(message.job)];
        receive(message);
      },
      terminate() {},
    };
  },
});

/** Runs it and prints a step, as the page does for its first diff. */
async function show(document: Document): Promise<Run> {
  const run = engine.run(document);
  await run.finished;
  const step = run.steps.findLast(({ changed }) => changed)?.id;
  const points = (["before", "after"] as const).map((side) => ({ step: step ?? 0, side }));
  if (step !== undefined) await run.replays.texts(points).catch(() => {});
  return run;
}

/** What the page asks soon after that. Some of these fail for a document that does. */
async function explore(run: Run): Promise<void> {
  const { document, replays, lastPoint } = run;
  const language = new Language(engine.lane("language"));
  const file = { uri: "file:///payload.mlir", text: document.payload, dialect: "" };
  const questions = [
    () => replays.survey(() => {}),
    () => check(engine, run, { quick: true }),
    () => engine.run({ ...document, flags: `${document.flags} --cse` }, undefined, run).finished,
    () => lastPoint && replays.details(lastPoint),
    () => lastPoint && replays.inspect(lastPoint).functions(),
    () => language.request("textDocument/diagnostic", file),
    () => engine.importFile(new TextEncoder().encode(document.payload)),
  ];
  for (const ask of questions) await Promise.resolve(ask()).catch(() => {});
}

for (path of tests) await show(makeDocument({ payload: readFileSync(path, "utf8") }));
for (path of examples)
  await explore(await show(parseExample(path, readFileSync(path, "utf8")).document));
parentPort?.postMessage(samples);
