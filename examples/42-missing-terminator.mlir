// title: A block without a terminator
// topic: Side effects and terminators
// about: Control never falls from one block into the next. ^negative ends in an ordinary op, so the
//   verifier rejects it before any pass runs. Add cf.br ^done(%flipped : i32) after the
//   subtraction.
// flags: --cse
// outcome: error

func.func @magnitude(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %below = arith.cmpi slt, %x, %zero : i32
  cf.cond_br %below, ^negative, ^done(%x : i32)
^negative:
  %flipped = arith.subi %zero, %x : i32
^done(%result: i32):
  return %result : i32
}
