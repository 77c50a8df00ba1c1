import assert from "node:assert";
import { execFileSync } from "node:child_process";
import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Document, type Engine, makeDocument } from "#client";
import { check } from "#client/check.ts";
import { createNodeEngine } from "#client/node.ts";
import { lineCount, unrolling } from "../inputs.ts";
import { type Plan, repeat, time } from "../measure.ts";
import { CLI } from "../processes.ts";
import { count, duration, ratio, table, verdict } from "../report.ts";
import type { Section } from "../section.ts";
import { checkRealSizes } from "./sizes.ts";

const MATRIX = "tensor<64x64xf32>";
const LAYER = `func.func @layer(%a: ${MATRIX}, %b: ${MATRIX}, %c: ${MATRIX}) -> ${MATRIX} {
  %zero = arith.constant 0.0 : f32
  %product = linalg.matmul ins(%a, %b : ${MATRIX}, ${MATRIX}) outs(%c : ${MATRIX}) -> ${MATRIX}
  %relu = linalg.map ins(%product : ${MATRIX}) outs(%c : ${MATRIX}) (%x: f32, %unused: f32) {
    %y = arith.maximumf %x, %zero : f32
    linalg.yield %y : f32
  }
  return %relu : ${MATRIX}
}
`;
/** The least that lets mlir-runner call the layer: one constant input, and one element shown. */
const MAIN = `func.func @main() -> f32 {
  %c0 = arith.constant 0 : index
  %ones = arith.constant dense<1.0> : ${MATRIX}
  %out = call @layer(%ones, %ones, %ones) : (${MATRIX}, ${MATRIX}, ${MATRIX}) -> ${MATRIX}
  %first = tensor.extract %out[%c0, %c0] : ${MATRIX}
  return %first : f32
}
`;
const SCHEDULE = `!op = !transform.any_op
module attributes {transform.with_named_sequence} {
transform.named_sequence @__transform_main(%root: !op {transform.consumed}) {
  %matmul = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
  %relu = transform.structured.match ops{["linalg.map"]} in %root : (!op) -> !op
  %layer = transform.get_parent_op %relu {isolated_from_above} : (!op) -> !op
  %tile, %rows, %columns = transform.structured.tile_using_for %relu tile_sizes [4, 16]
    : (!op) -> (!op, !op, !op)
  %fused, %loop = transform.structured.fuse_into_containing_op %matmul into %columns
    : (!op, !op) -> (!op, !op)
  %inner, %depth = transform.structured.tile_using_for %fused tile_sizes [0, 0, 4] : (!op) -> (!op, !op)
  %vectors = transform.structured.vectorize_children_and_apply_patterns %layer : (!op) -> !op
  transform.apply_patterns to %vectors {
    transform.apply_patterns.vector.lower_contraction lowering_strategy = outerproduct
    transform.apply_patterns.canonicalization
  } : !op
  %buffers = transform.bufferization.one_shot_bufferize layout{IdentityLayoutMap} %root
    {bufferize_function_boundaries = true} : (!op) -> !op
  transform.yield
}
}
`;
const BUFFERIZE =
  "--one-shot-bufferize=bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map";
const LOWER = [
  "--canonicalize --convert-vector-to-scf --convert-linalg-to-loops --expand-strided-metadata",
  "--lower-affine --convert-scf-to-cf --convert-vector-to-llvm --convert-to-llvm",
  "--reconcile-unrealized-casts",
].flatMap((line) => line.split(" "));

function execute(program: string, args: string[], input = ""): string {
  return execFileSync(program, args, { input, encoding: "utf8", maxBuffer: 2 ** 28 });
}

async function median(plan: Plan, work: () => unknown): Promise<number> {
  return (await repeat(plan, async () => ({ took: await time(async () => work()) }))).took;
}

/** Lowers and runs the input, and then the schedule's output. */
function checkNatively(schedule: string): void {
  const tool = (name: string): string => join(process.env.MLIR_NATIVE_TOOLS ?? "", name);
  const library = `--transform-preload-library=transform-library-paths=${schedule}`;
  for (const first of [[BUFFERIZE], [library, "--transform-interpreter"]]) {
    const lowered = execute(tool("mlir-opt"), [...first, ...LOWER], LAYER + MAIN);
    assert.equal(Number(execute(tool("mlir-runner"), [], lowered)), 65);
  }
}

async function checkInLibrary(engine: Engine, document: Document, quick: boolean): Promise<void> {
  const found = await check(engine, engine.run(document), { quick });
  assert.equal(found.verdict, "same", found.reason?.message);
}

export const checking: Section = async (context) => {
  const { plan } = context;
  using folder = mkdtempDisposableSync(join(tmpdir(), "mlir-bench-"));
  using engine = createNodeEngine();
  const schedule = join(folder.path, "schedule.mlir");
  writeFileSync(schedule, SCHEDULE);
  const flags = ["--transform-interpreter", ...LOWER];
  const matmul = makeDocument({ payload: LAYER, schedule: SCHEDULE, flags: flags.join(" ") });
  const command = (...options: string[]): string =>
    execute(
      process.execPath,
      [CLI, "check", "-", ...flags, "--schedule", schedule, ...options],
      LAYER,
    );

  const baseline = await median(plan, () => checkNatively(schedule));
  const row = table("A 64x64x64 matmul schedule, run and checked", [
    "How",
    "Time",
    "Ratio",
    "Goal",
  ]);
  row("Native mlir-opt and mlir-runner, input and output, one input", duration(baseline), "", "");
  const ways: Record<string, () => unknown> = {
    "Library, warm, input and output": () => checkInLibrary(engine, matmul, true),
    "Library, warm, every step": () => checkInLibrary(engine, matmul, false),
    "Cold command line, input and output": () => command("--quick"),
    "Cold command line, every step": () => command(),
  };
  for (const [how, work] of Object.entries(ways)) {
    const took = await median(plan, work);
    row(how, duration(took), ratio(took, baseline), verdict(took, baseline, 1));
  }

  const sizeRow = table("Unrolling, run and checked in the library", ["Lines", "Time"]);
  for (const functions of plan.smoke ? [2] : [2, 700]) {
    const document = unrolling(functions);
    const took = await median(plan, () => checkInLibrary(engine, document, false));
    sizeRow(count(lineCount(document)), duration(took));
  }
  checkRealSizes(context);
};
