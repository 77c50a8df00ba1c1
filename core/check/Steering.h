#pragma once

#include "check/Inputs.h"

namespace explorer::check {

/// Makes inputs on which the two sides of a comparison meet and cross. It turns
/// one size or argument at a time, and finds where to by the secant method.
struct Steering {
  /// Begins from an input on which the comparison ran.
  void steer(const Trial &from);

  Inputs &inputs;
  /// For one run of the original.
  uint64_t steps;
  /// Runs what else needs running on a new input, and gives the comparison's
  /// first operand less its second, where they came nearest.
  llvm::function_ref<std::optional<double>(const Trial &)> distance;
  /// Whether there is nothing more to find, or no more time.
  llvm::function_ref<bool()> isDone;
};

} // namespace explorer::check
