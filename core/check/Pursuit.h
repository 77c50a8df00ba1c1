#pragma once

#include "check/Inputs.h"
#include "check/Reach.h"

namespace explorer::check {

/// Goes after the changed code and the outcomes of comparisons that the inputs
/// so far have not reached.
struct Pursuit {
  void run();

  Inputs &inputs;
  const Landmarks &landmarks;
  llvm::MutableArrayRef<Reach> reaches;
  /// For steering, and as many again for sizes at random.
  uint64_t steps;
  /// How many of those sizes are tried at most.
  size_t rounds;
  /// Compares the versions on an input, which adds to the reaches. False once
  /// there is a difference, and so nothing more to look for.
  llvm::function_ref<bool(const Trial &)> examine;
  /// All that the check has spent.
  llvm::function_ref<uint64_t()> cost;
};

} // namespace explorer::check
