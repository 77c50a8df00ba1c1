import { type FromWorker, type Job, notLoaded, type WorkerPort } from "../messages.ts";
import type { FromPartsWorker, Part, ToPartsWorker } from "./messages.ts";

/** What a port needs of a `PartLibrary`. */
export interface Parts {
  urls: string[];
  compiled: Map<number, WebAssembly.Module>;
  expect(job: Job): Promise<void>;
  require(number: number): Promise<void>;
}

export type SpawnPartsWorker = (onMessage: (message: FromPartsWorker) => void) => {
  post(message: ToPartsWorker): void;
  terminate(): void;
};

const isUnavailable = (message: FromWorker): boolean =>
  message.type === "ended" && message.ending.type === "unavailable";

/**
 * A worker on the engine's parts, which to its lane is like any other. If the worker cannot fetch
 * a part by itself, that is downloaded here, and the job runs again.
 */
export function portOnParts(
  parts: Parts,
  spawn: SpawnPartsWorker,
  onMessage: (message: FromWorker) => void,
): WorkerPort {
  const known = new Set<number>();
  let job: Job | undefined;
  let lacking: number | undefined;
  /** How many of the job's events have been passed on, and how many this attempt has sent. */
  let [delivered, received] = [0, 0];

  function attempt(): void {
    if (!job) return;
    const news: Part[] = [...parts.compiled].filter(([number]) => !known.has(number));
    for (const [number] of news) known.add(number);
    if (news.length > 0) worker.post({ type: "parts", parts: news });
    [lacking, received] = [undefined, 0];
    worker.post({ type: "job", job });
  }

  function giveUp(error: unknown): void {
    if (job) onMessage({ type: "ended", ending: notLoaded(error), reusable: false });
  }

  function receive(message: FromPartsWorker): void {
    if (message.type === "compiled") {
      known.add(message.part[0]);
      if (!parts.compiled.has(message.part[0])) parts.compiled.set(...message.part);
    } else if (message.type === "lacks") lacking = message.number;
    else if (lacking !== undefined && isUnavailable(message) && !job?.isPiece) {
      onMessage({ type: "paused" });
      parts.require(lacking).then(attempt).catch(giveUp);
    } else if (message.type === "ended" || message.type === "started") onMessage(message);
    // A job sends the same events again, as far as it had come. Its files were not yet whole.
    else if (lacking === undefined && ++received > delivered) {
      delivered++;
      onMessage(message);
    }
  }

  const worker = spawn(receive);
  worker.post({ type: "urls", urls: parts.urls });
  return {
    post(message) {
      if (message.type !== "job") return worker.post(message);
      [job, delivered] = [message.job, 0];
      parts.expect(job).then(attempt).catch(giveUp);
    },
    terminate() {
      job = undefined;
      worker.terminate();
    },
  };
}
