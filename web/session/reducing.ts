// Reduces the document in the background, and opens the result as another.
import {
  type Failure,
  failuresOf,
  linesOf,
  type ReduceOptions,
  type ReduceProgress,
  type Run,
  reduce,
} from "#client";
import { whileBusy } from "../base/activity.ts";
import { errorText, formatCount, plural } from "../base/format.ts";
import type { Documents } from "./documents.ts";
import { type Context, checkOf, documentRun, type State } from "./state.ts";

/** What the run on screen has that can be reduced, the gravest first. */
export function failuresOnScreen(state: State): Failure[] {
  const current = documentRun(state);
  return current ? failuresOf(current.run, current.survey, checkOf(state, current.run)) : [];
}

export function createReducing({ engine, get, set, subscribe }: Context, documents: Documents) {
  let stopping = new AbortController();

  function cancel(): void {
    stopping.abort();
    stopping = new AbortController();
    set({ reduction: null });
  }

  async function start(run: Run, goal: Pick<ReduceOptions, "failure" | "keep">): Promise<void> {
    cancel();
    const own = stopping;
    const lines = linesOf(run.document);
    const onProgress = (progress: ReduceProgress | null): void => {
      if (own === stopping) set({ reduction: { phase: "running", progress } });
    };
    onProgress(null);
    // Its result must not open over a link that the user has followed meanwhile.
    const unsubscribe = subscribe((now, before) => now.work.id !== before.work.id && cancel());
    const options = { ...goal, check: checkOf(get(), run), signal: own.signal, onProgress };
    try {
      const { document } = await reduce(engine, run, options).finally(unsubscribe);
      if (own !== stopping) return;
      set({ reduction: null });
      const left = linesOf({ ...document, payload: document.payload.replace(/^\/\/.*/gm, "") });
      const label = `Reduced ${formatCount(lines)} to ${plural(left, "line")}, as a new document`;
      documents.transitions.open({ document, step: null, name: "reduced.mlir" }, label);
    } catch (error) {
      if (own !== stopping) return;
      set({ reduction: own.signal.aborted ? null : { phase: "failed", reason: errorText(error) } });
    }
  }

  function begin(goal: Pick<ReduceOptions, "failure" | "keep">): void {
    const run = documentRun(get())?.run;
    if (run) void whileBusy(start(run, goal));
  }

  return {
    /** Keeps the failure with that cause or, without one, the gravest. */
    reduce(cause?: Failure["cause"]): void {
      const failure = failuresOnScreen(get()).find(
        (found) => found.cause === (cause ?? found.cause),
      );
      if (failure) begin({ failure });
    },
    askWhatToKeep: (): void => set({ reduction: { phase: "asking" } }),
    reduceKeeping: (keep: string): void => begin({ keep }),
    /** Opens the best result so far. */
    stopReducing: (): void => stopping.abort(),
    cancelReducing: cancel,
  };
}
