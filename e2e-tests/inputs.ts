import { hangsCanonicalize } from "../wasm-bindings/test/inputs.ts";

/** A function with one loop of the given trip count, in steps of 4. */
export function loop(name = "fill", end = 18): string {
  return `func.func @${name}(%data: memref<?xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %end = arith.constant ${end} : index
  scf.for %i = %c0 to %end step %c4 {
    memref.store %x, %data[%i] : memref<?xf32>
  }
  return
}
`;
}

/** A schedule whose ops begin on line 5, after which come any other named sequences. */
export function schedule(ops: string[], sequences = ""): string {
  return `!op = !transform.any_op
!for = !transform.op<"scf.for">
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
${ops.map((op) => `    ${op}\n`).join("")}    transform.yield
  }
${sequences}}
`;
}

export const match = (handle: string, name: string, type = "!op"): string =>
  `${handle} = transform.structured.match ops{["${name}"]} in %root : (!op) -> ${type}`;
export const MATCH_LOOP = match("%loop", "scf.for", "!for");
export const PEEL = "%main, %rest = transform.loop.peel %loop : (!for) -> (!for, !for)";
export const unroll = (handle: string, factor: number): string =>
  `transform.loop.unroll ${handle} {factor = ${factor}} : !for`;

export const PEEL_AND_UNROLL = {
  payload: loop(),
  schedule: schedule([MATCH_LOOP, PEEL, unroll("%main", 2)]),
};

export const REDUNDANT = `func.func @twice(%x: i32) -> i32 {
  %a = arith.muli %x, %x : i32
  %b = arith.muli %x, %x : i32
  %sum = arith.addi %a, %b : i32
  return %sum : i32
}
`;

/** Upstream's unrolling takes equal bounds to be constants, and aborts when they are not. */
export const CRASH = {
  payload: loop().replace("%x: f32", "%x: f32, %n: index").replace("%c0 to %end", "%n to %n"),
  schedule: schedule([MATCH_LOOP, 'transform.annotate %loop "seen" : !for', unroll("%loop", 2)]),
};

/** Upstream's canonicalizer never finishes folding the addition, once it is its own operand. */
export const HANG = {
  payload: hangsCanonicalize,
  flags: "--cse --canonicalize",
};

export function nestedModules(depth: number): string {
  return "module {\n".repeat(depth) + "}\n".repeat(depth);
}
