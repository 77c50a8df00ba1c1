// title: An alternative that is rolled back
// topic: Debugging a schedule
// about: transform.alternatives tries each region on a clone of the function, and keeps the first
//   that succeeds. The first one marks the loop, then fails to peel it, so the clone is thrown
//   away, mark and all. Its steps stay in the timeline with their diffs. The second one unrolls.
// flags: --transform-interpreter
// outcome: ok

func.func @clear(%data: memref<16xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  %zero = arith.constant 0.0 : f32
  scf.for %i = %c0 to %c16 step %c4 {
    memref.store %zero, %data[%i] : memref<16xf32>
  }
  return
}

// ===== schedule =====
!op = !transform.any_op
!for = !transform.op<"scf.for">

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(
      %root: !op {transform.readonly}) {
    %func = transform.structured.match
      ops{["func.func"]} in %root : (!op) -> !op
    transform.alternatives %func : !op {
    ^bb0(%clone: !op):
      %loop = transform.structured.match
        ops{["scf.for"]} in %clone : (!op) -> !for
      transform.annotate %loop "peeled" : !for
      %main, %rest = transform.loop.peel %loop
        : (!for) -> (!for, !for)
    }, {
    ^bb0(%clone: !op):
      %loop = transform.structured.match
        ops{["scf.for"]} in %clone : (!op) -> !for
      transform.loop.unroll %loop {factor = 2} : !for
    }
    transform.yield
  }
}
