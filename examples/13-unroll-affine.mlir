// title: Unroll an affine loop
// topic: Loops
// about: The same unroll op works on affine.for. Four does not divide ten, so the unrolled loop
//   stops at 8 and a second loop does the last two rounds. The pass after it folds each
//   affine.apply into the load or store that uses it.
// flags: --transform-interpreter --canonicalize
// outcome: ok

func.func @copy(%from: memref<10xi32>, %to: memref<10xi32>) {
  affine.for %i = 0 to 10 {
    %x = affine.load %from[%i] : memref<10xi32>
    affine.store %x, %to[%i] : memref<10xi32>
  }
  return
}

// ===== schedule =====
!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(
      %root: !op {transform.readonly}) {
    %loop = transform.structured.match
      ops{["affine.for"]} in %root : (!op) -> !op
    transform.loop.unroll %loop {factor = 4} : !op
    transform.yield
  }
}
