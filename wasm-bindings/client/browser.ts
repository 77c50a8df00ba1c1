import starterUrl from "#build/engine/starter.wasm?url";
import { browserPlatform, counter, fetchBody, type OnProgress } from "./browser-platform.ts";
import { Engine } from "./engine.ts";

export interface BrowserOptions {
  /** Begins with the part of the engine that the opening example needs, which arrives sooner. */
  useStarter: boolean;
  /** Receives how many bytes of a file have arrived, after decompression. */
  onProgress(file: "engine" | "starter", bytes: number): void;
}

async function compileStarter(onProgress: OnProgress): Promise<WebAssembly.Module> {
  const response = await fetchBody(starterUrl);
  // V8 caches the compiled code only if it is given the response itself, so a copy is counted.
  response
    .clone()
    .body?.pipeThrough(counter(onProgress))
    .pipeTo(new WritableStream())
    .catch(() => {});
  return WebAssembly.compileStreaming(response);
}

export function createBrowserEngine({ useStarter, onProgress }: BrowserOptions): Engine {
  return new Engine({
    ...browserPlatform((bytes) => onProgress("engine", bytes)),
    compileStarter: useStarter
      ? () => compileStarter((bytes) => onProgress("starter", bytes))
      : undefined,
  });
}
