// title: No such parent loop
// topic: Loops
// about: get_parent_for looks for scf.for unless told otherwise, and this loop is an affine.for.
//   The failure is silenceable: nothing was changed, so an enclosing op could have recovered. Its
//   note points at the op whose parent was sought. Add {affine = true} after %load to put it right.
// flags: --transform-interpreter
// outcome: error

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
    %load = transform.structured.match
      ops{["affine.load"]} in %root : (!op) -> !op
    %loop = transform.loop.get_parent_for %load
      : (!op) -> !op
    transform.loop.unroll %loop {factor = 2} : !op
    transform.yield
  }
}
