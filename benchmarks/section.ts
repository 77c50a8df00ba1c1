import type { Browser } from "@playwright/test";
import type { Document } from "#client";
import type { Plan } from "./measure.ts";

export interface Named {
  name: string;
  document: Document;
}

export interface Context {
  plan: Plan;
  browser: Browser;
  model: Named;
  /** A small document with a schedule, such as people share. */
  kernel: Named;
  /** A large document on which native mlir-opt crashes. */
  crashing: Named;
  /** Further programs for Check: the arguments of `mlir-explorer check` for each. */
  checked: string[];
}

/** Measures, and prints its tables. It rejects if anything that it measures fails. */
export type Section = (context: Context) => Promise<void>;
