import { useMemo, useReducer } from "react";
import { type Printing, Run, showsChange, type Timeline, type TimelineStep } from "#client";
import { useQuery } from "../../base/ui/useQuery.ts";
import type { Tally } from "../../session/ir/alignment.ts";
import { useSession } from "../common/session.ts";

export type LineCounts = (step: TimelineStep) => Tally | null | undefined;

/** Counts are shown each time that this many characters have been compared. */
const SHOWN_AFTER_CHARACTERS = 2 ** 20;
/** The run and the diff on screen go first, as there may be only two cores. */
const WAIT_MS = { forRun: 1000, forDiff: 30 };

/** Steps between the same two versions of the IR have the same diff. */
const keyOf = (step: TimelineStep): string => `${step.before}-${step.after}`;

const pause = (milliseconds: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, milliseconds));

interface Counting {
  /** Null where the IR could not be printed. */
  known: Map<string, Tally | null>;
  /** The steps in view that have no count yet, one for each diff. */
  wanted: number[];
  /** Names the batch that was asked for last. */
  batch: string;
  isBusy: boolean;
  /** How many batches have ended well. The view may have left a batch's steps and come back. */
  ended: number;
}

/**
 * Counts added and removed lines for the steps in view, a batch at a time. More steps coming into
 * view do not stop a batch, as that would cost its work and its worker.
 */
export function useLineCounts(
  run: Timeline,
  printing: Printing,
  inView: TimelineStep[],
): LineCounts {
  const { differ } = useSession();
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const { replays, counting } = useMemo(() => {
    const replays = run instanceof Run ? run.replaysAs(printing) : run.replays;
    const counting: Counting = { known: new Map(), wanted: [], batch: "", isBusy: false, ended: 0 };
    return { replays, counting };
  }, [run, printing]);
  const { known } = counting;
  const hasDiff = (step: TimelineStep): boolean => showsChange(step, printing.locations);
  const missing = inView.filter((step) => hasDiff(step) && !known.has(keyOf(step)));
  const ids = new Map(missing.map((step) => [keyOf(step), step.id])).values();
  counting.wanted = [...ids].sort((a, b) => a - b);
  if (!counting.isBusy) counting.batch = `${counting.ended} ${counting.wanted}`;

  async function count(signal: AbortSignal): Promise<void> {
    await Promise.race([run.finished, pause(WAIT_MS.forRun)]);
    await pause(WAIT_MS.forDiff);
    const steps = counting.wanted;
    let compared = 0;
    for await (const excerpt of replays.excerpts(steps, signal)) {
      const key = keyOf(run.steps[excerpt.step] as TimelineStep);
      if ("error" in excerpt) known.set(key, null);
      else {
        known.set(key, await differ.tally(excerpt.before, excerpt.after, signal));
        compared += excerpt.before.length + excerpt.after.length;
      }
      if (!counting.wanted.some((id) => id > excerpt.step && steps.includes(id))) break;
      if (compared < SHOWN_AFTER_CHARACTERS) continue;
      compared = 0;
      redraw();
    }
  }

  useQuery(
    ["line counts", known, counting.batch],
    async (signal) => {
      if (counting.wanted.length === 0) return;
      counting.isBusy = true;
      await count(signal).finally(() => {
        counting.isBusy = false;
      });
      counting.ended++;
    },
    { uncached: true },
  );
  return (step) => (hasDiff(step) ? known.get(keyOf(step)) : null);
}
