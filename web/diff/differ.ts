import type { Alignment } from "./alignment.ts";
import type { Tally } from "./LineTally.tsx";
import type { DiffJob } from "./worker.ts";

/** A worker that takes one job at a time, and skips those that were given up while waiting. */
function startDiffer<Result>(tallyOnly: boolean) {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  let queue: Promise<unknown> = Promise.resolve();
  return (before: string, after: string, signal: AbortSignal): Promise<Result> => {
    const ask = (): Promise<Result> =>
      new Promise((resolve, reject) => {
        signal.throwIfAborted();
        worker.onmessage = (event) => resolve(event.data);
        worker.onerror = (event) => reject(new Error(`The diff failed: ${event.message}`));
        worker.postMessage({ before, after, tallyOnly } satisfies DiffJob);
      });
    const result = queue.then(ask, ask);
    queue = result;
    return result;
  };
}

// Two workers, so that counting lines for the timeline never holds up the diff on screen.
export const alignTexts = startDiffer<Alignment>(false);
export const tallyLines = startDiffer<Tally>(true);
