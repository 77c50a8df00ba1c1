import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";
import { Engine } from "./engine.ts";
import type { Platform } from "./messages.ts";

export const nodePlatform: Platform = {
  async compile() {
    const path = new URL(import.meta.resolve("#build/engine/engine.wasm"));
    return WebAssembly.compile(await readFile(path));
  },
  spawn(onMessage) {
    const worker = new Worker(new URL("./worker/node.ts", import.meta.url), {
      resourceLimits: { stackSizeMb: 8 },
    });
    worker.on("message", onMessage);
    worker.on("error", (error) => {
      const message = `The engine's worker failed: ${error}`;
      onMessage({ type: "ended", ending: { type: "crash", message }, reusable: false });
    });
    return {
      post: (message) => worker.postMessage(message),
      terminate: () => void worker.terminate(),
    };
  },
};

/** Its workers keep the process alive until `dispose` is called. */
export function createNodeEngine(): Engine {
  return new Engine(nodePlatform);
}
