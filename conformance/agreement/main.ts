// The entry of scripts/agreement, which prepares what this needs.
import { parseArgs } from "node:util";
import { createNodeEngine } from "#client/node.ts";
import { compare } from "./compare.ts";
import { complexProgram } from "./complex.ts";
import { edgeProgram } from "./edges.ts";
import { gpuTests, judgeGpuTest } from "./gpu-tests.ts";
import { hotProgram, scheduledProgram } from "./hot.ts";
import { kernelProgram } from "./kernels.ts";
import type { Program } from "./program.ts";
import { randomProgram } from "./random.ts";
import { tosaProgram } from "./tosa.ts";
import { CHANGED_BY_PASSES, upstreamPrograms } from "./upstream.ts";

/** The kinds of random program, and how many of each are run by default. */
const KINDS: Record<string, [(seed: number) => Program, number]> = {
  core: [randomProgram, 300],
  edges: [edgeProgram, 40],
  hot: [hotProgram, 100],
  scheduled: [scheduledProgram, 40],
  tosa: [tosaProgram, 100],
  complex: [complexProgram, 60],
  kernel: [kernelProgram, 45],
};

const USAGE = `Usage: scripts/agreement [--quick] [--kind KIND] [--random COUNT] [--seed FIRST] [PART-OF-PATH...]

  --quick   a twentieth of the random programs and every tenth of upstream's
  --kind    only the random programs of one kind: ${Object.keys(KINDS).join(", ")}
  --random  how many random programs of each kind
  --seed    that of the first random program (default: 1)
  --show    prints the random program with that seed, and stops`;

const { values: options, positionals: filters } = parseArgs({
  allowPositionals: true,
  options: {
    tests: { type: "string", default: "" },
    libraries: { type: "string", default: "" },
    quick: { type: "boolean" },
    kind: { type: "string" },
    random: { type: "string" },
    seed: { type: "string", default: "1" },
    show: { type: "string" },
    help: { type: "boolean" },
  },
});
const chosen = KINDS[options.kind ?? "core"];
if (options.help || options.show || !chosen) {
  console.log(options.show && chosen ? chosen[0](Number(options.show)).text : USAGE);
  process.exit(chosen ? 0 : 1);
}

const engine = createNodeEngine();
const native = { tools: process.env.MLIR_NATIVE_TOOLS ?? "", libraries: options.libraries };

/** In a strict group, every program must run on both sides and agree in full. */
async function runGroup(title: string, programs: Program[], isStrict: boolean): Promise<void> {
  const counts: Record<string, Record<string, number>> = {};
  for (const program of programs) {
    const verdicts = (await compare(engine, native, program)) ?? {
      native: { kind: "fails", detail: "" },
    };
    for (const [form, { kind, detail }] of Object.entries(verdicts)) {
      if (form === "written" && CHANGED_BY_PASSES.test(program.name)) continue;
      counts[form] = { ...counts[form], [kind]: (counts[form]?.[kind] ?? 0) + 1 };
      const isClean = kind === "agrees" && !detail;
      if (!isClean) console.log(`${program.name}, ${form}: ${kind}${detail && `: ${detail}`}`);
      if (kind === "differs" || (isStrict && !isClean)) process.exitCode = 1;
    }
  }
  console.log(`${programs.length} ${title}`);
  console.table(counts);
}

for (const [kind, [write, usual]] of Object.entries(KINDS)) {
  if (options.kind && options.kind !== kind) continue;
  const length = Number(options.random ?? (options.quick ? Math.ceil(usual / 20) : usual));
  const programs = Array.from({ length }, (_, at) => write(Number(options.seed) + at));
  await runGroup(`random ${kind} programs`, programs, true);
}
const upstream = upstreamPrograms(options.tests)
  .filter(({ name }) => filters.length === 0 || filters.some((part) => name.includes(part)))
  .filter((_, at) => !options.quick || at % 10 === 0);
if (!options.kind) await runGroup("of upstream's CPU integration tests", upstream, false);
if (!options.kind || options.kind === "kernel") {
  const counts: Record<string, number> = {};
  for (const [name, text] of gpuTests(options.tests)) {
    if (filters.length > 0 && !filters.some((part) => name.includes(part))) continue;
    const { kind, detail } = await judgeGpuTest(engine, text);
    counts[kind] = (counts[kind] ?? 0) + 1;
    if (detail) console.log(`${name}: ${kind}: ${detail}`);
    if (kind === "differs") process.exitCode = 1;
  }
  console.log("Upstream's GPU integration tests");
  console.table(counts);
}
engine.dispose();
