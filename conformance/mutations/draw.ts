// Makes the mutant of a seed. Nothing here depends on Check.
import { hash } from "node:crypto";
import { type Engine, EngineError, type Point, type Run } from "#client";
import { readFunctions, sliceOf } from "../native/generic.ts";
import { attempt, type Native, NotRunnable, runTool } from "../native/tools.ts";
import { shuffled } from "../parity/shuffle.ts";
import { type Mutant, mutantsOf } from "./mutants.ts";
import { KINDS, type Kind } from "./mutators.ts";
import { drawSource, type Source } from "./pool.ts";

const MOST_SOURCES = 30;
const MOST_FUNCTIONS = 8;
const MOST_UNVERIFIED = 4;
/** An op of a test, of one vendor's hardware, or of no known dialect. */
const FOREIGN_OP =
  /"(?:gpu\.subgroup_mma|(?!(?:affine|arith|bufferization|builtin|cf|complex|func|gpu|index|linalg|llvm|math|memref|omp|scf|tensor|tosa|ub|vector)\.))[\w.]+"\(/;
/** Few tests have a barrier, so that kind comes up half as often as each other. */
const ROTA = [...KINDS, ...KINDS.filter((kind) => kind !== "barrier")];

export interface Draw {
  seed: number;
  kind: Kind;
  source: Source;
  function: string;
  /** The function and what it uses, from the input to the version that is mutated. */
  versions: string[];
  mutant: Mutant;
  /** Tells whether a label was given to this very mutant. */
  digest: string;
}

export const kindOf = (seed: number): Kind => ROTA[seed % ROTA.length] as Kind;

/** The IR up to the input (a quarter of the draws), the output (half) or a step between. */
async function textsOf(run: Run, seed: string): Promise<string[]> {
  const changes = run.steps.filter(
    (step) => step.changedItself && !step.onClone && step.after !== null,
  );
  changes.sort((a, b) => (a.after ?? 0) - (b.after ?? 0));
  const [between = 0] = shuffled(changes.keys(), `${seed} step`);
  const [count] = shuffled([0, between + 1, changes.length, changes.length], `${seed} stage`);
  const points = changes.slice(0, count).map(({ id }): Point => ({ step: id, side: "after" }));
  const replays = run.replaysAs({ generic: true, locations: false });
  return replays.texts([{ step: 0, side: "before" }, ...points.slice(-20)]);
}

async function versionsOf(engine: Engine, source: Source, seed: string): Promise<string[]> {
  const run = engine.run(source.document);
  await run.finished;
  try {
    return run.outcome === "ok" && run.steps.length > 0 ? await textsOf(run, seed) : [];
  } catch (error) {
    if (error instanceof EngineError) return [];
    throw error;
  } finally {
    run.dispose();
  }
}

/** The first, the last, and those on both sides of a change of signature, which Check follows. */
function milestones(slices: string[]): string[] {
  const heads = slices.map((slice) => `${slice.match(/function_type = .*/g)}`);
  return [
    ...new Set(
      slices.filter((_, at) => heads[at] !== heads[at - 1] || heads[at] !== heads[at + 1]),
    ),
  ];
}

export async function draw(
  engine: Engine,
  native: Native,
  pool: Source[],
  seed: number,
): Promise<Draw | undefined> {
  const kind = kindOf(seed);
  const verifies = async (text: string): Promise<boolean> =>
    !((await attempt(() => runTool(native, "mlir-opt", [], text))) instanceof NotRunnable);
  for (let nth = 0; nth < MOST_SOURCES; nth++) {
    const key = `${seed} ${nth}`;
    const source = drawSource(pool, kind, key);
    if (!source) continue;
    const texts = await versionsOf(engine, source, key);
    const entries = readFunctions(texts[0] ?? "").functions.filter(
      (of) => of.hasBody && of.isPublic,
    );
    for (const { name } of shuffled(entries, `${key} function`).slice(0, MOST_FUNCTIONS)) {
      const last = sliceOf(texts.at(-1) ?? "", name) ?? "";
      if (FOREIGN_OP.test(last)) continue;
      for (const mutant of mutantsOf(last, kind, key).take(MOST_UNVERIFIED)) {
        if (!(await verifies(mutant.text))) continue;
        const versions = milestones(texts.flatMap((text) => sliceOf(text, name) ?? []));
        const digest = hash("sha256", mutant.text).slice(0, 8);
        return { seed, kind, source, function: name, versions, mutant, digest };
      }
    }
  }
  return undefined;
}
