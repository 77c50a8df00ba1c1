import type { Document } from "./document.ts";
import type { JobOptions, Lane } from "./lane.ts";
import type { Ending, Job } from "./messages.ts";

/** A question that the engine did not answer. That never affects the run it was about. */
export class EngineError extends Error {
  /** True when the caller's own signal, or the end of the run's use, cut it short. */
  readonly stopped: boolean;

  constructor(message: string, stopped = false) {
    super(message);
    this.stopped = stopped;
  }
}

export function documentJob(command: string, document: Document, fields: object = {}): Job {
  const files = document.files.map(({ name, text }) => ({ name, data: text }));
  return { request: { command, document, ...fields }, files };
}

/** Says why a job did not end by itself. */
export function describeEnding(
  ending: Exclude<Ending, { type: "done" }>,
  timeoutSeconds: number,
): string {
  switch (ending.type) {
    case "timeout":
      return `Still running after ${timeoutSeconds} s, so it was stopped`;
    case "stopped":
      return "Stopped";
    case "exit":
      return `MLIR exited with status ${ending.status}`;
    default:
      return ending.message;
  }
}

/** Passes on each item of the answer as it comes, and rejects if the answer is incomplete. */
export async function askEach<Item>(
  lane: Lane,
  job: Job,
  options: JobOptions,
  onItem: (item: Item) => void,
): Promise<void> {
  let failure: string | undefined;
  const ending = await lane.submit(
    job,
    (event) => {
      if (event.type === "item") onItem(event.item as Item);
      else if (event.type === "failed") failure = event.message;
    },
    options,
  );
  if (ending.type !== "done") {
    const message = describeEnding(ending, options.timeoutSeconds);
    throw new EngineError(message, ending.type === "stopped");
  }
  if (failure !== undefined) throw new EngineError(failure);
}

export async function askAll<Item>(lane: Lane, job: Job, options: JobOptions): Promise<Item[]> {
  const items: Item[] = [];
  await askEach<Item>(lane, job, options, (item) => items.push(item));
  return items;
}

export async function askOne<Item>(lane: Lane, job: Job, options: JobOptions): Promise<Item> {
  const [item] = await askAll<Item>(lane, job, options);
  if (item === undefined) throw new EngineError("The run does not reach that point");
  return item;
}
