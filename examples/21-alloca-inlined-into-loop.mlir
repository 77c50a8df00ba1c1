// title: An alloca ends up in a loop
// topic: Allocation scopes
// about: In the input, @checksum frees its buffer each time it returns. Inlining moves the alloca
//   into the caller's loop, and lowering that loop to branches leaves only the function to free it.
//   Every round now takes more stack, though no step failed. Click the alloca at each step to see
//   what frees it.
// flags: --inline --convert-scf-to-cf
// outcome: ok

func.func private @read(memref<256xi8>, index) -> i32

func.func private @checksum(%page: index) -> i32 {
  %buffer = memref.alloca() : memref<256xi8>
  %sum = func.call @read(%buffer, %page)
    : (memref<256xi8>, index) -> i32
  return %sum : i32
}

func.func @scan(%pages: index, %sums: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %page = %c0 to %pages step %c1 {
    %sum = func.call @checksum(%page) : (index) -> i32
    memref.store %sum, %sums[%page] : memref<?xi32>
  }
  return
}
