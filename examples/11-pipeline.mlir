// title: Software-pipeline a loop
// topic: Loops
// about: A read from memory is slow, so a pipelined loop starts the reads of a later round while it
//   computes the present one. Select the pipeline step to see which stage each op was given. The
//   first reads move to a prologue before the loop, values in flight become iter_args, and the last
//   rounds finish in an epilogue.
// flags: --transform-interpreter
// outcome: ok

!row = memref<64xf32>
!lanes = vector<4xf32>

func.func @square(%in: !row, %out: !row) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c64 = arith.constant 64 : index
  %pad = arith.constant 0.0 : f32
  scf.for %i = %c0 to %c64 step %c4 {
    %x = vector.transfer_read %in[%i], %pad : !row, !lanes
    %y = arith.mulf %x, %x : !lanes
    vector.transfer_write %y, %out[%i] : !lanes, !row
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
    // A read takes two cycles, and a round starts in every cycle.
    %kernel = transform.loop.pipeline %loop
      {read_latency = 2, iteration_interval = 1} : (!for) -> !op
    transform.yield
  }
}
