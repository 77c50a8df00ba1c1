// Turns Ninja's output into progress and time left. Ninja's own estimate counts
// jobs, and here one job may take a hundred times as long as another.
//
// Usage: ninja | progress.ts COSTS DRY_RUN
// COSTS has a target and the cost of each of its objects on every line. DRY_RUN is
// the output of `ninja -n`, so that a resumed build counts only what is left.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [costsFile = "", dryRunFile = ""] = process.argv.slice(2);
const linesOf = (file: string): string[] => readFileSync(file, "utf8").split("\n");

const costs = new Map<string, number>();
for (const line of linesOf(costsFile)) {
  const [target = "", cost] = line.split(" ");
  costs.set(target, Number(cost));
}

function costOf(line: string): number {
  const target = /Building \w+ object CMakeFiles\/(\S+?)\.dir/.exec(line)?.[1];
  return target ? (costs.get(target) ?? 0) : 0;
}

const total = linesOf(dryRunFile).reduce((sum, line) => sum + costOf(line), 0);
const start = Date.now();
let done = 0;
let doneAt = start;

function report(): void {
  const minutes = (ms: number): number => Math.max(1, Math.round(ms / 60_000));
  const share = total > 0 ? done / total : 0;
  const end = start + (doneAt - start) / share;
  const left = share > 0.05 ? `about ${minutes(end - Date.now())} min left` : "estimating";
  const text = `    ${Math.floor(100 * share)}% after ${minutes(Date.now() - start)} min, ${left}`;
  process.stdout.write(process.stdout.isTTY ? `\r${text}\x1b[K` : `${text}\n`);
}

const timer = setInterval(report, process.stdout.isTTY ? 2_000 : 60_000);
for await (const line of createInterface({ input: process.stdin })) {
  if (!/^(\[\d+\/\d+\]|ninja: Entering)/.test(line)) console.log(line);
  done += costOf(line);
  doneAt = Date.now();
}
clearInterval(timer);
if (process.stdout.isTTY) console.log();
