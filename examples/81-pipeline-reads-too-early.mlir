// title: A pipeline that reads too early
// topic: Finding a miscompile
// about: Each round of this running sum reads what the round before it wrote. Pipelining does not
//   look for such a dependence, and starts the reads before those writes. Check shows the input,
//   and the buffer as it should be and as it now is. Open the Run tab to try numbers of your own,
//   before and after the step.
// flags: --transform-interpreter --canonicalize
// outcome: ok
// step: 3
// view: tab=Check

func.func @running_sum(%data: memref<8xi32>) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c1 to %c8 step %c1 {
    %last = arith.subi %i, %c1 : index
    %sum = memref.load %data[%last] : memref<8xi32>
    %x = memref.load %data[%i] : memref<8xi32>
    %next = arith.addi %sum, %x : i32
    memref.store %next, %data[%i] : memref<8xi32>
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
    %kernel = transform.loop.pipeline %loop : (!for) -> !for
    transform.yield
  }
}
