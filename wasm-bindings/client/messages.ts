// What passes between a worker and its supervisor.
import type { Command, CoreEvent, Request } from "./protocol.ts";

export interface FileBytes {
  name: string;
  data: string | Uint8Array;
}

export interface Job<C extends Command = Command> {
  /** For the core, as JSON. */
  request: Request<C>;
  /** The only files that the core can reach. */
  files: FileBytes[];
  /** One more of them. It may be large, so a worker reads only what the core asks for. */
  blob?: { name: string; data: Blob } | undefined;
  stdin?: Uint8Array | undefined;
  /** Continues from the memory that the previous job left, if that job did so too. */
  keepsState?: boolean;
  /** One of several that keep state and need it, so their worker must last and none can be repeated. */
  isPiece?: boolean;
  /** The names of the files to send back at the end, if they exist then. "a/" is all in a. */
  outputs?: string[];
}

export type Inputs = Pick<Job, "files" | "blob">;

export type ToWorker = { type: "start"; module: WebAssembly.Module } | { type: "job"; job: Job };

export type JobEvent<C extends Command = Command> =
  | Exclude<CoreEvent<C>, { type: "done" }>
  | { type: "write"; stream: "stdout" | "stderr"; bytes: Uint8Array }
  | { type: "file"; name: string; bytes: Uint8Array };

export type Ending =
  | { type: "done" }
  | { type: "exit"; status: number }
  | { type: "crash"; message: string }
  /** Out of memory, or of stack. */
  | { type: "exhausted"; message: string }
  /** MLIR could not be loaded or reached, which says nothing about the job. */
  | { type: "unavailable"; message: string }
  | { type: "timeout" }
  | { type: "stopped" };

export function notLoaded(cause: unknown): Ending {
  const reason = cause instanceof Error ? cause.message : cause;
  return { type: "unavailable", message: `MLIR could not be loaded. ${reason}` };
}

export type FromWorker =
  | { type: "started" }
  /** It waits for a download, and will start again. That time does not count towards its limit. */
  | { type: "paused" }
  | JobEvent
  /** `isLarge` says that its memory has grown, which only its end gives back. */
  | { type: "ended"; ending: Ending; reusable: boolean; isLarge?: boolean };

/** A worker: a thread of the browser or of Node, or a native process. */
export interface WorkerPort {
  post(message: ToWorker): void;
  terminate(): void;
}

/** What a worker is started with. A native process needs nothing. */
export type Compiled = WebAssembly.Module | null;

export interface Platform {
  /** How long a job may take, unless it says otherwise. The default is that of WebAssembly. */
  timeoutSeconds?: number;
  /** Whether its workers take a job's `blob`. If not, they get that among the files. */
  readsBlobs?: boolean;
  compile(): Promise<Compiled>;
  /** Hears of a job before `compile` has ended, and may fetch what else that will need. */
  foresee?(job: Job): void;
  spawn(onMessage: (message: FromWorker) => void): WorkerPort;
  /** Receives the message of each job that ends as unavailable. */
  onUnavailable?: ((message: string) => void) | undefined;
  /** Ends any download, and any worker that was started ahead of `spawn`. */
  dispose?(): void;
}
