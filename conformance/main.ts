// The entry of scripts/conformance, which prepares what this needs.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { isTransformTest, selectCases } from "./parity/cases.ts";
import { compareAll } from "./parity/compare.ts";
import { shuffled } from "./parity/shuffle.ts";
import { expectsError, reduceAll } from "./reduce/all.ts";
import { resumeAll } from "./resume/all.ts";
import { auditAll } from "./views/all.ts";
import { chunksOf } from "./views/chunks.ts";

const USAGE = `Usage: scripts/conformance [--quick] [--seed TEXT] [--only parity|views|resume|reduce]
                           [--chunk N] [PART-OF-PATH...]

  --quick  only a sample
  --seed   decides the sample, and the order of files and questions (default: 1)
  --only   only the comparison of output (parity), the audit of the views, resumed runs,
           or reduced errors
  --chunk  take only this one of each file's qualifying chunks, from 0`;
const PARTS = ["parity", "views", "resume", "reduce"];
/** Of the quick comparison: files besides the Transform tests. */
const COMPARED_FILES = 100;
/** Of the quick audit: Transform tests, as many other files, and chunks of each. */
const AUDITED_FILES = 50;
const AUDITED_CHUNKS = 4;
const RESUMED_CHUNKS = 2;
/** One chunk is reduced of each file that expects an error, and of so many files with --quick. */
const REDUCED_FILES = 20;

function stop(message: string): never {
  console.error(`error: ${message}\n\n${USAGE}`);
  process.exit(2);
}

function readOptions() {
  try {
    return parseArgs({
      allowPositionals: true,
      options: {
        tests: { type: "string" },
        quick: { type: "boolean" },
        seed: { type: "string", default: "1" },
        only: { type: "string" },
        chunk: { type: "string" },
        help: { type: "boolean" },
      },
    });
  } catch (error) {
    return stop((error as Error).message);
  }
}

const { values: options, positionals: filters } = readOptions();
const { quick, seed, only, chunk } = options;
if (options.help) {
  console.log(USAGE);
  process.exit(0);
}
const parts = only === undefined ? PARTS : [only];
if (!PARTS.includes(only ?? "parity")) stop(`--only takes ${PARTS.join(", ")}, not '${only}'`);
if (chunk !== undefined && (parts.includes("parity") || !/^\d+$/.test(chunk)))
  stop("--chunk takes a number, and needs --only with another part than parity");
const tools = process.env.MLIR_NATIVE_TOOLS ?? stop("MLIR_NATIVE_TOOLS is not set");
const program = join(tools, "mlir-opt");
const selection = selectCases(options.tests ?? stop("--tests must name mlir/test"), filters);
const all = shuffled(selection.cases, seed, ({ path }) => path);
if (all.length === 0) stop("no test qualifies");
for (const [reason, count] of selection.skipped) console.log(`Left out ${count}: ${reason}`);
const transformTests = all.filter(isTransformTest);
const others = all.filter((item) => !isTransformTest(item));
console.log(
  `${all.length} files qualify, ${transformTests.length} of them Transform tests. The seed is ${seed}`,
);

let failures = 0;
if (parts.includes("parity")) {
  const sample = new Set([...transformTests, ...others.slice(0, COMPARED_FILES)]);
  failures += await compareAll(program, quick ? all.filter((item) => sample.has(item)) : all);
}
if (only !== "parity") {
  const cases = quick ? [transformTests, others].flatMap((of) => of.slice(0, AUDITED_FILES)) : all;
  const files = cases
    .map((item) => chunksOf(item).filter(({ index }) => index === Number(chunk ?? index)))
    .filter((chunks) => chunks.length > 0)
    .map((chunks) => (quick ? shuffled(chunks, seed).slice(0, AUDITED_CHUNKS) : chunks));
  if (files.length === 0) stop(`no file has a chunk ${chunk}`);
  if (parts.includes("views")) failures += await auditAll(program, files, seed);
  // Each chunk takes seven runs, so a few of each file stand for the others.
  const few = files.flatMap((chunks) =>
    shuffled(chunks, seed).slice(0, quick ? 1 : RESUMED_CHUNKS),
  );
  if (parts.includes("resume")) failures += await resumeAll(few);
  const failing = files.flatMap((chunks) =>
    shuffled(chunks.filter(expectsError), seed).slice(0, 1),
  );
  if (parts.includes("reduce"))
    failures += await reduceAll(quick ? failing.slice(0, REDUCED_FILES) : failing);
}
process.exitCode = failures > 0 ? 1 : 0;
