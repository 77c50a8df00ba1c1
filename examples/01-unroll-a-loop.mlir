// title: A first unroll
// topic: Start here
// about: The smallest schedule that does something. Its first op finds the loop and returns a
//   handle to it. The second unrolls whatever the handle holds, so the body appears twice and the
//   loop takes steps of two. Try a factor of 8, and no loop is left; try 3, and a second loop takes
//   the rounds that are left over.
// flags: --transform-interpreter
// outcome: ok

func.func @clear(%buffer: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    memref.store %zero, %buffer[%i] : memref<8xf32>
  }
  return
}

// ===== schedule =====
!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(
      %root: !op {transform.readonly}) {
    %loop = transform.structured.match
      ops{["scf.for"]} in %root : (!op) -> !op
    transform.loop.unroll %loop {factor = 2} : !op
    transform.yield
  }
}
