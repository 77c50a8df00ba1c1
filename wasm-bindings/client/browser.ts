import wasmUrl from "#build/engine/engine.wasm?url";
import { Engine } from "./engine.ts";
import type { FromWorker } from "./messages.ts";

/** `onProgress` receives how many bytes of the engine have arrived, after decompression. */
export function createBrowserEngine(onProgress: (bytes: number) => void): Engine {
  return new Engine({
    async compile() {
      const response = await fetch(wasmUrl);
      // V8 caches the compiled code only if it is given the response itself, so a copy is counted.
      let bytes = 0;
      const counter = new WritableStream<Uint8Array>({
        write(chunk) {
          bytes += chunk.length;
          onProgress(bytes);
        },
      });
      response
        .clone()
        .body?.pipeTo(counter)
        .catch(() => {});
      return WebAssembly.compileStreaming(response);
    },
    spawn(onMessage) {
      const worker = new Worker(new URL("./worker/browser.ts", import.meta.url), {
        type: "module",
      });
      worker.onmessage = (event: MessageEvent<FromWorker>) => onMessage(event.data);
      worker.onerror = (event) => {
        const message = `The engine's worker failed: ${event.message ?? "it did not load"}`;
        onMessage({ type: "ended", ending: { type: "crash", message }, reusable: false });
      };
      return {
        post: (message) => worker.postMessage(message),
        terminate: () => worker.terminate(),
      };
    },
  });
}
