import { browserPlatform } from "./browser-platform.ts";
import { Engine } from "./engine.ts";
import workerUrl from "./worker/browser.ts?worker&url";

export interface BrowserOptions {
  /** Receives the share of the engine's core that has arrived. Another attempt counts from nothing. */
  onProgress(share: number): void;
  /** Receives why the download of the core is about to be tried again. */
  onRetry(reason: string): void;
  /** Called when the core has been compiled, or its last attempt has failed. */
  onSettled(isLoaded: boolean): void;
  /** Receives the message of each job that ends because MLIR could not be loaded. */
  onUnavailable(message: string): void;
}

export function createBrowserEngine(options: BrowserOptions): Engine {
  const { onProgress, onRetry, onSettled, onUnavailable } = options;
  const platform = browserPlatform({ onProgress, onRetry, workerUrl });
  return new Engine({
    ...platform,
    compile() {
      onProgress(0);
      const compiling = platform.compile();
      compiling.then(
        () => onSettled(true),
        () => onSettled(false),
      );
      return compiling;
    },
    onUnavailable,
  });
}
