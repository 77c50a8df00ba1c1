// Decides the part of each function, from the jobs that call it, and the hints from that.
import type { Hints } from "#client/parts/hints.ts";
import { KIND } from "../wasm/binary.ts";
import type { Reference } from "../wasm/code.ts";
import type { Module } from "../wasm/module.ts";
import { cluster, type Group } from "./cluster.ts";
import type { Sample } from "./samples.ts";
import { MAX_PARTS } from "./split.ts";

/** The core has what this share of the jobs calls. */
const CORE_SHARE = 0.04;
/** A function that no job calls goes with one that might call it, if it is no larger. */
const SMALL_BYTES = 300;
/** How many parts are kept for the other functions that no job calls. */
const UNUSED_PARTS = 40;
/** A word brings the parts that this share of its jobs calls. */
const HINT_SHARE = 0.35;

export interface Plan {
  /** For each of the module's bodies. */
  partOf: Uint8Array;
  /** No job calls the parts from this one on. */
  firstUnused: number;
}

function tally<Key>(keys: Iterable<Key>): Map<Key, number> {
  const counts = new Map<Key, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

function groupByJobs(module: Module, references: Reference[][], samples: Sample[]): Group[] {
  const imported = module.imports.length;
  const sizeOf = (body: number): number => module.bodies[body]?.length ?? 0;
  const jobsOf = module.bodies.map((): number[] => []);
  samples.forEach(({ functions }, job) => {
    for (const body of functions) jobsOf[body]?.push(job);
  });
  for (const { kind, index } of module.exports)
    if (kind === KIND.function) jobsOf[index - imported] = [...samples.keys()];
  const uses = (body: number): number => jobsOf[body]?.length ?? 0;
  const callers = [...jobsOf.keys()].filter(uses).sort((a, b) => uses(b) - uses(a));
  for (const caller of callers)
    for (const { kind, index } of references[caller] ?? []) {
      const body = index - imported;
      if (kind !== "call" || body < 0 || uses(body) > 0 || sizeOf(body) > SMALL_BYTES) continue;
      jobsOf[body] = jobsOf[caller] ?? [];
      callers.push(body);
    }
  return [...Map.groupBy(jobsOf.keys(), (body) => jobsOf[body]?.join()).values()].map((bodies) => ({
    jobs: jobsOf[bodies[0] ?? 0] ?? [],
    bodies,
    bytes: bodies.reduce((sum, body) => sum + sizeOf(body), 0),
  }));
}

export function planParts(module: Module, references: Reference[][], samples: Sample[]): Plan {
  const groups = groupByJobs(module, references, samples);
  const partOf = new Uint8Array(module.bodies.length);
  const rare = groups.filter(
    ({ jobs }) => jobs.length > 0 && jobs.length < CORE_SHARE * samples.length,
  );
  const parts = cluster(rare, samples.length, MAX_PARTS - 1 - UNUSED_PARTS);
  parts.forEach((members, at) => {
    for (const body of members.flatMap(({ bodies }) => bodies)) partOf[body] = at + 1;
  });
  const firstUnused = parts.length + 1;
  // The linker keeps a library's functions together, so neighbours are alike.
  const { bodies = [], bytes = 0 } = groups.find(({ jobs }) => jobs.length === 0) ?? {};
  let done = 0;
  for (const body of bodies) {
    partOf[body] = firstUnused + Math.floor((done / bytes) * (MAX_PARTS - firstUnused));
    done += module.bodies[body]?.length ?? 0;
  }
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
