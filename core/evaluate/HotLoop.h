#pragma once

#include "evaluate/Plan.h"
#include "evaluate/Recurrence.h"
#include "evaluate/Trace.h"

namespace explorer::evaluate {

class Compiler;

/// Decides when a loop is worth a trace, and which of its plans to run. It goes
/// by steps and not by time, so a run is the same on every machine.
class HotLoop {
public:
  /// Follows one iteration, to where the carried registers hold what the next
  /// one begins with.
  using Iteration = llvm::function_ref<void(Trace &)>;

  /// The machine owns it.
  static HotLoop &make(Machine &machine, llvm::ArrayRef<Register> carried,
                       mlir::TypeRange types);

  /// Runs some of the next `most` iterations, and says how many. If that is
  /// none, the caller runs one itself and calls `ran`.
  uint64_t run(Machine &machine, uint64_t most, Iteration iteration) {
    if (state.plans.empty() && state.credit < state.price)
      return 0;
    return runPlans(machine, most, iteration);
  }
  void ran(uint64_t steps, uint64_t iterations = 1) {
    state.credit += steps;
    state.iterations += iterations;
  }
  void forget() { state = State(); }

  /// Cells that are known to differ from one time to the next.
  llvm::SmallVector<const Cell *, 2> variables;

  // For a loop of blocks.

  /// Runs what it can, as control reaches the header from `from`. False if the
  /// machine has stopped.
  bool arrive(Machine &machine, const Sequence *from);
  const Sequence *header = nullptr;
  llvm::SmallPtrSet<const Sequence *, 4> blocks;
  Recurrence recurrence;

private:
  struct State {
    /// The one that ran last is first.
    std::vector<std::unique_ptr<Plan>> plans;
    Roles roles;
    /// What has run without a plan since the last trace, and how much the next
    /// trace waits for.
    uint64_t credit = 0, iterations = 0, price = 30000;
    /// After a miss, the plans are not tried for some iterations.
    uint64_t pause = 0, nextPause = 0;
    uint64_t fuelAtHeader = 0;
    bool hasLeft = false;
  };

  uint64_t runPlans(Machine &machine, uint64_t most, Iteration iteration);
  bool makePlan(Machine &machine, uint64_t most, Iteration iteration);

  std::vector<Carried> scalars;
  llvm::SmallVector<Tensor *, 1> tensors;
  State state;
};

/// Gives each block that heads a loop its HotLoop. `codeOf` is null for a block
/// that was not compiled.
void findLoops(Compiler &compiler, mlir::Region &region,
               llvm::function_ref<Sequence *(mlir::Block *)> codeOf);

} // namespace explorer::evaluate
