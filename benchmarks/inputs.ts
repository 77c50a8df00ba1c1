// The documents that are measured.
import assert from "node:assert";
import { globSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type Document, makeDocument } from "#client";
import { withPasses } from "../conformance/resume/edits.ts";
import { type Example, parseExample } from "../examples/parse.ts";

const lines = (length: number, line: (index: number) => string): string =>
  Array.from({ length }, (_, index) => line(index)).join("\n");

export const lineCount = ({ payload }: Document): number => payload.trimEnd().split("\n").length;

export const ADDED_PASS = "cse";
export const EDITED_PASS = "symbol-dce";

export function appending(document: Document, passes: string[]): Document {
  return { ...document, flags: withPasses(document.flags, [], passes) };
}

/** The gallery's examples that succeed, and that upstream's mlir-opt can run too. */
export function examples(): Example[] {
  return globSync(join(import.meta.dirname, "../examples/*.mlir"))
    .sort()
    .map((path) => parseExample(basename(path, ".mlir"), readFileSync(path, "utf8")))
    .filter(({ outcome }) => outcome === "ok")
    .filter(({ document }) => !/loop\.get_parent_for|apply_patterns\.pdl/.test(document.schedule));
}

export function example(name: string): Example {
  const found = examples().find((example) => example.name === name);
  assert(found, `There is no example ${name}`);
  return found;
}

function schedule(ops: string, loop = "scf.for"): string {
  return `!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %loops = transform.structured.match ops{["${loop}"]} in %root : (!op) -> !op
    ${ops}
    transform.yield
  }
}
`;
}

const forEachLoop = (ops: string, loop?: string): string =>
  schedule(`transform.foreach %loops : !op {\n^bb0(%loop: !op):\n${ops}\n}`, loop);

/** Functions of `length` lines, 12 at least. Each has a loop, and work for canonicalize and cse. */
function functions(count: number, length: number): string {
  const chain = length - 11;
  const link = (i: number): string =>
    `    %v${i + 1} = arith.${i % 2 ? "muli" : "addi"} %v${i}, %x : i32`;
  return lines(
    count,
    (index) => `func.func @f${index}(%data: memref<64xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = arith.constant 64 : index
  scf.for %i = %c0 to %end step %c1 {
    %at = arith.addi %i, %c0 : index
    %v0 = memref.load %data[%at] : memref<64xi32>
${lines(chain, link)}
    memref.store %v${chain}, %data[%i] : memref<64xi32>
  }
  return
}`,
  );
}

/** Two steps for each function. */
export function manyFunctions(count: number): Document {
  const flags = "--pass-pipeline='builtin.module(func.func(canonicalize,cse))'";
  return makeDocument({ payload: functions(count, 12), flags });
}

/** The same few steps, whatever the size. */
export function lowering(count: number): Document {
  const flags = "--canonicalize --cse --convert-scf-to-cf --convert-to-llvm --canonicalize";
  return makeDocument({ payload: functions(count, 30), flags });
}

/** One step for each loop. `printing` prints the module after each, as one must with mlir-opt. */
export function manyLoops(count: number, printing = false): Document {
  const loop = `  affine.for %i = 0 to 2 {\n    affine.store %x, %data[%i] : memref<2xf32>\n  }`;
  const unroll = "transform.loop.unroll %loop {factor = 2} : !op";
  return makeDocument({
    payload: `func.func @f(%data: memref<2xf32>, %x: f32) {\n${lines(count, () => loop)}\n  return\n}`,
    schedule: forEachLoop(printing ? `${unroll}\ntransform.print` : unroll, "affine.for"),
    flags: "--transform-interpreter",
  });
}

/** Its steps, each of which changes the IR a little, can be varied apart from its size. */
export function annotating(count: number, length: number, stepsEach: number): Document {
  return makeDocument({
    payload: functions(count, length),
    schedule: forEachLoop(lines(stepsEach, (i) => `transform.annotate %loop "mark${i}" : !op`)),
    flags: "--transform-interpreter",
  });
}

/** It has handles, rewrites and ops with a history, so every feature has something to show. */
export function unrolling(count: number): Document {
  return makeDocument({
    payload: functions(count, 15),
    schedule: schedule("transform.loop.unroll %loops {factor = 2} : !op"),
    flags: "--transform-interpreter --canonicalize",
  });
}

export function flatFunction(ops: number): Document {
  const body = lines(ops, (i) => `  %v${i} = arith.addi %x, %x : i32`);
  return makeDocument({ payload: `func.func @flat(%x: i32) {\n${body}\n  return\n}` });
}

const TOSA_TO_LLVM = [
  "func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-tensor,tosa-to-arith),canonicalize,cse",
  "one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops",
  "expand-strided-metadata,lower-affine,convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts",
];

/** Layers as in a language model, in TOSA: a normalization, a gated projection and a residual. */
export function model(layers: number): Document {
  const layer = (i: number): string => `
  %square${i} = tosa.mul %x${i}, %x${i}, %shift : (!x, !x, !shift) -> !x
  %sum${i} = tosa.reduce_sum %square${i} {axis = 2 : i32} : (!x) -> !column
  %scale${i} = tosa.rsqrt %sum${i} : (!column) -> !column
  %normal${i} = tosa.mul %x${i}, %scale${i}, %shift : (!x, !column, !shift) -> !x
  %turned${i} = tosa.transpose %w${i} {perms = array<i32: 0, 2, 1>} : (!w) -> !w
  %up${i} = tosa.matmul %normal${i}, %turned${i}, %zero, %zero : (!x, !w, !zero, !zero) -> !x
  %gate${i} = tosa.sigmoid %up${i} : (!x) -> !x
  %gated${i} = tosa.mul %up${i}, %gate${i}, %shift : (!x, !x, !shift) -> !x
  %down${i} = tosa.matmul %gated${i}, %w${i}, %zero, %zero : (!x, !w, !zero, !zero) -> !x
  %x${i + 1} = tosa.add %x${i}, %down${i} : (!x, !x) -> !x`;
  return makeDocument({
    payload: `!x = tensor<1x16x256xf32>
!w = tensor<1x256x256xf32>
!column = tensor<1x16x1xf32>
!shift = tensor<1xi8>
!zero = tensor<1xf32>
func.func @model(%x0: !x${Array.from({ length: layers }, (_, i) => `, %w${i}: !w`).join("")}) -> !x {
  %shift = "tosa.const"() {values = dense<0> : !shift} : () -> !shift
  %zero = "tosa.const"() {values = dense<0.0> : !zero} : () -> !zero
${lines(layers, layer)}
  return %x${layers} : !x
}`,
    flags: `--pass-pipeline='builtin.module(${TOSA_TO_LLVM.join(",")})'`,
  });
}

/** In its middle is a parallel reduction, which specializing erases while it is still in use. */
export function crashingModel(layers: number): Document {
  const crash = `%c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %length = "tensor.rank"(%any) : (tensor<*xf32>) -> index
  %end = affine.min affine_map<(n) -> (8, n)>(%length)
  %total = scf.parallel (%i) = (%c0) to (%end) step (%c1) init (%c0) -> index {
    scf.reduce(%i : index) {
    ^bb0(%left: index, %right: index):
      %both = arith.addi %left, %right : index
      scf.reduce.return %both : index
    }
  }
  vector.print %total : index
  `;
  const payload = model(layers)
    .payload.replace("(%x0: !x", "(%any: tensor<*xf32>, %x0: !x")
    .replace(`%square${layers >> 1} =`, (line) => crash + line);
  const passes = [TOSA_TO_LLVM[0], "canonicalize,cse,scf-parallel-loop-specialization"];
  return makeDocument({ payload, flags: `--pass-pipeline='builtin.module(${passes})'` });
}
