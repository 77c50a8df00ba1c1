// The entry of scripts/verdicts: what Check says of upstream's own tests, and whether it is right.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import {
  type Check,
  type CheckOptions,
  check,
  describeCheck,
  describeMismatch,
  type Engine,
  type Run,
} from "#client";
import { printTally, readTable, secondsSince, share, withEngines } from "../measuring.ts";
import { findNative } from "../native/tools.ts";
import { isTransformTest, selectCases } from "../parity/cases.ts";
import { shuffled } from "../parity/shuffle.ts";
import { type Chunk, chunksOf, documentOf, shellWords } from "../views/chunks.ts";
import { confirm } from "./confirm.ts";

const USAGE = `Usage: scripts/verdicts [OPTION...] [PART-OF-PATH...]

  --quick        only a sample
  --seed TEXT    decides the sample (default: 1)
  --only KIND    only the tests of schedules (transform), or only the others (passes)
  --chunk N      only this one of each file's qualifying chunks, from 0
  --again FILE   only the tests that begin a line of this file, such as part of an earlier output
  --show         prints each chunk with its flags, and checks nothing
  --all          a line for every test, and not only for those that differ or take long
  --effort N     that of Check (default: 1)
  --timeout S    leaves a test not checked after so many seconds (default: 600, or 2 with --quick)
  --engines N    how many tests are checked at a time (default: 2)`;
/** Of the quick sample: Transform tests, and as many others. */
const SAMPLED = 150;
const PROGRESS_EVERY = 200;
const SLOW_MS = 10_000;
const GENERIC_OP = /"[\w.]+"\s*\(/;
const VOID = /^No (?:defined output was compared|input was found on which the original is defined)/;
const CORE_FOLDERS = /^Dialect\/(?:SCF|Affine|Linalg)\//;

const { values: options, positionals: filters } = parseArgs({
  allowPositionals: true,
  options: {
    tests: { type: "string", default: "." },
    libraries: { type: "string", default: "" },
    quick: { type: "boolean" },
    seed: { type: "string", default: "1" },
    only: { type: "string" },
    chunk: { type: "string" },
    again: { type: "string" },
    show: { type: "boolean" },
    all: { type: "boolean" },
    effort: { type: "string", default: "1" },
    timeout: { type: "string" },
    engines: { type: "string", default: "2" },
    help: { type: "boolean" },
  },
});
if (options.help || ![undefined, "transform", "passes"].includes(options.only)) {
  console.log(USAGE);
  process.exit(options.help ? 0 : 2);
}

interface Test extends Chunk {
  kind: "transform" | "passes";
}

interface Checked {
  test: Test;
  verdict: Check["verdict"];
  obstacle: string;
  /** Its verdict rests on taking unregistered ops for calls. */
  needsOpaque: boolean;
  /** Each function that is not checked has no defined output, or no input on which it is defined. */
  isVoid: boolean;
}

const nameOf = ({ path, index }: Test): string => `${path} ${index}`;
const again = options.again ? readFileSync(options.again, "utf8").match(/^\S+ \d+/gm) : null;
const every = selectCases(options.tests, filters).cases.flatMap((item) =>
  chunksOf(item)
    .filter(({ index }) => index === Number(options.chunk ?? index))
    .map((chunk): Test => ({ ...chunk, kind: isTransformTest(item) ? "transform" : "passes" })),
);
const chosen = every.filter((test) => !options.again || again?.includes(nameOf(test)));
const tests = [...Map.groupBy(chosen, ({ kind }) => kind)]
  .filter(([kind]) => kind === (options.only ?? kind))
  .flatMap(([, of]) => (options.quick ? shuffled(of, options.seed, nameOf).slice(0, SAMPLED) : of));
if (options.show) {
  for (const { args, payload } of tests)
    console.log(
      `// RUN: mlir-opt %s ${shellWords(args)}\n${payload.replace(/^\s*\/\/.*\n/gm, "")}`,
    );
  process.exit(0);
}

const native = findNative(options.libraries);
const causes = new Map(
  readTable(join(import.meta.dirname, "causes.tsv")).map(([path, chunk, name, cause]) => [
    `${path} ${chunk} @${name}`,
    cause,
  ]),
);
const settings: CheckOptions = {
  effort: Number(options.effort),
  timeoutSeconds: Number(options.timeout ?? (options.quick ? 2 : 600)),
  lane: "run",
};
const checked: Checked[] = [];
const leftOut: string[] = [];
const confirmations: string[] = [];
const unconfirmed: string[] = [];

/** Confirms the difference of each function that has one. */
async function examine(engine: Engine, test: Test, run: Run, found: Check): Promise<string[]> {
  const lines: string[] = [];
  for (const { function: name, difference } of found.functions) {
    if (!difference) continue;
    const key = `${nameOf(test)} @${name}`;
    const { by, detail } = await confirm(engine, native, run, name, difference);
    const cause = causes.get(key);
    const claim = `${run.steps[difference.step]?.name}: ${describeMismatch(difference)}`;
    if (by ?? cause) confirmations.push(by ?? "a cause in causes.tsv");
    else unconfirmed.push(`${key}: ${claim}\n    ${detail}`);
    const status = by ? `confirmed by ${by}` : cause ? `labelled: ${cause}` : "UNCONFIRMED";
    lines.push(`  @${name}: ${status}${detail && `: ${detail}`}`);
    if (name !== found.function) lines.push(`    ${claim}`);
  }
  return lines;
}

async function judge(engine: Engine, test: Test): Promise<void> {
  const started = performance.now();
  const run = engine.run(documentOf(test));
  await run.finished;
  const atTop = run.steps.filter((step) => step.parent === null);
  if (run.outcome !== "ok" || atTop.some((step) => step.status !== "ok"))
    leftOut.push(`${test.kind}: the run fails`);
  else if (!atTop.some((step) => step.changed))
    leftOut.push(`${test.kind}: the IR does not change`);
  else {
    const found = await check(engine, run, { ...settings, opaque: true });
    const { verdict, reason } = found;
    const obstacle = `${reason?.kind}: ${reason?.op ?? reason?.message.replace(/\d+|<.*/g, "…")}`;
    const needsOpaque =
      verdict !== "unknown" &&
      test.kind === "transform" &&
      GENERIC_OP.test(test.payload) &&
      (await check(engine, run, settings)).verdict === "unknown";
    const isVoid =
      verdict === "unknown" &&
      [found, ...found.functions].every(({ reason }) => !reason || VOID.test(reason.message));
    checked.push({ test, verdict, obstacle: obstacle.slice(0, 100), needsOpaque, isVoid });
    const head = `${nameOf(test)} (${secondsSince(started)}): ${describeCheck(found, run).slice(0, 400)}`;
    const isSlow = performance.now() - started > SLOW_MS;
    const isWanted = verdict === "differs" || (verdict === "unknown" && test.kind === "transform");
    const lines = await examine(engine, test, run, found);
    if (isWanted || isSlow || options.all) console.log([head, ...lines].join("\n"));
  }
  run.dispose();
  const done = checked.length + leftOut.length;
  if (done % PROGRESS_EVERY === 0) console.log(`-- ${done} of ${tests.length}, ${secondsSince(0)}`);
}

function printShares(title: string, of: Checked[]): void {
  const count = (is: (one: Checked) => boolean): number => of.filter(is).length;
  const decided = count(({ verdict }) => verdict !== "unknown");
  const possible = count(({ isVoid }) => !isVoid);
  console.log(`\n${title}
  With a verdict: ${share(decided, of.length)}
  Of those whose original is seen to have a defined output: ${share(decided, possible)}
  With a verdict only as unregistered ops are taken for calls: ${count((one) => one.needsOpaque)}`);
}

await withEngines(Number(options.engines), tests.values(), judge);

printTally("Left out", leftOut);
printTally(
  "Verdicts",
  checked.map(({ test, verdict }) => `${test.kind}: ${verdict}`),
);
const transform = checked.filter(({ test }) => test.kind === "transform");
const open = transform.filter(({ verdict }) => verdict === "unknown");
printTally(
  "Transform tests that are not checked",
  open.map(({ obstacle }) => obstacle),
);
printTally("Functions that differ, by what confirms it", confirmations);
const core = transform.filter(({ test }) => CORE_FOLDERS.test(test.path));
printShares("Transform tests", transform);
printShares("Those in Dialect/SCF, Dialect/Affine and Dialect/Linalg", core);
console.log(`\nDifferences that nothing confirms: ${unconfirmed.length}`);
for (const line of unconfirmed) console.log(`  ${line}`);
process.exitCode = unconfirmed.length > 0 ? 1 : 0;
