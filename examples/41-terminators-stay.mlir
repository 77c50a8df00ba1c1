// title: CSE and DCE leave terminators alone
// topic: Side effects and terminators
// about: Dead code elimination removes the unused subtraction, and CSE merges the two
//   multiplications. The two branches to ^done are then identical, have no effects and have no
//   users, yet both stay: every block must end in a terminator. Click one to see that answer.
// flags: --transform-interpreter
// outcome: ok

func.func @either(%flag: i1, %x: i32) -> i32 {
  %square = arith.muli %x, %x : i32
  cf.cond_br %flag, ^left, ^right
^left:
  %unused = arith.subi %square, %x : i32
  cf.br ^done(%square : i32)
^right:
  %again = arith.muli %x, %x : i32
  cf.br ^done(%again : i32)
^done(%result: i32):
  return %result : i32
}

// ===== schedule =====
!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(
      %root: !op {transform.readonly}) {
    %func = transform.structured.match
      ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_dce to %func : !op
    transform.apply_cse to %func : !op
    transform.yield
  }
}
