#pragma once

#include "trace/Step.h"

#include <functional>

namespace explorer {

/// Keeps a sum over the IR up to date through a run. A step that is confined to
/// some functions costs a look at those only. It needs a `ChangeDetector`.
class RunningTotal {
public:
  using Measure = std::function<uint64_t(llvm::ArrayRef<mlir::Operation *>)>;

  explicit RunningTotal(Measure measure) : measure(std::move(measure)) {}

  /// Call at the beginning and the end of every step.
  uint64_t at(const Step &step, bool after) {
    bool isLocal = isAdditive && step.isLocal();
    std::optional<uint64_t> partBefore;
    if (after)
      partBefore = parts.pop_back_val();
    else
      parts.push_back(isLocal ? std::optional(measure(step.scope))
                              : std::nullopt);
    int number = after ? step.after : step.before;
    if (auto known = totals.find(number); known != totals.end())
      return known->second;
    uint64_t total =
        isLocal && partBefore
            ? totals.at(step.before) - *partBefore + measure(step.scope)
            : measure(step.roots);
    totals[number] = total;
    return total;
  }

  /// Unset it to measure the whole IR after every change.
  bool isAdditive = true;

private:
  Measure measure;
  llvm::DenseMap<int, uint64_t> totals;
  /// What the scope of each running step measured when it began.
  llvm::SmallVector<std::optional<uint64_t>> parts;
};

} // namespace explorer
