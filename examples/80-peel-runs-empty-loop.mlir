// title: A peel that changes the result
// topic: Finding a miscompile
// about: Every step succeeds and the IR verifies, yet the function is now wrong. Peeling the first
//   round off a loop assumes that there is one, so with no elements the peeled copy reads one all
//   the same. Check runs the function before and after on generated inputs, and blames the peel.
//   Remove peel_front to peel the last round instead, and the verdict changes.
// flags: --transform-interpreter --canonicalize
// outcome: ok
// step: 3
// view: tab=Check

func.func @sum_of_evens(%data: memref<16xi32>, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i32
  %sum = scf.for %i = %c0 to %n step %c2
      iter_args(%partial = %zero) -> i32 {
    %x = memref.load %data[%i] : memref<16xi32>
    %next = arith.addi %partial, %x : i32
    scf.yield %next : i32
  }
  return %sum : i32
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
