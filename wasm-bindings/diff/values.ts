// Decides which value became which. Each has at most one partner, so that an operand that was
// redirected cannot pass for one that was renamed.
import type { Match } from "./align.ts";
import { isDefinition, type Line, type Value } from "./listing.ts";

type Pair = [before: Value, after: Value];

/** The values that stand in the same place on matched lines. */
function forEachPair(
  matches: Match[],
  visit: (a: Value, b: Value, defines: boolean) => void,
): void {
  for (const [before, after] of matches) {
    before.values.forEach((value, slot) => {
      const defines = isDefinition(before, slot) && isDefinition(after, slot);
      visit(value, after.values[slot] as Value, defines);
    });
  }
}

function join(a: Value, b: Value): void {
  if (a.partner || b.partner) return;
  a.partner = b;
  b.partner = a;
}

function opName(line: Line): string | undefined {
  return line.shape[0] === "^" ? "^" : /[A-Za-z_][\w$.]*/.exec(line.shape)?.[0];
}

function isMoved([a, b]: Pair): boolean {
  return a.line !== undefined && a.line.shapeId === b.line?.shapeId && a.slot === b.slot;
}

/** The same op with other types or attributes. A constant or an alias is nothing but those. */
function isEdited([a, b]: Pair): boolean {
  if (!a.line || !b.line || a.kind !== b.kind || a.kind === "alias") return false;
  if (a.kind === "result" && a.line.values.length === 1) return false;
  const shifted = a.line.values.length !== b.line.values.length;
  return opName(a.line) === opName(b.line) && (shifted || a.slot === b.slot);
}

/** Why two values whose definitions were not matched may yet be one, the best reason first. */
const REASONS: ((pair: Pair) => boolean)[] = [
  (pair) => isMoved(pair) && pair[0].sources === pair[1].sources && pair[0].name === pair[1].name,
  (pair) => isMoved(pair) && pair[0].sources === pair[1].sources,
  isMoved,
  isEdited,
  // Replaced under its own name: the change shows at the definition, and not at every use.
  ([a, b]) => a.name === b.name && a.kind !== "alias",
];

export function hasSameValues([before, after]: Match): boolean {
  return before.values.every((value, slot) => value.partner === after.values[slot]);
}

/**
 * When two regions become one, as in loop coalescing, an argument of the new region takes over
 * the uses of two old ones. It is neither of them, so the uses of both have changed.
 */
function separateMergedArguments(matches: Match[]): void {
  const kept = new Set(matches.filter(hasSameValues).map(([, after]) => after));
  forEachPair(matches, (a, b) => {
    if (a.kind !== "argument" || b.kind !== "argument" || a.partner || !b.partner) return;
    if (kept.has(b.line as Line) || a.line === b.partner.line) return;
    b.partner.partner = undefined;
    b.partner = undefined;
  });
}

/** Sets the `partner` of the values on the matched lines. */
export function pairValues(matches: Match[]): void {
  forEachPair(matches, (a, b, defines) => {
    if (defines) join(a, b);
  });
  const candidates: Pair[] = [];
  forEachPair(matches, (a, b) => {
    if (!a.partner && !b.partner) candidates.push([a, b]);
  });
  for (const reason of REASONS) {
    for (const pair of candidates) if (!pair[0].partner && reason(pair)) join(...pair);
  }
  separateMergedArguments(matches);
}
