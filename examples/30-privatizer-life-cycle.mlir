// title: The life cycle of a private variable
// topic: OpenMP privatizers
// about: An omp.private is a recipe for each thread's own copy of a variable. Here the variable
//   points to a number on the heap: init allocates one, copy gives it the original's value, and
//   dealloc frees it. Click the recipe to see its life cycle and its users. Then translate the
//   result to LLVM IR, where the three regions are inlined around the call to @work, with the call
//   to @free last.
// flags: --convert-to-llvm
// outcome: ok

llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @work(!llvm.ptr)

omp.private {type = firstprivate} @boxed : !llvm.ptr init {
^bb0(%original: !llvm.ptr, %mine: !llvm.ptr):
  %bytes = arith.constant 8 : i64
  %box = llvm.call @malloc(%bytes) : (i64) -> !llvm.ptr
  llvm.store %box, %mine : !llvm.ptr, !llvm.ptr
  omp.yield(%mine : !llvm.ptr)
} copy {
^bb0(%original: !llvm.ptr, %mine: !llvm.ptr):
  %from = llvm.load %original : !llvm.ptr -> !llvm.ptr
  %to = llvm.load %mine : !llvm.ptr -> !llvm.ptr
  %number = llvm.load %from : !llvm.ptr -> f64
  llvm.store %number, %to : f64, !llvm.ptr
  omp.yield(%mine : !llvm.ptr)
} dealloc {
^bb0(%mine: !llvm.ptr):
  %box = llvm.load %mine : !llvm.ptr -> !llvm.ptr
  llvm.call @free(%box) : (!llvm.ptr) -> ()
  omp.yield
}

func.func @team(%shared: !llvm.ptr) {
  omp.parallel private(@boxed %shared -> %mine : !llvm.ptr) {
    llvm.call @work(%mine) : (!llvm.ptr) -> ()
    omp.terminator
  }
  return
}
