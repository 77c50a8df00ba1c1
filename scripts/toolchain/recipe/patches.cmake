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

# One-Shot Bufferize asks three questions of each read and each write of a
# buffer, and its caches are slower than these answers. Values of one region are
# in the same loop, nothing is reached from a block that has no successors, and
# ops of one region do not exclude each other.
patch(mlir/lib/Dialect/Bufferization/Transforms/OneShotAnalysis.cpp
  "Region *rRead ="
  "if (def.getParentRegion() == uRead->getOwner()->getParentRegion()) continue; Region *rRead ="
  "Block *writeBlock =" "if (readBlock->hasNoSuccessors()) return true; Block *writeBlock ="
  "if (state.insideMutuallyExclusiveRegions("
  "if (readingOp->getParentRegion() != conflictingWritingOp->getParentRegion() && state.insideMutuallyExclusiveRegions(")
