// How often and for how long a thing is measured.
import { readFileSync } from "node:fs";

/** A measurement that takes longer is abandoned, and its time is Infinity. */
export const LIMIT_MS = 30_000;
/** Warming up changes little in a run this long, and repeating it would take too long. */
const SLOW_MS = 6000;
const MIN_RUNS = 3;
/** Quick runs are noisy, so they repeat until this much time has passed, or this often. */
const QUICK = { milliseconds: 600, runs: 15 };

export interface Plan {
  /** Tiny inputs and one run of each, to see that the benchmark itself works. */
  smoke: boolean;
  /** Even a slow run is repeated, as it is a warm one that counts. */
  insistsOnWarm?: boolean;
}

export interface Cost {
  milliseconds: number;
  /** Peak resident memory. NaN where it is not known. */
  bytes: number;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] as number;
}

/** The median of each figure that `once` reports, after a warm-up. */
export async function repeat<Key extends string>(
  plan: Plan,
  once: () => Promise<Record<Key, number>>,
): Promise<Record<Key, number>> {
  let started = performance.now();
  const first = await once();
  const isSlow = performance.now() - started > SLOW_MS;
  if (plan.smoke || (isSlow && !plan.insistsOnWarm)) return first;
  started = performance.now();
  const samples: Record<Key, number>[] = [];
  while (
    samples.length < MIN_RUNS ||
    (samples.length < QUICK.runs && performance.now() - started < QUICK.milliseconds)
  )
    samples.push(await once());
  const medians = { ...first };
  for (const key in medians) medians[key] = median(samples.map((sample) => sample[key]));
  return medians;
}

/** How long the work takes. Past the limit it is left to the caller to end it. */
export async function time(work: () => Promise<unknown>): Promise<number> {
  const { promise: over, resolve } = Promise.withResolvers<number>();
  const timer = setTimeout(resolve, LIMIT_MS, Infinity);
  const started = performance.now();
  try {
    return await Promise.race([work().then(() => performance.now() - started), over]);
  } finally {
    clearTimeout(timer);
  }
}

export function peakMemory(pid: number): number {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  return Number(/^VmHWM:\s*(\d+)/m.exec(status)?.[1]) * 1024;
}
