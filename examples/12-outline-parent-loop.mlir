// title: Find a parent loop and outline it
// topic: Loops
// about: Loops are often easiest to find from an op inside them. Both stores have the same
//   second-nearest loop, so get_parent_for gives one loop, not two: look at its handle. Outlining
//   moves that loop to a new function, whose arguments are the values that it used from outside.
//   Upstream MLIR has dropped get_parent_for; the explorer defines it.
// flags: --transform-interpreter
// outcome: ok

!grid = memref<8x8xf32>

func.func @reset(%a: !grid, %b: !grid, %value: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    scf.for %j = %c0 to %c8 step %c1 {
      memref.store %value, %a[%i, %j] : !grid
      memref.store %value, %b[%j, %i] : !grid
    }
  }
  return
}

// ===== schedule =====
!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(
      %root: !op {transform.readonly}) {
    %stores = transform.structured.match
      ops{["memref.store"]} in %root : (!op) -> !op
    %outer = transform.loop.get_parent_for %stores
      {num_loops = 2} : (!op) -> !op
    %func, %call = transform.loop.outline %outer
      {func_name = "reset_rows"} : (!op) -> (!op, !op)
    transform.yield
  }
}
