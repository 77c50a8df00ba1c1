// What a page and its workers say to each other about parts, besides their jobs.
import type { FromWorker, ToWorker } from "../messages.ts";

export type Part = [number: number, module: WebAssembly.Module];

export type ToPartsWorker =
  | ToWorker
  | { type: "urls"; urls: string[] }
  /** Those that have been compiled since the worker last heard. */
  | { type: "parts"; parts: Part[] };

export type FromPartsWorker =
  | FromWorker
  | { type: "compiled"; part: Part }
  /** It could not fetch this one, so its job is about to end as unavailable. */
  | { type: "lacks"; number: number };
