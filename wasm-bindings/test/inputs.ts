/** A schedule with this body, in which %loop holds the scf.for loops. The body is on line 4. */
export function onLoops(body: string, sequences = ""): string {
  return `module attributes {transform.with_named_sequence} {
transform.named_sequence @__transform_main(%root: ANY) {
%loop = transform.structured.match ops{["scf.for"]} in %root : (ANY) -> FOR
${body}
transform.yield
}
${sequences}
}
`
    .replaceAll("ANY", "!transform.any_op")
    .replaceAll("FOR", '!transform.op<"scf.for">');
}

export const unrollBy = (factor: number): string =>
  onLoops(`transform.loop.unroll %loop {factor = ${factor}} : FOR`);

export const peel = "%main, %rest = transform.loop.peel %loop : (FOR) -> (FOR, FOR)";

/** A loop in steps of 4. With %n for both bounds, upstream's unroller aborts on it. */
export function loop(lower = "%c0", upper = "%c18"): string {
  return `func.func @fill(%n: index, %out: memref<?xindex>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  %c18 = arith.constant 18 : index
  scf.for %i = ${lower} to ${upper} step %c4 {
    memref.store %i, %out[%i] : memref<?xindex>
  }
  return
}
`;
}

/**
 * Once the branch folds, the loop's blocks merge into an op that uses its own result. The
 * repeated constant gives a cse before that something to change.
 */
export const hangsCanonicalize = `func.func @spin(%seed: i32) {
  %never = arith.constant false
  %three = arith.constant 3 : i32
  %again = arith.constant 3 : i32
  cf.cond_br %never, ^head(%seed : i32), ^out
^head(%x: i32):
  %go = arith.cmpi slt, %x, %again : i32
  cf.cond_br %go, ^body, ^out
^body:
  %y = arith.addi %x, %three : i32
  cf.br ^head(%y : i32)
^out:
  return
}
`;
