#pragma once

#include "trace/Step.h"

namespace explorer {

/// Fills in each step's `before`, `after` and `changed`, without printing. It
/// hashes structure and not addresses, so IR that was made anew as it was
/// counts as unchanged. Add it to the tracer ahead of the observers that read
/// those.
class ChangeDetector : public StepObserver {
public:
  void began(Step &step) override;
  void ended(Step &step) override;

  /// Says that the next step works on other IR, wherever that lies in memory.
  void restart() { last = {}; }

  /// How many ops were in the scope that was hashed last.
  size_t opCount() const { return ops; }
  /// Whether an op there uses a value or a block that is not there.
  bool hasDanglingUse() const { return dangling; }

private:
  uint64_t fingerprint(llvm::ArrayRef<mlir::Operation *> scope);

  /// The IR as it was at the last beginning or end of a step.
  struct {
    llvm::SmallVector<mlir::Operation *, 1> scope;
    uint64_t hash = 0;
    int number = 0;
  } last;
  /// The hash of each running step's scope when it began.
  std::vector<uint64_t> hashesBefore;
  int numbers = 0;
  size_t ops = 0;
  bool dangling = false;
  /// Kept between walks for its capacity.
  llvm::DenseMap<const void *, unsigned> ordinals;
};

} // namespace explorer
