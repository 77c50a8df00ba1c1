#pragma once

#include "document/Document.h"

#include "mlir/Pass/PassManager.h"

namespace explorer::resume {

/// A place in the outermost pipeline at which a run can be taken up again.
struct Boundary {
  /// How many of the pipeline's own passes come before it.
  size_t passes = 0;
  /// A hash of all in the flags and the schedule that bears on those passes.
  uint64_t key = 0;
  /// A pass before it may keep something outside the IR for a pass after it.
  bool cutsState = false;
};

/// The boundaries of `manager`, which was made from the document's flags and
/// has not run. There are none if a flag follows the run as a whole, as
/// --mlir-timing does. `addedInterpreter` says that the first pass is not from
/// the flags.
std::vector<Boundary> boundariesOf(const Document &document,
                                   mlir::PassManager &manager,
                                   bool addedInterpreter);

} // namespace explorer::resume
