import type { Ending, FromWorker, Job, JobEvent, Platform, WorkerPort } from "./messages.ts";

export interface JobOptions {
  timeoutSeconds: number;
  signal?: AbortSignal | undefined;
  /** Goes ahead of the jobs that are waiting. */
  urgent?: boolean;
}

interface Task extends JobOptions {
  job: Job;
  onEvent(event: JobEvent): void;
  end(ending: Ending): void;
}

/** A stopped job may run on this long, as that is usually quicker than a new worker. */
const GRACE_MS = 120;

/** Runs jobs one at a time in a worker, which it replaces after a crash, a timeout or a stop. */
export class Lane {
  readonly #platform: Platform;
  readonly #module: Promise<WebAssembly.Module>;
  #worker: WorkerPort | undefined;
  #waiting: Task[] = [];
  #current: Task | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(platform: Platform, module: Promise<WebAssembly.Module>) {
    this.#platform = platform;
    this.#module = module;
  }

  /** Always resolves, and calls `onEvent` no more once it has. */
  submit(job: Job, onEvent: (event: JobEvent) => void, options: JobOptions): Promise<Ending> {
    const { signal } = options;
    if (signal?.aborted) return Promise.resolve({ type: "stopped" });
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
      void this.#next();
    });
  }

  /** Starts the worker ahead of its first job. */
  async warm(): Promise<WorkerPort> {
    const module = await this.#module;
    if (!this.#worker) {
      const worker = this.#platform.spawn((message) => {
        if (worker === this.#worker) this.#receive(message);
      });
      worker.post({ type: "start", module });
      this.#worker = worker;
    }
    return this.#worker;
  }

  dispose(): void {
    for (const task of this.#waiting.splice(0)) task.end({ type: "stopped" });
    this.#finish({ type: "stopped" }, false);
  }

  async #next(): Promise<void> {
    if (this.#current) return;
    const task = this.#waiting.shift();
    if (!task) return;
    this.#current = task;
    try {
      await this.#module;
      if (this.#current !== task) return;
      (await this.warm()).post({ type: "job", job: task.job });
    } catch (error) {
      this.#finish({ type: "crash", message: `The engine did not load: ${error}` }, false);
    }
  }

  #receive(message: FromWorker): void {
    const task = this.#current;
    if (message.type === "ended") this.#finish(message.ending, message.reusable);
    else if (message.type !== "started") task?.onEvent(message);
    else if (task && !task.signal?.aborted) this.#killAfter(task.timeoutSeconds * 1000);
  }

  #stop(task: Task): void {
    task.end({ type: "stopped" });
    if (task === this.#current) this.#killAfter(GRACE_MS);
    else this.#waiting = this.#waiting.filter((other) => other !== task);
  }

  #killAfter(milliseconds: number): void {
    clearTimeout(this.#timer);
    // A longer delay overflows, and the timer would fire at once.
    const delay = Math.min(milliseconds, 2 ** 31 - 1);
    this.#timer = setTimeout(() => this.#finish({ type: "timeout" }, false), delay);
  }

  #finish(ending: Ending, reusable: boolean): void {
    clearTimeout(this.#timer);
    if (!reusable) {
      this.#worker?.terminate();
      this.#worker = undefined;
    }
    this.#current?.end(ending);
    this.#current = undefined;
    void this.#next();
  }
}
