import { IDLE_MS } from "./limits.ts";
import type { Compiled, FromWorker, Platform, WorkerPort } from "./messages.ts";

export interface Worker extends WorkerPort {
  /** Whoever has taken the worker sets this. */
  onMessage(message: FromWorker): void;
}

/**
 * The compiled engine, and the workers that have nothing to do. All lanes share them, so there are
 * only as many workers as there have lately been jobs at once.
 */
export class Workers {
  readonly #platform: Platform;
  /** Undefined after a failure to load, so that the next job tries again. */
  #module: Promise<Compiled> | undefined;
  /** The one that was given back last is last, with the timer that retires it. */
  readonly #idle = new Map<Worker, ReturnType<typeof setTimeout> | undefined>();
  #disposed = false;

  constructor(platform: Platform) {
    this.#platform = platform;
    // A failure reaches every job too, so it need not be handled here.
    this.module.catch(() => {});
  }

  get module(): Promise<Compiled> {
    this.#module ??= this.#platform.compile().catch((error) => {
      this.#module = undefined;
      throw error;
    });
    return this.#module;
  }

  get isDisposed(): boolean {
    return this.#disposed;
  }

  /** Starts workers ahead of the next jobs, until so many are waiting. */
  async warm(count: number): Promise<void> {
    if (this.#disposed) return;
    const module = await this.module;
    while (!this.#disposed && this.#idle.size < count) this.give(this.#spawn(module), false);
  }

  take(module: Compiled): Worker {
    const waiting = [...this.#idle.keys()].at(-1);
    return waiting ? this.#remove(waiting) : this.#spawn(module);
  }

  #spawn(module: Compiled): Worker {
    const port = this.#platform.spawn((message) => worker.onMessage(message));
    const worker: Worker = { ...port, onMessage() {} };
    if (module) worker.post({ type: "start", module });
    return worker;
  }

  /** It is retired after a while, unless it is the last one and its memory has not grown. */
  give(worker: Worker, isLarge: boolean): void {
    const retire = (): void => this.#remove(worker).terminate();
    // With no job, it speaks only to say that it has failed.
    worker.onMessage = retire;
    const timer = setTimeout(() => (isLarge || this.#idle.size > 1) && retire(), IDLE_MS);
    this.#idle.set(worker, timer);
  }

  /** Ends the workers that are waiting. */
  stop(): void {
    for (const worker of this.#idle.keys()) this.#remove(worker).terminate();
  }

  dispose(): void {
    this.#disposed = true;
    this.stop();
  }

  #remove(worker: Worker): Worker {
    clearTimeout(this.#idle.get(worker));
    this.#idle.delete(worker);
    return worker;
  }
}
