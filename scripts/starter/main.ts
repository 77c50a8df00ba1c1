// Makes the starter: the engine with only the functions that the opening example needs. Every
// other function traps, at which the client goes on with the whole engine.
//
// Usage: main.ts ENGINE.wasm EXAMPLE.mlir STARTER.wasm
import { readFileSync, writeFileSync } from "node:fs";
import { Engine } from "#client/engine.ts";
import { serve } from "#client/worker/serve.ts";
import { parseExample } from "../../examples/parse.ts";
import { codeOffset, encodeNumber, mapBodies } from "./bodies.ts";

const [enginePath = "", examplePath = "", starterPath = ""] = process.argv.slice(2);
const whole = readFileSync(enginePath);

/** A byte for each function, at the far end of the stack, which a small example never reaches. */
const MARKS = 2 ** 16;
const [UNREACHABLE, END, STORE_8, CONSTANT] = [0x00, 0x0b, 0x3a, 0x41];
const TRAP = Uint8Array.of(0, UNREACHABLE, END);

const marking = mapBodies(whole, (body, index) => {
  const mark = [CONSTANT, 0, CONSTANT, 1, STORE_8, 0, ...encodeNumber(MARKS + index)];
  const code = codeOffset(body);
  return [body.subarray(0, code), Uint8Array.from(mark), body.subarray(code)];
});

// The workers run in this thread, so that their memories can be read.
const memories: WebAssembly.Memory[] = [];
const instantiate = WebAssembly.instantiate;
WebAssembly.instantiate = (async (module: WebAssembly.Module, imports: WebAssembly.Imports) => {
  const instance = await instantiate(module, imports);
  memories.push(instance.exports.memory as WebAssembly.Memory);
  return instance;
}) as typeof instantiate;
const engine = new Engine({
  compile: () => WebAssembly.compile(marking),
  spawn: (onMessage) => ({ post: serve(onMessage), terminate() {} }),
});

// What the page asks before the user does anything, and as they walk the steps.
const run = engine.run(parseExample(examplePath, readFileSync(examplePath, "utf8")).document);
await run.finished;
if (run.outcome !== "ok") throw new Error(`${examplePath}: ${run.diagnostics[0]?.message}`);
const points = run.steps.flatMap(({ id }) =>
  (["before", "after"] as const).map((side) => ({ step: id, side })),
);
await run.replays.texts(points, { urgent: true });
await run.replays.survey(() => {});
for (const point of points) await run.replays.details(point);
engine.dispose();

const marks = memories.map((memory) => new Uint8Array(memory.buffer, MARKS));
writeFileSync(
  starterPath,
  mapBodies(whole, (body, index) => [marks.some((ran) => ran[index]) ? body : TRAP]),
);
