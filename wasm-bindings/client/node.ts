import { readFileSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { Engine } from "./engine.ts";
import type { FromWorker, Platform, WorkerPort } from "./messages.ts";
import { answerReading, type Reading } from "./worker/reading.ts";

/** Starts a worker, which does not keep the process alive until the result is called to take it. */
function startWorker(): (onMessage: (message: FromWorker) => void) => WorkerPort {
  const worker = new Worker(new URL("./worker/node.ts", import.meta.url), {
    // Options such as --input-type are for the host's own script.
    execArgv: [],
    resourceLimits: { stackSizeMb: 8 },
  });
  worker.unref();
  const failure = new Promise((resolve) => worker.on("error", resolve));
  return (onMessage) => {
    worker.ref();
    let blob: Blob | undefined;
    worker.on("message", (message: FromWorker | Reading) => {
      if (message.type === "read") return void answerReading(message, blob);
      if (message.type === "ended") blob = undefined;
      onMessage(message);
    });
    void failure.then((error) => {
      const message = `The engine's worker failed: ${error}`;
      onMessage({ type: "ended", ending: { type: "crash", message }, reusable: false });
    });
    return {
      post(message) {
        if (message.type !== "job") return worker.postMessage(message);
        const { job } = message;
        blob = job.blob?.data;
        // The worker reads it through this thread, and a blob of a file could not be posted.
        const sized = job.blob && { ...job.blob, data: { size: job.blob.data.size } };
        worker.postMessage({ ...message, job: { ...job, blob: sized } });
      },
      terminate: () => void worker.terminate(),
    };
  };
}

export const nodePlatform: Platform = {
  readsBlobs: true,
  async compile() {
    // The asynchronous read goes in small pieces, and takes twice as long.
    const path = new URL(import.meta.resolve("#build/engine/engine.wasm"));
    return WebAssembly.compile(readFileSync(path));
  },
  spawn: (onMessage) => startWorker()(onMessage),
};

/**
 * Its workers keep the process alive until `dispose` is called. The first `earlyWorkers` of them
 * start while the engine is being compiled, so ask for no more than will be used.
 */
export function createNodeEngine(earlyWorkers = 0): Engine {
  const early = Array.from({ length: earlyWorkers }, startWorker);
  return new Engine({
    ...nodePlatform,
    spawn: (onMessage) => (early.shift() ?? startWorker())(onMessage),
    dispose() {
      for (const take of early.splice(0)) take(() => {}).terminate();
    },
  });
}
