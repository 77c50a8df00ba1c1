// Random programs that mlir-runner runs as loops, and the evaluator also as GPU kernels.
import type { Program } from "./program.ts";
import { programOf } from "./random.ts";
import { range, shaped, Writer } from "./writer.ts";

const TO_BRANCHES = [
  "--symbol-dce",
  "--convert-linalg-to-loops",
  "--expand-strided-metadata",
  "--lower-affine",
  "--convert-scf-to-cf",
];
const OUTLINE = "--gpu-kernel-outlining";
const TO_LLVM = [
  ...TO_BRANCHES,
  "--convert-vector-to-llvm",
  "--convert-to-llvm",
  "--reconcile-unrealized-casts",
];
const TO_NVVM = [...TO_BRANCHES, OUTLINE, "--convert-gpu-to-nvvm"];

interface Buffer {
  name: string;
  type: string;
  shape: number[];
}

function forEachElement(writer: Writer, shape: number[], write: (indices: string[]) => void): void {
  const indices = shape.map(() => writer.name());
  for (const [dim, index] of indices.entries())
    writer.lines.push(`affine.for ${index} = 0 to ${shape[dim]} {`);
  write(indices);
  writer.lines.push("}".repeat(shape.length));
}

/** Its elements are scattered, and no two buffers are alike. */
function filled(writer: Writer, shape: number[]): Buffer {
  const type = shaped("memref", shape, "i32");
  const name = writer.op(`memref.alloc() : ${type}`);
  const terms = shape.map((_, dim) => `d${dim} * ${writer.between(3, 99)}`).join(" + ");
  const map = `affine_map<(${shape.map((_, dim) => `d${dim}`)}) -> ((${terms} + 5) mod 101 - 50)>`;
  forEachElement(writer, shape, (indices) => {
    const value = writer.op(`affine.apply ${map}(${indices})`);
    const element = writer.op(`arith.index_cast ${value} : index to i32`);
    writer.lines.push(`memref.store ${element}, ${name}[${indices}] : ${type}`);
  });
  return { name, type, shape };
}

function printBuffer(writer: Writer, { name, type, shape }: Buffer): void {
  forEachElement(writer, shape, (indices) =>
    writer.print(writer.op(`memref.load ${name}[${indices}] : ${type}`), "i32"),
  );
}

/** A matmul whose tiles the threads of a block copy to workgroup memory. */
function tiledMatmul(seed: number, writer: Writer): Program {
  const [rows, columns, depth] = range(3).map(() => writer.pick([2, 4, 8, 16]));
  const [m = 1, n = 1, k = 1] = [rows, columns, depth].map((t = 1) => t * writer.between(2, 3));
  const [a, b, c] = [filled(writer, [m, k]), filled(writer, [k, n]), filled(writer, [m, n])];
  writer.lines.push(
    `linalg.matmul ins(${a.name}, ${b.name} : ${a.type}, ${b.type}) outs(${c.name} : ${c.type})`,
  );
  printBuffer(writer, c);
  const program = programOf(seed, writer, [TO_LLVM]);
  const [y, x] = [writer.pick([2, 4, 8]), writer.pick([2, 4, 8])];
  const byThread = `num_threads [${y}, ${x}] (mapping = [#gpu.thread<y>, #gpu.thread<x>])`;
  const match = (name: string): string =>
    `transform.structured.match ops{["${name}"]} in %root : (!op) -> !op`;
  const text = `!op = !transform.any_op\n${program.text}
module attributes {transform.with_named_sequence} {
transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
  %whole = ${match("linalg.matmul")}
  %tile, %grid = transform.structured.tile_using_forall %whole tile_sizes [${rows}, ${columns}]
    (mapping = [#gpu.block<y>, #gpu.block<x>]) : (!op) -> (!op, !op)
  %step, %loop = transform.structured.tile_using_for %tile tile_sizes [0, 0, ${depth}] : (!op) -> (!op, !op)
  %near = transform.structured.promote %step
    {operands_to_promote = [0, 1], memory_space = #gpu.address_space<workgroup>} : (!op) -> !op
  %copies = ${match("linalg.copy")}
  %c:2 = transform.structured.tile_using_forall %copies ${byThread} : (!op) -> (!op, !op)
  %p:2 = transform.structured.tile_using_forall %near ${byThread} : (!op) -> (!op, !op)
  %only = transform.get_parent_op %grid {isolated_from_above} : (!op) -> !op
  %launch = transform.gpu.map_forall_to_blocks %only generate_gpu_launch : (!op) -> !op
  %done = transform.gpu.map_nested_forall_to_threads %launch block_dims = [${x}, ${y}, 1] : (!op) -> !op
  transform.yield
}}`;
  const mapped = ["--transform-interpreter", "--test-transform-dialect-erase-schedule"];
  const twins = {
    launched: { text, flags: mapped },
    outlined: { text, flags: [...mapped, OUTLINE] },
    "fewer barriers": { text, flags: [...mapped, "--canonicalize", "--gpu-eliminate-barriers"] },
  };
  return { ...program, twins };
}

/** A nest of parallel loops, of which the inner sums a row. */
function parallelNest(seed: number, writer: Writer): Program {
  const [rows, columns] = [writer.between(1, 6), writer.pick([1, 5, 32, 64, 128])];
  const [from, to] = [filled(writer, [rows, columns]), filled(writer, [rows])];
  const [zero, one, height, width] = [0, 1, rows, columns].map((n) => writer.constant(n));
  const start = writer.constant(0, "i32");
  writer.lines.push(`scf.parallel (%i) = (${zero}) to (${height}) step (${one}) {
    %sum = scf.parallel (%j) = (${zero}) to (${width}) step (${one}) init (${start}) -> i32 {
      %x = memref.load ${from.name}[%i, %j] : ${from.type}
      %square = arith.muli %x, %x : i32
      memref.store %square, ${from.name}[%i, %j] : ${from.type}
      scf.reduce(%x : i32) { ^bb0(%a: i32, %b: i32):
        %c = arith.addi %a, %b : i32
        scf.reduce.return %c : i32 }
    }
    memref.store %sum, ${to.name}[%i] : ${to.type} }`);
  for (const buffer of [from, to]) printBuffer(writer, buffer);
  const program = programOf(seed, writer, [TO_LLVM]);
  const { text } = program;
  const mapped = ["--gpu-map-parallel-loops", "--convert-parallel-loops-to-gpu"];
  const threads = `--convert-scf-to-openmp=num-threads=${writer.between(0, 5)}`;
  const twins = {
    launched: { text, flags: mapped },
    NVVM: { text, flags: [...mapped, ...TO_NVVM] },
    OpenMP: { text, flags: [threads] },
    "OpenMP in LLVM": { text, flags: [threads, "--canonicalize", ...TO_LLVM] },
  };
  return { ...program, twins };
}

/** Each thread gets the total of its cluster of lanes. As loops, each looks at all the others. */
function laneReduction(seed: number, writer: Writer): Program {
  const [size, stride] = [writer.pick([2, 4, 8]), writer.pick([1, 2, 4])];
  const [kind, combine] = writer.pick([
    ["add", "addi"],
    ["maxsi", "maxsi"],
    ["minui", "minui"],
    ["xor", "xori"],
  ]);
  const count = 32 * writer.between(1, 3);
  const [from, to] = [filled(writer, [count]), filled(writer, [count])];
  const [one, threads] = [writer.constant(1), writer.constant(count)];
  const first = `%t - (%t floordiv ${stride} mod ${size}) * ${stride}`;
  const loops = `affine.for %t = 0 to ${count} {
    %x = affine.load ${from.name}[${first}] : ${from.type}
    %total = affine.for %k = 1 to ${size} iter_args(%sum = %x) -> i32 {
      %y = affine.load ${from.name}[${first} + %k * ${stride}] : ${from.type}
      %z = arith.${combine} %sum, %y : i32
      affine.yield %z : i32 }
    memref.store %total, ${to.name}[%t] : ${to.type} }`;
  const kernel = `gpu.launch blocks(%bx, %by, %bz) in (%gx = ${one}, %gy = ${one}, %gz = ${one})
      threads(%t, %ty, %tz) in (%sx = ${threads}, %sy = ${one}, %sz = ${one}) {
    %x = memref.load ${from.name}[%t] : ${from.type}
    %total = gpu.subgroup_reduce ${kind} %x cluster(size = ${size}, stride = ${stride}) : (i32) -> i32
    memref.store %total, ${to.name}[%t] : ${to.type}
    gpu.terminator }`;
  writer.lines.push(loops);
  printBuffer(writer, to);
  const program = programOf(seed, writer, [TO_LLVM]);
  const text = program.text.replace(loops, kernel);
  const expand = "--test-gpu-subgroup-reduce-lowering=expand-to-shuffles";
  const twins = {
    launched: { text, flags: [] },
    shuffles: { text, flags: [expand] },
    NVVM: { text, flags: [expand, ...TO_NVVM] },
  };
  return { ...program, twins };
}

export function kernelProgram(seed: number): Program {
  const writer = new Writer(`kernel ${seed}`);
  return writer.pick([tiledMatmul, parallelNest, laneReduction])(seed, writer);
}
