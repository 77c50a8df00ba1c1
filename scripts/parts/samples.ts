// Finds out which functions of the engine each of many jobs calls.
import { once } from "node:events";
import { globSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { list, OP, SECTION, sized, unsigned } from "../wasm/binary.ts";
import { codeOffset } from "../wasm/code.ts";
import type { Module } from "../wasm/module.ts";

export interface Sample {
  words: string[];
  /** By their places among the module's bodies. */
  functions: Uint32Array;
}

export interface Assignment {
  marking: WebAssembly.Module;
  /** Where the marks are, and how many. */
  marks: [address: number, count: number];
  tests: string[];
  examples: string[];
}

/** The far end of the stack, which these jobs never reach. */
const MARKS = 2 ** 16;
/** These are slow to run, and their code lies together in any case. */
const LEFT_OUT = /SPIRV|Sparse|Integration|Target|mlir-(?!opt)|python|Examples|^lib/;

/** The engine, with a first instruction in each function that sets a byte for it. */
function withMarks(module: Module): WebAssembly.Module {
  const bodies = module.bodies.map((body, index) => {
    const mark = [OP.i32, 0, OP.i32, 1, OP.storeByte, 0, unsigned(MARKS + index)];
    const code = codeOffset(body);
    return sized([body.subarray(0, code), mark, body.subarray(code)]);
  });
  return new WebAssembly.Module(module.with({ [SECTION.code]: list(bodies) }));
}

export async function takeSamples(module: Module, folder: string): Promise<Sample[]> {
  const tests = globSync("**/*.mlir", { cwd: folder })
    .filter((path) => !LEFT_OUT.test(path))
    .sort()
    .map((path) => join(folder, path))
    .filter((path) => /RUN:.*mlir-opt/.test(readFileSync(path, "utf8")));
  const examples = globSync(join(import.meta.dirname, "../../examples/*.mlir")).sort();
  const marking = withMarks(module);
  const count = Math.min(availableParallelism(), 8);
  const shares = Array.from({ length: count }, async (_, turn) => {
    const share = (paths: string[]): string[] => paths.filter((_, at) => at % count === turn);
    const workerData: Assignment = {
      marking,
      marks: [MARKS, module.bodies.length],
      tests: share(tests),
      examples: share(examples),
    };
    const worker = new Worker(new URL("./sampler.ts", import.meta.url), {
      workerData,
      resourceLimits: { stackSizeMb: 8 },
    });
    const [samples] = await once(worker, "message");
    await worker.terminate();
    return samples as [string, Sample][];
  });
  // In an order that does not depend on the number of cores.
  const all = (await Promise.all(shares)).flat();
  return all.sort(([a], [b]) => Number(a > b) - Number(a < b)).map(([, sample]) => sample);
}
