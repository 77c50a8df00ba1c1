import wasmUrl from "#build/engine/engine.wasm?url";
import starterUrl from "#build/engine/starter.wasm?url";
import { Engine } from "./engine.ts";
import type { FromWorker } from "./messages.ts";

export interface BrowserOptions {
  /** Begins with the part of the engine that the opening example needs, which arrives sooner. */
  useStarter: boolean;
  /** Receives how many bytes of a file have arrived, after decompression. */
  onProgress(file: "engine" | "starter", bytes: number): void;
}

async function compile(
  url: string,
  onProgress: (bytes: number) => void,
): Promise<WebAssembly.Module> {
  const response = await fetch(url);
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
}

export function createBrowserEngine({ useStarter, onProgress }: BrowserOptions): Engine {
  const compileStarter = (): Promise<WebAssembly.Module> =>
    compile(starterUrl, (bytes) => onProgress("starter", bytes));
  return new Engine({
    compile: () => compile(wasmUrl, (bytes) => onProgress("engine", bytes)),
    compileStarter: useStarter ? compileStarter : undefined,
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
