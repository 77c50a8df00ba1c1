// title: A handle used after it was invalidated
// topic: Debugging a schedule
// about: Unrolling consumes the handle to the loop, and with it every handle to an op inside. Look
//   at the handles after the unroll step: %store is already invalidated there, one step before its
//   use fails. Move the match of the store below the unroll, and it finds both copies.
// flags: --transform-interpreter
// outcome: error

func.func @clear(%data: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %zero = arith.constant 0.0 : f32
  scf.for %i = %c0 to %c8 step %c1 {
    memref.store %zero, %data[%i] : memref<8xf32>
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
    %store = transform.structured.match
      ops{["memref.store"]} in %root : (!op) -> !op
    transform.loop.unroll %loop {factor = 2} : !op
    transform.annotate %store "streaming" : !op
    transform.yield
  }
}
