import { diffArrays } from "diff";
import { type Renames, UNPAIRED_DEFINITION, UNPAIRED_USE } from "./renaming.ts";
import { shapeOf, type Token, tokenize } from "./tokens.ts";

/** In UTF-16 units from the start of the line. The end is exclusive. */
export type Range = [from: number, to: number];

/** With more edits than this, all between the first and the last difference is marked. */
const MAX_EDITS = 200;

interface Keyed extends Token {
  /** Equal for tokens that mean the same. */
  key: string;
  number: number | undefined;
}

function readTokens(line: string, numbers: Int32Array | undefined): Keyed[] {
  let names = 0;
  return tokenize(line).map((token) => {
    const number = token.isName ? numbers?.[names++] : undefined;
    // A new value's name is as good as any other. A use of one can only be told by its spelling.
    const key = number === undefined || number === UNPAIRED_USE ? token.text : `\n${number}`;
    return { ...token, key, number };
  });
}

/** Lines of one shape differ only in their names, so these are compared place by place. */
function changedNames(a: Keyed[], b: Keyed[]): [number[], number[]] {
  const changed = a.flatMap((token, index) => {
    const other = b[index];
    if (token.number === UNPAIRED_DEFINITION || other?.number === UNPAIRED_DEFINITION) return [];
    return token.key !== other?.key || token.number === UNPAIRED_USE ? [index] : [];
  });
  return [changed, changed];
}

function changedTokens(a: Keyed[], b: Keyed[]): [number[], number[]] {
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head]?.key === b[head]?.key) head++;
  while (head + tail < shorter && a.at(-1 - tail)?.key === b.at(-1 - tail)?.key) tail++;
  const middle = (tokens: Keyed[]): string[] =>
    tokens.slice(head, tokens.length - tail).map((token) => token.key);
  const changes = diffArrays(middle(a), middle(b), { maxEditLength: MAX_EDITS }) ?? [
    { added: false, removed: true, count: a.length - head - tail },
    { added: true, removed: false, count: b.length - head - tail },
  ];
  const changed: [number[], number[]] = [[], []];
  let [i, j] = [head, head];
  for (const { added, removed, count } of changes) {
    for (let n = 0; n < count; n++) {
      if (removed) changed[0].push(i);
      if (added) changed[1].push(j);
      if (!added) i++;
      if (!removed) j++;
    }
  }
  return changed;
}

/** Neighbouring tokens make one range, with the space between them. */
function toRanges(tokens: Token[], changed: number[]): Range[] {
  const ranges: Range[] = [];
  changed.forEach((index, nth) => {
    const { from, text } = tokens[index] as Token;
    const last = ranges.at(-1);
    if (last && changed[nth - 1] === index - 1) last[1] = from + text.length;
    else ranges.push([from, from + text.length]);
  });
  return ranges;
}

/** What differs between two lines. Without `renames`, from `renamesAt`, names go by spelling. */
export function diffWithinLine(
  before: string,
  after: string,
  renames?: Renames,
): { before: Range[]; after: Range[] } {
  const a = readTokens(before, renames?.before);
  const b = readTokens(after, renames?.after);
  const sameShape = a.length === b.length && shapeOf(before) === shapeOf(after);
  const [inA, inB] = sameShape ? changedNames(a, b) : changedTokens(a, b);
  return { before: toRanges(a, inA), after: toRanges(b, inB) };
}
