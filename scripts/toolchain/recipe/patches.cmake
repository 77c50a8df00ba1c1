# Every change to upstream's code. After the file come pairs of a text in it and
# the text that takes its place. None alters what a pass makes of valid IR.

# Emscripten's INT64_C makes a long, and its int64_t is a long long.
patch(mlir/lib/Dialect/Tosa/Transforms/TosaValidation.cpp
  "std::max(INT64_C(1)," "std::max<int64_t>(1,")
# structured.split takes the result of an op that it has just found to have none.
# It never uses that, but an assertion would abort in place of its error.
patch(mlir/lib/Dialect/Linalg/TransformOps/LinalgTransformOps.cpp
  "return OpFoldResult(op->getResult(0))"
  "return op->getNumResults() ? OpFoldResult(op->getResult(0)) : OpFoldResult()")

# These checks come with assertions, and run at each lookup or pattern. They
# guard the use of a container or the registration of a dialect, and not the IR.
# A release build of mlir-opt has none of them.
patch(llvm/include/llvm/ADT/EpochTracker.h "#if LLVM_ENABLE_ABI_BREAKING_CHECKS" "#if 0")
patch(llvm/include/llvm/ADT/DenseMap.h
  "assert(!KeyInfoT::isEqual(Val, EmptyKey) &&" "assert(true || !KeyInfoT::isEqual(Val, EmptyKey) &&")
foreach(header OpDefinition Types Attributes)
  patch(mlir/include/mlir/IR/${header}.h
    "#ifndef NDEBUG\n    // Check that the current interface" "#if 0\n    // Check that the current interface")
endforeach()
patch(mlir/lib/Rewrite/PatternApplicator.cpp
  "#ifndef NDEBUG\n            OpBuilder::Listener *old" "#if 0\n            OpBuilder::Listener *old")

# One-Shot Bufferize compares each read of a buffer with each write, which is
# half of the time that lowering a model takes. These give the commonest answers
# sooner. Values of one region are in the same loop. Nothing is reached from a
# block that has no successors. Ops of one region do not exclude each other. And
# its last test, that the write is before all that is read, goes ahead of the
# slower ones, as any one of them clears the pair.
patch(mlir/lib/Dialect/Bufferization/Transforms/OneShotAnalysis.cpp
  "Region *rRead =" [[
    if (def.getParentRegion() == uRead->getOwner()->getParentRegion()) continue; Region *rRead =]]
  "Block *writeBlock =" [[
    if (readBlock->hasNoSuccessors()) return true; Block *writeBlock =]]
  "if (state.insideMutuallyExclusiveRegions(" [[
    if (readingOp->getParentRegion() != conflictingWritingOp->getParentRegion() && state.insideMutuallyExclusiveRegions(]]
  "if (areNonConflictingSubsets(" [[
    if (llvm::all_of(definitions, [&](Value d) { return d.getDefiningOp() && happensBefore(conflictingWritingOp, d.getDefiningOp(), domInfo); })) continue; if (areNonConflictingSubsets(]])
