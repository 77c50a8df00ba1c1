// title: Why one loop dies and another stays
// topic: Side effects and terminators
// about: Nothing uses the result of either loop. A loop has the effects of the ops inside it, and
//   scf.yield has none, so the first loop is removed whole. Click the second to ask why it was not:
//   it holds a store, which writes to memory.
// flags: --canonicalize
// outcome: ok

func.func @sums(%data: memref<32xi32>, %out: memref<i32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %zero = arith.constant 0 : i32
  %dead = scf.for %i = %c0 to %c32 step %c1
      iter_args(%sum = %zero) -> i32 {
    %x = memref.load %data[%i] : memref<32xi32>
    %next = arith.addi %sum, %x : i32
    scf.yield %next : i32
  }
  %kept = scf.for %i = %c0 to %c32 step %c1
      iter_args(%sum = %zero) -> i32 {
    %x = memref.load %data[%i] : memref<32xi32>
    %next = arith.addi %sum, %x : i32
    memref.store %next, %out[] : memref<i32>
    scf.yield %next : i32
  }
  return
}
