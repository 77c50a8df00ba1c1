import { startWorker } from "./download/worker.ts";
import { type Ending, notLoaded, type Platform } from "./messages.ts";
import { type LibraryOptions, PartLibrary } from "./parts/library.ts";
import { portOnParts, type SpawnPartsWorker } from "./parts/port.ts";

interface Options extends Omit<LibraryOptions, "signal"> {
  /** Where the bundler has put the worker's script, if that is known. */
  workerUrl?: string;
}

export function browserPlatform({ workerUrl, ...options }: Options = {}): Platform {
  const disposed = new AbortController();
  const library = new PartLibrary({ ...options, signal: disposed.signal });
  const spawn: SpawnPartsWorker = (onMessage) => {
    const end = (ending: Ending): void => onMessage({ type: "ended", ending, reusable: false });
    return startWorker(
      () => new Worker(new URL("./worker/browser.ts", import.meta.url), { type: "module" }),
      {
        onMessage,
        onError: (why) => end({ type: "crash", message: `The engine's worker failed: ${why}` }),
        onUnavailable: (reason) => end(notLoaded(reason)),
      },
      workerUrl,
    );
  };
  return {
    readsBlobs: true,
    compile: () => library.core(),
    foresee: (job) => void library.expect(job),
    spawn: (onMessage) => portOnParts(library, spawn, onMessage),
    dispose: () => disposed.abort(),
  };
}
