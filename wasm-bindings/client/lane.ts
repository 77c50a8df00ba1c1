import { DEFAULT_TIMEOUT_SECONDS, IDLE_MS } from "./limits.ts";
import {
  type Ending,
  type FromWorker,
  type Job,
  type JobEvent,
  notLoaded,
  type Platform,
} from "./messages.ts";
import type { Command } from "./protocol.ts";
import type { Worker, Workers } from "./workers.ts";

export interface JobOptions {
  /** By default, the lane's. */
  timeoutSeconds?: number | undefined;
  signal?: AbortSignal | undefined;
  /** Goes ahead of the jobs that are waiting. */
  urgent?: boolean;
}

export type LaneName =
  | "run"
  | "steps"
  | "background"
  | "survey"
  | "inspection"
  | "language"
  | "check"
  | "evaluate"
  | "reduce"
  | "log";
export type Lanes = (name: LaneName) => Lane;

interface Task extends JobOptions {
  job: Job;
  onEvent(event: JobEvent): void;
  end(ending: Ending): void;
}

/** A stopped job may run on this long, as that is usually quicker than a new worker. */
const GRACE_MS = 120;
/** It takes longer to hand a large job to a new worker. */
const GRACE_MS_PER_MB = 20;

function graceOf({ files }: Job): number {
  const bytes = files.reduce((sum, { data }) => sum + data.length, 0);
  return GRACE_MS + (GRACE_MS_PER_MB * bytes) / 1e6;
}

async function withBlobRead({ blob, ...job }: Job): Promise<Job> {
  if (!blob) return job;
  const data = new Uint8Array(await blob.data.arrayBuffer());
  return { ...job, files: [...job.files, { name: blob.name, data }] };
}

/**
 * Runs jobs one at a time, each in a worker that it takes for that long. It holds on to a worker
 * that keeps state, and ends one after a timeout or a stop.
 */
export class Lane {
  /** How long a job may take, unless it says otherwise. */
  readonly timeoutSeconds: number;
  readonly #platform: Platform;
  readonly #workers: Workers;
  #worker: Worker | undefined;
  #waiting: Task[] = [];
  #current: Task | undefined;
  #disposed = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(platform: Platform, workers: Workers) {
    this.timeoutSeconds = platform.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
    this.#platform = platform;
    this.#workers = workers;
  }

  /** Always resolves, and calls `onEvent` no more once it has. */
  submit<C extends Command>(
    job: Job<C>,
    onEvent: (event: JobEvent<C>) => void,
    options: JobOptions,
  ): Promise<Ending> {
    const { signal } = options;
    if (signal?.aborted || this.#isClosed) return Promise.resolve({ type: "stopped" });
    return new Promise((resolve) => {
      const stop = (): void => this.#stop(task);
      const task: Task = {
        ...options,
        job,
        onEvent,
        end(ending) {
          task.onEvent = () => {};
          signal?.removeEventListener("abort", stop);
          resolve(ending);
        },
      };
      signal?.addEventListener("abort", stop);
      if (options.urgent) this.#waiting.unshift(task);
      else this.#waiting.push(task);
      this.#next();
    });
  }

  dispose(): void {
    this.#disposed = true;
    this.stop();
  }

  /** Ends every job and the worker. The next job starts another. */
  stop(): void {
    for (const task of this.#waiting.splice(0)) task.end({ type: "stopped" });
    this.#finish({ type: "stopped" }, false);
  }

  /** A lane may be made after its engine was disposed of. */
  get #isClosed(): boolean {
    return this.#disposed || this.#workers.isDisposed;
  }

  #next(): void {
    if (this.#current) return;
    this.#current = this.#waiting.shift();
    if (this.#current) void this.#start(this.#current);
  }

  async #start(task: Task): Promise<void> {
    clearTimeout(this.#timer);
    try {
      const compiling = this.#workers.module;
      this.#platform.foresee?.(task.job);
      const module = await compiling;
      const job =
        task.job.blob && !this.#platform.readsBlobs ? await withBlobRead(task.job) : task.job;
      if (this.#current !== task) return;
      this.#worker ??= this.#workers.take(module);
      const worker = this.#worker;
      worker.onMessage = (message) => worker === this.#worker && this.#receive(message);
      worker.post({ type: "job", job });
    } catch (error) {
      if (this.#current === task) this.#finish(notLoaded(error), false);
    }
  }

  #receive(message: FromWorker): void {
    const task = this.#current;
    if (message.type === "ended") this.#finish(message.ending, message.reusable, message.isLarge);
    else if (message.type !== "started" && message.type !== "paused") task?.onEvent(message);
    else if (!task || task.signal?.aborted) return;
    else if (message.type === "paused") clearTimeout(this.#timer);
    else this.#killAfter((task.timeoutSeconds ?? this.timeoutSeconds) * 1000);
  }

  #stop(task: Task): void {
    task.end({ type: "stopped" });
    this.#waiting = this.#waiting.filter((other) => other !== task);
    // While the user goes from one question to the next, a new worker would soon be stopped too.
    if (this.#current?.signal?.aborted) this.#killAfter(graceOf(this.#current.job));
  }

  #killAfter(milliseconds: number): void {
    clearTimeout(this.#timer);
    // A longer delay overflows, and the timer would fire at once.
    const delay = Math.min(milliseconds, 2 ** 31 - 1);
    this.#timer = setTimeout(() => this.#finish({ type: "timeout" }, false), delay);
  }

  #finish(ending: Ending, reusable: boolean, isLarge = false): void {
    clearTimeout(this.#timer);
    const { keepsState, isPiece } = this.#current?.job ?? {};
    if (!reusable) this.#worker?.terminate();
    else if (this.#worker && !keepsState) this.#workers.give(this.#worker, isLarge);
    if (!reusable || !keepsState) this.#worker = undefined;
    else if (!isPiece) this.#killAfter(IDLE_MS);
    if (ending.type === "unavailable" && this.#current) {
      // The jobs that waited for the same download end with it, rather than each begin another.
      for (const task of this.#waiting.splice(0)) task.end(ending);
      this.#platform.onUnavailable?.(ending.message);
    }
    this.#current?.end(ending);
    this.#current = undefined;
    this.#next();
  }
}
