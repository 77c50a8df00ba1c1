// title: An alloca changes scope
// topic: Allocation scopes
// about: Stack memory is freed when the nearest enclosing op with the AutomaticAllocationScope
//   trait ends. Click the alloca at each step to see which op that is: first the
//   memref.alloca_scope, then the loop, once canonicalization has removed that needless scope, and
//   after hoisting the function, so that one buffer serves every round.
// flags: --canonicalize --buffer-loop-hoisting
// outcome: ok

func.func private @fill(memref<16xf32>, index)

func.func @rounds(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    memref.alloca_scope {
      %scratch = memref.alloca() : memref<16xf32>
      func.call @fill(%scratch, %i) : (memref<16xf32>, index) -> ()
    }
  }
  return
}
