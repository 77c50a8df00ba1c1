#pragma once

#include "document/Document.h"

#include "mlir/Pass/PassManager.h"

namespace explorer::resume {

/// A place in the outermost pipeline before which all passes have ended.
struct Boundary {
  /// How many of the pipeline's own passes come before it.
  size_t passes = 0;
  /// Where the last of those ends in the flags.
  size_t end = 0;
  /// A hash of all in the flags and the schedule that bears on those passes.
  uint64_t key = 0;
  /// A pass before it may keep something outside the IR for a pass after it.
  bool cutsState = false;
};

struct Outline {
  std::vector<Boundary> boundaries;
  /// Unset if a flag may follow the run as a whole, as --mlir-timing does.
  bool isSumOfPasses = true;
};

/// The outline of `manager`, which was made from the document's flags and has
/// not run. `addedInterpreter` says that the first pass is not from the flags.
Outline outlineOf(const Document &document, mlir::PassManager &manager,
                  bool addedInterpreter);

/// The stretch of `flags` that each of the manager's own passes comes from.
llvm::DenseMap<mlir::Pass *, llvm::StringRef>
flagsOfPasses(const Outline &outline, mlir::PassManager &manager,
              llvm::StringRef flags);

} // namespace explorer::resume
