// Decides which line became which. Only lines of one shape are matched.
import { append, type Line } from "./listing.ts";
import { isAffordable, longestIncreasing, matchByScore } from "./sequences.ts";
import { type Signature, sign } from "./signatures.ts";

export type Match = [before: Line, after: Line];

/** Comparisons for a whole text, and at least for each line. Small texts are matched exactly. */
const TOTAL_EFFORT = 1_000_000;
const MIN_EFFORT = 32;
/** Each search for anchors is linear, so a bound on their nesting keeps the whole linear. */
const MAX_ANCHOR_ROUNDS = 6;
const STRONGEST_FIRST = ["whole", "sources", "users", "nearby", "shape"] as const;

function score(a: Signature, b: Signature): number {
  if (a.shape !== b.shape) return 0;
  return (
    4 +
    (a.sources === b.sources ? 6 : 0) +
    (a.users === b.users ? 4 : 0) +
    (a.nearby === b.nearby ? 3 : 0) +
    (a.line.indent === b.line.indent ? 1 : 0)
  );
}

/**
 * Pairs of indices, in order, of lines whose signature occurs equally often on both sides. All
 * strengths compete at once, or one hoisted constant could outweigh the many lines it jumped over.
 */
function findAnchors(a: Signature[], b: Signature[]): [number, number][] {
  const partners = new Int32Array(a.length).fill(-1);
  const taken = new Uint8Array(b.length);
  for (const key of STRONGEST_FIRST) {
    const inA = new Map<number, number[]>();
    const inB = new Map<number, number[]>();
    for (const [i, line] of a.entries()) if (partners[i] === -1) append(inA, line[key], i);
    for (const [j, line] of b.entries()) if (!taken[j]) append(inB, line[key], j);
    for (const [hash, indices] of inA) {
      const others = inB.get(hash);
      if (others?.length !== indices.length) continue;
      indices.forEach((i, nth) => {
        const j = others[nth] as number;
        if (a[i]?.shape !== b[j]?.shape) return;
        partners[i] = j;
        taken[j] = 1;
      });
    }
  }
  return longestIncreasing(partners).map((i) => [i, partners[i] as number]);
}

function withShapesOf(others: Signature[], lines: Signature[]): Signature[] {
  const shapes = new Set(others.map((line) => line.shape));
  return lines.filter((line) => shapes.has(line.shape));
}

export function align(before: Line[], after: Line[]): Match[] {
  const effort = Math.max(MIN_EFFORT, TOTAL_EFFORT / (before.length + after.length));
  const matches: [Signature, Signature][] = [];

  function alignStretch(allA: Signature[], allB: Signature[], round: number): void {
    if (allA.length === 0 || allB.length === 0) return;
    // After a lowering, this leaves little to do.
    const [a, b] = [withShapesOf(allB, allA), withShapesOf(allA, allB)];
    const searches = round < MAX_ANCHOR_ROUNDS && !isAffordable(a, b, effort);
    const anchors = searches ? findAnchors(a, b) : [];
    if (anchors.length === 0) {
      matchByScore(a, b, score, effort, matches);
      return;
    }
    let [fromA, fromB] = [0, 0];
    for (const [i, j] of anchors) {
      alignStretch(a.slice(fromA, i), b.slice(fromB, j), round + 1);
      matches.push([a[i] as Signature, b[j] as Signature]);
      [fromA, fromB] = [i + 1, j + 1];
    }
    alignStretch(a.slice(fromA), b.slice(fromB), round + 1);
  }

  alignStretch(sign(before), sign(after), 0);
  return matches.map(([a, b]) => [a.line, b.line]);
}
