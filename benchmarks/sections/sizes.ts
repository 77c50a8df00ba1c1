// Check on programs of real sizes. Each is timed once, as a whole process.
import assert from "node:assert";
import { spawnSync } from "node:child_process";
import { mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import {
  SCHEDULED_LOWERING,
  scheduleOf,
  type Tiling,
} from "../../conformance/agreement/schedules.ts";
import { splitFlags } from "../invocation.ts";
import { CLI, fromEnvironment } from "../processes.ts";
import { duration, size, table } from "../report.ts";
import type { Context } from "../section.ts";

const TILINGS: Omit<Tiling, "sizes">[] = [
  { tiles: [4, 16, 1], edge: "mask", hoists: true },
  { tiles: [8, 32, 4], edge: "pad", hoists: true },
  { tiles: [8, 32, 7], edge: "peel", hoists: false },
  { tiles: [10, 20, 5], edge: "peel", hoists: true },
];

function matmul(length: number): string {
  return `!m = tensor<${length}x${length}xf32>
func.func @main(%a: !m, %b: !m, %c: !m) -> !m {
  %product = linalg.matmul ins(%a, %b : !m, !m) outs(%c : !m) -> !m
  return %product : !m
}
`;
}

/** Tiles one matmul of a model, and begins the loop one tile too late. */
const fault = (nth: number): string => `!op = !transform.any_op
module attributes {transform.with_named_sequence} {
transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
  %all = transform.structured.match ops{["linalg.matmul", "linalg.batch_matmul"]} in %root : (!op) -> !op
  %each:${nth + 2} = transform.split_handle %all {overflow_result = ${nth + 1}}
    : (!op) -> (${Array(nth + 2).fill("!op")})
  %tile, %loop = transform.structured.tile_using_for %each#${nth} tile_sizes [0, 0, 64] : (!op) -> (!op, !op)
  %start = transform.get_producer_of_operand %loop[0] : (!op) -> !op
  %late = transform.structured.replace %start { %c = arith.constant 64 : index } : (!op) -> !op
  transform.yield
}
}
`;

/** Without canonicalize, which would fold a load from `to_buffer` past a store to that buffer. */
function bufferization(...between: string[]): string {
  const passes = [
    "func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-tensor,tosa-to-arith),cse",
    ...between,
    "convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries}",
  ];
  return `--pass-pipeline=builtin.module(${passes})`;
}

export function checkRealSizes({ plan, model, checked }: Omit<Context, "browser">): void {
  using folder = mkdtempDisposableSync(join(tmpdir(), "mlir-bench-"));
  const file = (name: string, text: string): string => {
    writeFileSync(join(folder.path, name), text);
    return join(folder.path, name);
  };
  const columns = ["Program", "Verdict", "Inputs", "CPU time", "Memory"];
  const row = table("Real sizes, run and checked from the command line", columns);
  const measure = (name: string, args: string[]): { verdict: string; name: string | null } => {
    const usage = file("usage", "");
    const command = [process.execPath, CLI, "check", ...args, "--timeout", "900"];
    const { stdout } = spawnSync(
      fromEnvironment("GNU_TIME"),
      ["-q", "-f", "%U %S %M", "-o", usage, ...command],
      { encoding: "utf8", maxBuffer: 2 ** 28 },
    );
    const [user = 0, system = 0, kibibytes = 0] = readFileSync(usage, "utf8")
      .split(" ")
      .map(Number);
    const found = JSON.parse(stdout);
    const time = duration(1000 * (user + system));
    row(name, found.verdict, String(found.inputs), time, size(1024 * kibibytes));
    return found;
  };

  const length = plan.smoke ? 61 : 1500;
  for (const tiling of plan.smoke ? TILINGS.slice(0, 1) : TILINGS) {
    const schedule = scheduleOf({ ...tiling, sizes: [length, length, length] });
    const name = `${length}-cubed matmul, ${tiling.tiles.join("x")} tiles, ${tiling.edge}, to LLVM`;
    const args = [file("matmul.mlir", matmul(length) + schedule), ...SCHEDULED_LOWERING];
    assert.equal(measure(name, args).verdict, "same");
  }

  const { payload } = model.document;
  const right = measure(`${model.name}, bufferized`, [
    file("model.mlir", payload),
    bufferization(),
  ]);
  assert.notEqual(right.verdict, "differs");
  const middle = Math.floor((payload.match(/\.matmul/g)?.length ?? 0) / 2);
  const library = `transform-preload-library{transform-library-paths=${file("fault.mlir", fault(middle))}}`;
  const wrong = measure("The same, with a fault in one matmul", [
    file("model.mlir", payload),
    bufferization(library, "transform-interpreter"),
  ]);
  assert.equal(wrong.name, "transform.structured.replace");

  for (const args of checked.map(splitFlags)) measure(basename(args[0] ?? ""), args);
}
