#pragma once

#include "evaluate/Branches.h"

/// Parallel loops, whose iterations are watched for races.
namespace explorer::evaluate {

/// The iterations of a parallel loop, numbered in row-major order.
class Iterations {
public:
  bool count(Meter &meter, llvm::ArrayRef<Range> loops);
  uint64_t size() const { return countOf(counts); }
  /// Gives the body's first arguments their values.
  void enter(const Body &body, uint64_t number) const;
  /// Such as "iteration (0, 8)", by the induction variables.
  std::string nameOf(uint64_t number) const;

private:
  Sizes valuesAt(uint64_t number) const;

  llvm::SmallVector<Range, 3> ranges;
  Sizes counts;
};

/// Runs a parallel loop's iterations in row-major order, and watches for races.
/// Each ends with `after`, which may add to the `results`. Concurrency explains
/// `privateSince`.
bool runParallel(Machine &machine, const Body &body,
                 llvm::ArrayRef<Range> ranges,
                 llvm::function_ref<bool()> after = {},
                 llvm::ArrayRef<Register> results = {},
                 uint32_t privateSince = Concurrency::never);

/// Before an op that reads or writes part of a shared output of an scf.forall,
/// notes that access. It does nothing for any other op.
void watchSharedOutputs(Compiler &compiler, mlir::Operation *op);

/// Such as "(0, 1)".
std::string tupleOf(llvm::ArrayRef<int64_t> numbers);

} // namespace explorer::evaluate
