// title: A dealloc region that yields a value
// topic: OpenMP privatizers
// about: The init and copy regions yield the private variable, but after dealloc there is no
//   variable left, so it must yield nothing. Remove the operand of the last omp.yield. Then try
//   type = firstprivate, which needs a copy region as well.
// outcome: error

llvm.func @open_log(!llvm.ptr)
llvm.func @close_log(!llvm.ptr)

omp.private {type = private} @log : i32 init {
^bb0(%original: !llvm.ptr, %mine: !llvm.ptr):
  llvm.call @open_log(%mine) : (!llvm.ptr) -> ()
  omp.yield(%mine : !llvm.ptr)
} dealloc {
^bb0(%mine: !llvm.ptr):
  llvm.call @close_log(%mine) : (!llvm.ptr) -> ()
  omp.yield(%mine : !llvm.ptr)
}
