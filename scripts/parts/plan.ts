// Decides the part of each function, from the jobs that call it, and the hints from that.
import assert from "node:assert";
import type { Hints } from "#client/parts/hints.ts";
import { KIND } from "../wasm/binary.ts";
import type { Reference } from "../wasm/code.ts";
import type { Module } from "../wasm/module.ts";
import type { Sample } from "./samples.ts";
import { MAX_PARTS } from "./split.ts";

/** The core has what this share of the jobs calls. */
const CORE_SHARE = 0.04;
/** Smaller parts waste fewer bytes, and take more requests. */
const PART_BYTES = 170_000;
/** A word brings the parts that this share of its jobs calls. */
const HINT_SHARE = 0.55;
/** A word of fewer jobs says little about others. */
const FEWEST_JOBS = 3;

export interface Plan {
  /** For each of the module's bodies. */
  partOf: Uint8Array;
  /** No job calls the parts from this one on. */
  firstUnused: number;
}

const CORE = "(core)";

function tally<Key>(keys: Iterable<Key>): Map<Key, number> {
  const counts = new Map<Key, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** Gives the word that best tells some jobs from the others: most have it, and few others do. */
function wordChooser(samples: Sample[]): (jobs: number[]) => string {
  const totals = tally(samples.flatMap(({ words }) => words));
  const chosen = new Map<string, string>();
  const choose = (jobs: number[]): string => {
    let [best, highest] = ["", 0];
    for (const [word, count] of tally(jobs.flatMap((job) => samples[job]?.words ?? []))) {
      const total = totals.get(word) ?? 0;
      const score = (count / jobs.length) ** 2 * Math.sqrt(count / total);
      if (total >= FEWEST_JOBS && score > highest) [best, highest] = [word, score];
    }
    return best;
  };
  return (jobs) => {
    const key = jobs.join();
    if (!chosen.has(key)) chosen.set(key, choose(jobs));
    return chosen.get(key) as string;
  };
}

/**
 * The functions for each word, the most used first. One that no job calls goes with a function
 * that might call it, as the handling of an error does.
 */
function groupByWord(module: Module, references: Reference[][], samples: Sample[]) {
  const imported = module.imports.length;
  const jobsOf = module.bodies.map((): number[] => []);
  samples.forEach(({ functions }, job) => {
    for (const body of functions) jobsOf[body]?.push(job);
  });
  const uses = (body: number): number => jobsOf[body]?.length ?? 0;
  const choose = wordChooser(samples);
  const wordOf = new Map<number, string>();
  for (const { kind, index } of module.exports)
    if (kind === KIND.function) wordOf.set(index - imported, CORE);
  for (const body of [...jobsOf.keys()].filter(uses).sort((a, b) => uses(b) - uses(a)))
    if (!wordOf.has(body))
      wordOf.set(
        body,
        uses(body) >= CORE_SHARE * samples.length ? CORE : choose(jobsOf[body] ?? []),
      );
  for (const [body, word] of wordOf)
    for (const { kind, index } of references[body] ?? [])
      if (kind === "call" && index >= imported && !wordOf.has(index - imported))
        wordOf.set(index - imported, word);
  return {
    groups: Map.groupBy(wordOf.keys(), (body) => wordOf.get(body) as string),
    unused: [...jobsOf.keys()].filter((body) => !wordOf.has(body)),
  };
}

export function planParts(module: Module, references: Reference[][], samples: Sample[]): Plan {
  const { groups, unused } = groupByWord(module, references, samples);
  const sizeOf = (body: number): number => module.bodies[body]?.length ?? 0;
  const total = (bodies: number[]): number => bodies.reduce((sum, body) => sum + sizeOf(body), 0);
  const partOf = new Uint8Array(module.bodies.length);
  let count = 1;
  const cut = (bodies: number[], pieces: number): void => {
    const each = total(bodies) / Math.max(1, Math.round(pieces));
    let [piece, done] = [-1, 0];
    for (const body of bodies) {
      if (Math.floor(done / each) > piece) [piece, count] = [Math.floor(done / each), count + 1];
      partOf[body] = count - 1;
      done += sizeOf(body);
    }
  };
  groups.delete(CORE);
  const isLarge = (bodies: number[]): boolean => total(bodies) >= PART_BYTES / 4;
  for (const bodies of groups.values().filter(isLarge)) cut(bodies, total(bodies) / PART_BYTES);
  // The linker keeps a library's functions together, so neighbours are alike.
  const middle = (bodies: number[]): number => bodies[bodies.length >> 1] ?? 0;
  const small = [...groups.values()].filter((bodies) => !isLarge(bodies));
  const others = small.sort((a, b) => middle(a) - middle(b)).flat();
  cut(others, (2 * total(others)) / PART_BYTES);
  const firstUnused = count;
  assert(
    firstUnused < MAX_PARTS - 40,
    `${firstUnused} parts leave too few for the other functions`,
  );
  cut(unused, MAX_PARTS - firstUnused);
  return { partOf, firstUnused };
}

export function hintsOf({ partOf }: Plan, samples: Sample[]): Hints {
  const jobs = samples.flatMap(({ words, functions }) => {
    const parts = [...new Set(Array.from(functions, (body) => partOf[body] ?? 0))];
    return words.map((word) => ({ word, parts }));
  });
  const hints: Hints = {};
  for (const [word, own] of Map.groupBy(jobs, (job) => job.word)) {
    const likely = [...tally(own.flatMap(({ parts }) => parts))]
      .filter(([part, count]) => part !== 0 && count / (own.length + 1) >= HINT_SHARE)
      .map(([part]) => part);
    if (likely.length > 0) hints[word] = likely.sort((a, b) => a - b);
  }
  return hints;
}
