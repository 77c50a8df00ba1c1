import type { JobOptions, Lane } from "./lane.ts";
import type { Ending, Job } from "./messages.ts";
import type { Answer, Command } from "./protocol.ts";

/** A question that the engine did not answer. That never affects the run it was about. */
export class EngineError extends Error {
  /** True when the caller's own signal, or the end of the run's use, cut it short. */
  readonly stopped: boolean;
  /** True when MLIR could not be loaded or reached. Asking again tries that again. */
  readonly unavailable: boolean;

  constructor(message: string, stopped = false, unavailable = false) {
    super(message);
    this.stopped = stopped;
    this.unavailable = unavailable;
  }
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
export async function askEach<C extends Command>(
  lane: Lane,
  job: Job<C>,
  options: JobOptions,
  onItem: (item: Answer<C>, bytes?: Uint8Array) => void,
): Promise<void> {
  let failure: string | undefined;
  const ending = await lane.submit(
    job,
    (event) => {
      if (event.type === "item") onItem(event.item, event.bytes);
      else if (event.type === "failed") failure = event.message;
    },
    options,
  );
  if (ending.type !== "done") {
    const message = describeEnding(ending, options.timeoutSeconds ?? lane.timeoutSeconds);
    throw new EngineError(message, ending.type === "stopped", ending.type === "unavailable");
  }
  if (failure !== undefined) throw new EngineError(failure);
}

export async function askAll<C extends Command>(
  lane: Lane,
  job: Job<C>,
  options: JobOptions = {},
): Promise<Answer<C>[]> {
  const items: Answer<C>[] = [];
  await askEach(lane, job, options, (item) => items.push(item));
  return items;
}

export async function askOne<C extends Command>(
  lane: Lane,
  job: Job<C>,
  options: JobOptions = {},
): Promise<Answer<C>> {
  const [item] = await askAll(lane, job, options);
  if (item === undefined) throw new EngineError("The run does not reach that point");
  return item;
}
