// A diff of printed IR in which renumbering and re-indenting are not changes.
export { type Diff, diffLines, type Hunk } from "./lines.ts";
export { pairLines } from "./pairs.ts";
export { type Renames, type Renaming, renamesAt } from "./renaming.ts";
export { diffWithinLine, type Range } from "./within-line.ts";
