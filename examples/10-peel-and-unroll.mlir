// title: Peel a loop, then unroll it
// topic: Loops
// about: This loop takes 22 elements four at a time, so every round has to ask how many are left.
//   Peeling splits off the last, partial round: look at the affine.min, which the main loop no
//   longer needs. Unrolling by two then leaves one of its five rounds over, which comes out as a
//   copy after the loop.
// flags: --transform-interpreter
// outcome: ok

func.func private @process(index, index)

func.func @chunks() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c22 = arith.constant 22 : index
  scf.for %i = %c0 to %c22 step %c4 {
    %size = affine.min affine_map<(i) -> (4, 22 - i)>(%i)
    func.call @process(%i, %size) : (index, index) -> ()
  }
  return
}

// ===== schedule =====
!op = !transform.any_op
!for = !transform.op<"scf.for">

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(
      %root: !op {transform.readonly}) {
    %loop = transform.structured.match
      ops{["scf.for"]} in %root : (!op) -> !for
    %main, %rest = transform.loop.peel %loop
      : (!for) -> (!for, !for)
    transform.loop.unroll %main {factor = 2} : !for
    transform.yield
  }
}
