import packedUrl from "#build/packed/engine.bin?url";
import type { FromWorker, Platform } from "./messages.ts";

/** Receives how many bytes of a module have arrived, after decompression. */
export type OnProgress = (bytes: number) => void;

export async function fetchBody(url: string): Promise<Response & { body: ReadableStream }> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`The server answered ${response.status} for ${url}`);
  return response as Response & { body: ReadableStream };
}

export function counter(onProgress: OnProgress): TransformStream<Uint8Array, Uint8Array> {
  let bytes = 0;
  return new TransformStream({
    transform(chunk, controller) {
      controller.enqueue(chunk);
      bytes += chunk.length;
      onProgress(bytes);
    },
  });
}

export function browserPlatform(onProgress: OnProgress = () => {}): Platform {
  return {
    // Hosts refuse a file of the engine's size, so it is stored gzipped.
    async compile() {
      const { body } = await fetchBody(packedUrl);
      const wasm = body.pipeThrough(new DecompressionStream("gzip"));
      const headers = { "Content-Type": "application/wasm" };
      return WebAssembly.compileStreaming(
        new Response(wasm.pipeThrough(counter(onProgress)), { headers }),
      );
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
  };
}
