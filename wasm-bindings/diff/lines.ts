import { align } from "./align.ts";
import { readListing } from "./listing.ts";
import { describeRenaming, type Renaming } from "./renaming.ts";
import { slideGaps } from "./slide.ts";
import { numbering } from "./tokens.ts";
import { hasSameValues, pairValues } from "./values.ts";

/** A changed stretch. Lines are those of `text.split("\n")`, from 0, and ends are exclusive. */
export interface Hunk {
  beforeStart: number;
  beforeEnd: number;
  afterStart: number;
  afterEnd: number;
}

/** It can be structured-cloned. */
export interface Diff {
  /** The lines between them differ at most in indentation and in the spelling of names. */
  hunks: Hunk[];
  added: number;
  removed: number;
  renaming: Renaming;
}

export function diffLines(beforeText: string, afterText: string): Diff {
  const numberShape = numbering();
  const before = readListing(beforeText, numberShape);
  const after = readListing(afterText, numberShape);
  const matches = align(before, after);
  slideGaps(matches, before, after);
  pairValues(matches);
  const unchanged = matches.filter(hasSameValues);

  const hunks: Hunk[] = [];
  let [beforeStart, afterStart] = [0, 0];
  const endHunk = (beforeEnd: number, afterEnd: number): void => {
    if (beforeStart < beforeEnd || afterStart < afterEnd)
      hunks.push({ beforeStart, beforeEnd, afterStart, afterEnd });
    [beforeStart, afterStart] = [beforeEnd + 1, afterEnd + 1];
  };
  for (const [a, b] of unchanged) endHunk(a.index, b.index);
  endHunk(before.length, after.length);
  return {
    hunks,
    added: after.length - unchanged.length,
    removed: before.length - unchanged.length,
    renaming: describeRenaming(before, after),
  };
}
