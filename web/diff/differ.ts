import type { Alignment } from "./alignment.ts";
import type { Tally } from "./LineTally.tsx";
import type { DiffJob } from "./worker.ts";

/** A worker that takes one job at a time, and skips those that were given up while waiting. */
class Differ<Result> {
  #worker: Worker | undefined = this.#start();
  #queue: Promise<unknown> = Promise.resolve();
  #current: PromiseWithResolvers<Result> | undefined;

  submit(job: DiffJob, signal: AbortSignal): Promise<Result> {
    const run = (): Promise<Result> => {
      signal.throwIfAborted();
      this.#current = Promise.withResolvers();
      this.#worker ??= this.#start();
      this.#worker.postMessage(job);
      return this.#current.promise;
    };
    const result = this.#queue.then(run, run);
    this.#queue = result;
    return result;
  }

  #start(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = (event) => this.#current?.resolve(event.data);
    worker.onerror = (event) => {
      // One that failed to load would never answer, so the next job gets another.
      worker.terminate();
      this.#worker = undefined;
      this.#current?.reject(
        new Error(`The diff failed: ${event.message ?? "its worker did not load"}`),
      );
    };
    return worker;
  }
}

// Two workers, so that counting lines for the timeline never holds up the diff on screen.
const aligner = new Differ<Alignment>();
const counter = new Differ<Tally>();

export function alignTexts(before: string, after: string, signal: AbortSignal): Promise<Alignment> {
  return aligner.submit({ before, after, tallyOnly: false }, signal);
}

export function tallyLines(before: string, after: string, signal: AbortSignal): Promise<Tally> {
  return counter.submit({ before, after, tallyOnly: true }, signal);
}
