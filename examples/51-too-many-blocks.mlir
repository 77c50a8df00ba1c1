// title: A region that allows only one block
// topic: Regions and blocks
// about: Each op says how many blocks its regions may have, and the body of an scf.for has exactly
//   one. To branch inside a loop, wrap the blocks in scf.execute_region { ... }, which allows any
//   number.
// outcome: error

func.func private @visit(index)

func.func @some(%n: index, %skip: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    cf.cond_br %skip, ^next, ^work
  ^work:
    func.call @visit(%i) : (index) -> ()
    cf.br ^next
  ^next:
    scf.yield
  }
  return
}
