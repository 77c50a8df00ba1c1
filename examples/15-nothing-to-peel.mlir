// title: Nothing to peel
// topic: Loops
// about: The step divides the range evenly, so there is no partial round to split off, and peeling
//   fails silenceably. Nothing here recovers from that, so it becomes the error of the run. Change
//   the step to 5 and it works.
// flags: --transform-interpreter
// outcome: error

func.func @clear(%data: memref<16xf32>) {
  %c0 = arith.constant 0 : index
  %step = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  %zero = arith.constant 0.0 : f32
  scf.for %i = %c0 to %c16 step %step {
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
    %loop = transform.structured.match
      ops{["scf.for"]} in %root : (!op) -> !for
    %main, %rest = transform.loop.peel %loop
      : (!for) -> (!for, !for)
    transform.yield
  }
}
