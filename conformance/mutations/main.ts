// The entry of scripts/mutations: how many wrong steps does Check catch?
import { parseArgs } from "node:util";
import { printTally, secondsSince, share, withEngines } from "../measuring.ts";
import { findNative, runTool } from "../native/tools.ts";
import { type Draw, draw, kindOf } from "./draw.ts";
import { type Judgement, judge } from "./judge.ts";
import { readPool } from "./pool.ts";
import { FLAGS, withSteps } from "./steps.ts";

const USAGE = `Usage: scripts/mutations [OPTION...] [SEED | FIRST-LAST]...

  --quick      only a few of the seeds
  --kind KIND  only the seeds of this kind: op, constant, bound, predicate, map, mask or barrier
  --show SEED  prints that mutant as a file for \`mlir-explorer check\`, with what became of it
  --confirm    runs each mutant that is caught under mlir-runner too
  --effort N   that of Check (default: 1)
  --engines N  how many mutants are checked at a time (default: 2)`;
const SEEDS = "3001-3620";
/** A stretch without the large programs, each of which takes a minute or two. */
const QUICK_SEEDS = "2076-2135";
const GOAL = 0.98;
const OUTCOMES = ["caught", "not checked", "missed", "equivalent", "left out"];

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    tests: { type: "string", default: "." },
    libraries: { type: "string", default: "" },
    quick: { type: "boolean" },
    kind: { type: "string" },
    show: { type: "string" },
    confirm: { type: "boolean", default: false },
    effort: { type: "string", default: "1" },
    engines: { type: "string", default: "2" },
    help: { type: "boolean" },
  },
});
const given = options.show ? [options.show] : positionals;
const ranges = given.length > 0 ? given : [options.quick ? QUICK_SEEDS : SEEDS];
if (options.help || !ranges.every((range) => /^\d+(?:-\d+)?$/.test(range))) {
  console.log(USAGE);
  process.exit(options.help ? 0 : 2);
}
const seeds = ranges
  .flatMap((range) => {
    const [first = 0, last = first] = range.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, at) => first + at);
  })
  .filter((seed) => kindOf(seed) === (options.kind ?? kindOf(seed)));

type Result = Draw & Judgement;

const native = findNative(options.libraries);
const pool = readPool(options.tests);
const settings = { effort: Number(options.effort), confirms: options.confirm };
const results: Result[] = [];

function describe({
  seed,
  digest,
  kind,
  mutant,
  source,
  function: name,
  outcome,
  ground,
}: Result): string {
  return `${seed} ${digest} ${kind} ${mutant.type}, ${source.name} @${name}: ${outcome} (${ground})`;
}

async function show(result: Result): Promise<void> {
  const { mutant, versions, details } = result;
  const notes = [
    describe(result),
    ...details,
    `Was: ${mutant.was.trim()}`,
    `Now: ${mutant.now.trim()}`,
  ];
  for (const line of [`RUN: mlir-opt %s ${FLAGS}`, ...notes.join("\n").split("\n")])
    console.log(`// ${line}`);
  const payload = withSteps([...versions, mutant.text]);
  console.log(await runTool(native, "mlir-opt", ["--mlir-print-local-scope"], payload));
}

await withEngines(Number(options.engines), seeds.values(), async (engine, seed) => {
  const started = performance.now();
  const drawn = await draw(engine, native, pool, seed);
  if (!drawn) return console.log(`${seed}: no mutant of the kind ${kindOf(seed)} was found`);
  const result = { ...drawn, ...(await judge(engine, native, drawn, settings)) };
  if (options.show) return show(result);
  results.push(result);
  const isPlain = result.outcome === "caught" && !result.ground.endsWith("nothing");
  const head = `[${results.length}/${seeds.length}, ${secondsSince(started)}] ${describe(result)}`;
  console.log([head, ...(isPlain ? [] : result.details)].join("\n    "));
});
if (options.show) process.exit(0);

function printTable(keyOf: (result: Result) => string): void {
  const rows = [...Map.groupBy(results, keyOf)].sort(([a], [b]) =>
    a.localeCompare(b, "en", { numeric: true }),
  );
  const countsOf = (of: Result[]): object =>
    Object.fromEntries(
      OUTCOMES.map((name) => [name, of.filter(({ outcome }) => outcome === name).length]),
    );
  console.table(Object.fromEntries(rows.map(([key, of]) => [key, countsOf(of)])));
}

printTable(({ kind }) => kind);
printTable(({ mutant }) => mutant.type);
printTable(({ source }) => source.origin);
for (const outcome of OUTCOMES)
  printTally(
    `Grounds for "${outcome}"`,
    results.filter((of) => of.outcome === outcome).map(({ ground }) => ground),
  );
const wrong = results.filter(({ outcome }) => outcome !== "equivalent" && outcome !== "left out");
const caught = wrong.filter(({ outcome }) => outcome === "caught").length;
console.log(
  `\nCheck catches ${share(caught, wrong.length)} of the mutants that are not equivalent`,
);
const unexamined = results.filter(({ isUnexamined }) => isUnexamined).map(({ seed }) => seed);
if (unexamined.length > 0)
  console.log(
    `These count as misses, and need a row in causes.tsv (see --show): ${unexamined.sort((a, b) => a - b).join(" ")}`,
  );
// In a sample, one known miss may be more than the goal allows.
const fallsShort = ranges[0] === SEEDS && !options.kind && caught < GOAL * wrong.length;
process.exitCode = unexamined.length > 0 || fallsShort || caught === 0 ? 1 : 0;
