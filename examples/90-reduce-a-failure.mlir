// title: From a failing program to a bug report
// topic: Reporting a bug
// about: The peel reports success, but leaves IR that does not verify. Which of these ops does it
//   take? Click Reduce beside the message. The explorer deletes whatever the failure can do without,
//   and opens what is left as a new document, with a RUN line for stock mlir-opt. Share then gives
//   a report for upstream's tracker, and Undo brings this one back.
// flags: --transform-interpreter --canonicalize --cse
// outcome: error
// step: 3

func.func private @scale(%x: f32, %by: f32) -> f32 {
  %y = arith.mulf %x, %by : f32
  return %y : f32
}

func.func @mean(%data: memref<64xf32>, %from: i32, %to: i32) -> f32 {
  %step = arith.constant 3 : i32
  %zero = arith.constant 0.0 : f32
  %half = arith.constant 0.5 : f32
  %sum = scf.for %i = %from to %to step %step
      iter_args(%partial = %zero) -> f32 : i32 {
    %at = arith.index_cast %i : i32 to index
    %x = memref.load %data[%at] : memref<64xf32>
    %scaled = func.call @scale(%x, %half) : (f32, f32) -> f32
    %next = arith.addf %partial, %scaled : f32
    scf.yield %next : f32
  }
  %count = arith.subi %to, %from : i32
  %divisor = arith.sitofp %count : i32 to f32
  %mean = arith.divf %sum, %divisor : f32
  return %mean : f32
}

// ===== schedule =====
!op = !transform.any_op
!for = !transform.op<"scf.for">

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(
      %root: !op {transform.readonly}) {
    %loop = transform.structured.match
      ops{["scf.for"]} in %root : (!op) -> !for
    %first, %rest = transform.loop.peel %loop
      {peel_front = true} : (!for) -> (!for, !for)
    transform.yield
  }
}
