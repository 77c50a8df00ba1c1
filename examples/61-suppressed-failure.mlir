// title: A failure that mlir-opt never mentions
// topic: Debugging a schedule
// about: foreach_match tries the matcher on every op, and runs the action on those that match. The
//   loop in @even has no partial round, so peeling it fails, and failures(suppress) drops the
//   failure: the run succeeds and mlir-opt says nothing. Find the suppressed step in the timeline
//   to read its message.
// flags: --transform-interpreter
// outcome: ok

func.func @ragged(%data: memref<18xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c18 = arith.constant 18 : index
  %zero = arith.constant 0.0 : f32
  scf.for %i = %c0 to %c18 step %c4 {
    memref.store %zero, %data[%i] : memref<18xf32>
  }
  return
}

func.func @even(%data: memref<16xf32>) {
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
  transform.named_sequence @is_loop(
      %candidate: !op {transform.readonly}) -> !op {
    transform.match.operation_name %candidate ["scf.for"] : !op
    transform.yield %candidate : !op
  }

  transform.named_sequence @peel(
      %match: !op {transform.readonly}) {
    transform.sequence %match : !op failures(suppress) {
    ^bb0(%target: !op):
      %loop = transform.cast %target : !op to !for
      %main, %rest = transform.loop.peel %loop
        : (!for) -> (!for, !for)
    }
    transform.yield
  }

  transform.named_sequence @__transform_main(
      %root: !op {transform.consumed}) {
    %updated = transform.foreach_match in %root
      @is_loop -> @peel : (!op) -> !op
    transform.yield
  }
}
