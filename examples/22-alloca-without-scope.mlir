// title: An alloca that nothing frees
// topic: Allocation scopes
// about: Neither scf.execute_region nor the module has the AutomaticAllocationScope trait, so
//   nothing would ever free this buffer, and the verifier rejects the input. The error lists the
//   ancestors that it tried. Change scf.execute_region to func.func @main(), and scf.yield to
//   return.
// outcome: error

scf.execute_region {
  %counter = memref.alloca() : memref<i32>
  %zero = arith.constant 0 : i32
  memref.store %zero, %counter[] : memref<i32>
  scf.yield
}
