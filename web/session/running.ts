// Runs the document as it is edited, and hands each run over to the screen.
import { type Run, Survey, type Timeline } from "#client";
import { debounce, whileBusy } from "../base/activity.ts";
import { type Context, canPin, documentRun } from "./state.ts";

/** A run this quick starts at every key, as it is over before the next. */
const INSTANT_RUN_MS = 80;
/** Slower ones wait for a pause in typing, longer the slower, as stopping one costs a new worker. */
const TYPING_PAUSE_MS = { least: 150, most: 600 };
/** A new run stays off screen this long, so that a quick one replaces the old without a flash. */
const HANDOVER_MS = 300;
const SURVEY_DELAY_MS = 30;
const REDRAW_DELAY_MS = { least: 16, most: 500 };

/** Returns what to call when a timeline, which is updated in place, has changed. */
export function redrawer({ get, set }: Context, which: "run" | "log", of: Timeline): () => void {
  const publish = (): void => {
    const screen = get()[which];
    if (screen?.current?.run === of)
      set({ [which]: { ...screen, current: { ...screen.current } } });
  };
  let isDue = false;
  // Redrawing goes over every step, so a long timeline is redrawn less often.
  const { least, most } = REDRAW_DELAY_MS;
  const soon = debounce(
    () => {
      isDue = false;
      publish();
    },
    () => Math.min(Math.max(least, of.steps.length / 20), most),
  );
  return () => {
    if (!isDue) soon.schedule();
    isDue = true;
  };
}

/** `onSurveyed` is called when all is known of the newest run. */
export function createRunning(context: Context, onSurveyed: () => void) {
  const { engine, get, set } = context;
  let isStarted = false;
  let newest: Run | undefined;
  let lastRunMs = 0;
  /** The latest run that an edit can resume from. One with half-typed flags is none. */
  let resumable: Run | undefined;

  function release(...runs: (Timeline | null | undefined)[]): void {
    const { run: screen, pinned } = get();
    for (const run of runs) if (run !== screen.current?.run && run !== pinned) run?.dispose();
  }

  function show(run: Run, survey: Survey): void {
    const screen = get().run;
    const replaced = screen.current?.run;
    // What a document was opened with is meant for its first run that gets to MLIR.
    const hasRun = replaced && replaced.outcome !== "unavailable";
    const ended = hasRun && replaced !== run && { comparison: null };
    set({ run: { ...screen, ...ended, current: { run, survey } } });
    release(replaced);
  }

  async function execute(): Promise<void> {
    if (!isStarted) return;
    const { work, run: screen } = get();
    const worthKeeping = screen.current && screen.current.run.outcome !== "running";
    newest?.stop();
    release(newest);
    const started = performance.now();
    resumable = [newest, resumable].find((run) => run?.canResume(work.document));
    // Running the same document again is a wish to see it run.
    const isEdit = work.document !== newest?.document;
    const run = engine.run(work.document, undefined, isEdit ? resumable : undefined);
    newest = run;
    const survey = new Survey();
    const redraw = redrawer(context, "run", run);
    run.subscribe(redraw);
    const handOver = (): void => {
      if (run === newest) show(run, survey);
    };
    if (!worthKeeping) handOver();
    const handover = setTimeout(handOver, HANDOVER_MS);
    await run.finished;
    // One that failed or was stopped says little about how long the next will take.
    const took = performance.now() - started;
    lastRunMs = run.outcome === "ok" ? took : Math.max(took, lastRunMs);
    clearTimeout(handover);
    handOver();
    // The diff goes first: there may be only two cores.
    await new Promise((resolve) => setTimeout(resolve, SURVEY_DELAY_MS));
    if (run === newest) await survey.take(run, redraw);
    if (run === newest) onSurveyed();
  }

  function typingPause(): number {
    const { least, most } = TYPING_PAUSE_MS;
    return lastRunMs < INSTANT_RUN_MS ? 0 : Math.min(Math.max(least, lastRunMs / 4), most);
  }

  const rerun = debounce(() => void whileBusy(execute()), typingPause);

  function runNow(): void {
    rerun.schedule();
    rerun.flush();
  }

  function setPinned(pinned: Run | null): void {
    const { pinned: old, run: screen } = get();
    const comparison = screen.comparison?.kind === "pinned" ? null : screen.comparison;
    set({ pinned, run: { ...screen, comparison } });
    release(old);
  }

  return {
    runSoon: rerun.schedule,
    release,
    isStarted: (): boolean => isStarted,
    transitions: {
      /** Nothing runs before this, so that a link can replace the document first. */
      start(): void {
        isStarted = true;
        runNow();
      },
      runNow,
      /** Stops reading the log on screen, or else the run. */
      stop(): void {
        (get().log?.current?.run ?? newest)?.stop();
      },
      pin(): void {
        if (canPin(get())) setPinned(documentRun(get())?.run ?? null);
      },
      unpin: (): void => setPinned(null),
    },
  };
}

export type Running = ReturnType<typeof createRunning>;
