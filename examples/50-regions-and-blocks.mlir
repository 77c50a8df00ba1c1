// title: Ops hold regions, regions hold blocks
// topic: Regions and blocks
// about: Open the outline of the IR. The declaration @report has a region with no blocks, as has
//   the missing else of the scf.if. The scf.while has two regions, the scf.execute_region has one
//   with three blocks, and the module @spare has one block with no ops. After the pass, all the
//   control flow of @collatz is blocks of a single region.
// flags: --convert-scf-to-cf
// outcome: ok

module @spare {
}

func.func private @report(i32)

func.func @collatz(%start: i32, %verbose: i1) {
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %end = scf.while (%n = %start) : (i32) -> i32 {
    %more = arith.cmpi ugt, %n, %one : i32
    scf.condition(%more) %n : i32
  } do {
  ^bb0(%n: i32):
    scf.if %verbose {
      func.call @report(%n) : (i32) -> ()
    }
    %next = scf.execute_region -> i32 {
      %is_odd = arith.trunci %n : i32 to i1
      cf.cond_br %is_odd, ^odd, ^even
    ^odd:
      %triple = arith.muli %n, %three : i32
      %up = arith.addi %triple, %one : i32
      scf.yield %up : i32
    ^even:
      %down = arith.shrui %n, %one : i32
      scf.yield %down : i32
    }
    scf.yield %next : i32
  }
  return
}
