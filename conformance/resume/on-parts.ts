// An engine on the parts that a browser downloads.
import { readFileSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { zstdDecompressSync } from "node:zlib";
import { Engine } from "#client/engine.ts";
import { type Parts, portOnParts, type SpawnPartsWorker } from "#client/parts/port.ts";
import { urls } from "#parts";

export function compilePart(number: number): Promise<WebAssembly.Module> {
  return WebAssembly.compile(zstdDecompressSync(readFileSync(new URL(urls[number] ?? ""))));
}

const spawn: SpawnPartsWorker = (onMessage) => {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), {
    resourceLimits: { stackSizeMb: 8 },
  });
  worker.on("message", onMessage);
  return { post: (message) => worker.postMessage(message), terminate: () => worker.terminate() };
};

/** By default, its workers fetch each part by themselves. */
export function createEngineOnParts(given: Partial<Parts> = {}): Engine {
  const parts: Parts = {
    urls,
    compiled: new Map(),
    async expect() {},
    require: () => Promise.reject(new Error("A part could not be read")),
    ...given,
  };
  return new Engine({
    compile: () => compilePart(0),
    spawn: (onMessage) => portOnParts(parts, spawn, onMessage),
  });
}
