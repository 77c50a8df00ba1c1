#pragma once

#include "trace/Step.h"

namespace explorer {

/// Follows each silenceable failure from the step where it began, through the
/// steps that pass it up, until it is reported or dropped.
class HeldFailures {
public:
  struct Fate {
    /// The step's failures that did not come from one of its children.
    llvm::SmallVector<const mlir::Diagnostic *> own;
    /// The steps whose failures this one dropped.
    std::vector<int> suppressed;
  };

  void began() { held.emplace_back(); }
  Fate ended(const Step &step);

  /// If this diagnostic is a failure that the running step held, lets go of it
  /// and returns the step where it began.
  std::optional<int> reported(const mlir::Diagnostic &diagnostic);

private:
  struct Failure {
    mlir::Location location;
    std::string text;
    /// The steps that failed with it, the one where it began first.
    std::vector<int> steps;
  };

  static std::optional<Failure> take(std::vector<Failure> &from,
                                     const mlir::Diagnostic &diagnostic);

  /// What the children of each running step have returned to it.
  std::vector<std::vector<Failure>> held{1};
};

} // namespace explorer
