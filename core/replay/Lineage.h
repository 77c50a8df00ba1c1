#pragma once

#include "trace/Step.h"

#include "llvm/ADT/StringSet.h"

#include <deque>

namespace explorer {

/// Follows every payload op through a run by its identity: which step made it,
/// which changed it, and which erased it. It needs a `ChangeDetector`.
class Lineage {
public:
  struct Life {
    llvm::StringRef name;
    /// Only to be compared. These are the locations that its own is fused from.
    llvm::SmallVector<const void *, 1> origins;
    bool allocates = false;
    /// Nothing, for an op of the input.
    std::optional<int> createdBy;
    llvm::SmallVector<int, 0> changedBy;
    std::optional<int> erasedBy;
    /// When it appeared and went, by a clock that ticks at each step's
    /// beginning and end.
    unsigned born = 0;
    unsigned died = 0;
    llvm::hash_code shape = 0;
  };

  Lineage();
  ~Lineage();
  Lineage(const Lineage &) = delete;
  Lineage &operator=(const Lineage &) = delete;

  /// Call at the beginning and the end of every step.
  void follow(const Step &step, bool after);

  /// The life of an op that exists now. Null for an op of a schedule.
  const Life *lifeOf(mlir::Operation *op) const;
  const std::deque<Life> &lives() const { return all; }

private:
  void update(llvm::ArrayRef<mlir::Operation *> scope,
              std::optional<int> cause);
  void noteFree(void *memory);

  std::deque<Life> all;
  /// By the address of the op's allocation.
  llvm::DenseMap<void *, Life *> living;
  llvm::StringSet<> names;
  /// The innermost running step.
  std::optional<int> running;
  int lastSeen = 0;
  bool anyErased = false;
  bool updating = false;
  unsigned clock = 1;
};

} // namespace explorer
