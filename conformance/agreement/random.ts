import { LOOP_PARTS } from "./loops.ts";
import type { Program } from "./program.ts";
import { SCALAR_PARTS } from "./scalars.ts";
import { SHAPED_PARTS } from "./shapes.ts";
import { PRINTERS } from "./tensors.ts";
import { Writer } from "./writer.ts";

const PARTS_PER_PROGRAM = 12;
const LOWERING = [
  "--one-shot-bufferize",
  "--convert-linalg-to-loops",
  "--lower-vector-mask",
  "--lower-vector-multi-reduction",
  "--convert-vector-to-scf",
  "--expand-strided-metadata",
  "--affine-expand-index-ops",
  "--lower-affine",
  "--convert-scf-to-cf",
  "--convert-vector-to-llvm",
  "--arith-expand",
  "--convert-to-llvm",
  "--reconcile-unrealized-casts",
];

/** For programs that hand tensors to the runner's printers. */
export const BUFFERIZATION = [
  "--convert-elementwise-to-linalg",
  "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops",
  "--convert-linalg-to-loops",
  "--convert-math-to-llvm",
  "--convert-math-to-libm",
  ...LOWERING.slice(2),
];

export function programOf(seed: number, writer: Writer, stages: string[][]): Program {
  // Their signatures have tensors, which only a bufferization of functions lowers.
  const printers = writer.lines.some((line) => line.includes("@printMemref")) ? PRINTERS : [];
  const text = [...printers, "func.func @main() {", ...writer.lines, "return", "}", ""].join("\n");
  return {
    name: `seed ${seed}`,
    text,
    stages,
    entry: "main",
    runner: ["-entry-point-result=void"],
  };
}

/** It prints nearly every value that it computes. */
export function randomProgram(seed: number): Program {
  const writer = new Writer(`${seed}`);
  for (let part = 0; part < PARTS_PER_PROGRAM; part++)
    writer.pick([...SCALAR_PARTS, ...SHAPED_PARTS, ...LOOP_PARTS])(writer);
  const cut = writer.between(1, LOWERING.length - 2);
  // In the custom form, a vector.print with no operand takes the next op's result for one.
  const stages = [[...LOWERING.slice(0, cut), "--mlir-print-op-generic"], LOWERING.slice(cut)];
  return programOf(seed, writer, stages);
}
