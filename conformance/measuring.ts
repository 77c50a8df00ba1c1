// What scripts/verdicts and scripts/mutations share.
import { readFileSync } from "node:fs";
import type { Engine } from "#client";
import { createNodeEngine } from "#client/node.ts";

/** Hands the items to so many engines, each of which takes one at a time. */
export async function withEngines<T>(
  count: number,
  items: IterableIterator<T>,
  work: (engine: Engine, item: T) => Promise<void>,
): Promise<void> {
  const serve = async (): Promise<void> => {
    using engine = createNodeEngine();
    for (const item of items) await work(engine, item);
  };
  await Promise.all(Array.from({ length: count }, serve));
}

/** The fields of each row of a file of tab-separated values. A comment begins with "#". */
export function readTable(path: string): string[][] {
  const rows = readFileSync(path, "utf8").split("\n");
  return rows.filter((row) => /^[^#]/.test(row)).map((row) => row.split("\t"));
}

/** How often each label occurs, the most frequent first. */
export function printTally(title: string, labels: string[]): void {
  if (labels.length > 0) console.log(`\n${title}`);
  const groups = [...Map.groupBy(labels, (label) => label)];
  for (const [label, { length }] of groups.sort((a, b) => b[1].length - a[1].length))
    console.log(`${`${length}`.padStart(6)}  ${label}`);
}

export function share(part: number, whole: number): string {
  return `${part} of ${whole}${whole > 0 ? ` (${((100 * part) / whole).toFixed(1)}%)` : ""}`;
}

export function secondsSince(started: number): string {
  return `${((performance.now() - started) / 1000).toFixed(1)} s`;
}
