#pragma once

#include "mlir/IR/Operation.h"

namespace explorer::evaluate {

/// Whether a float op adds a term to a running sum, whose order a step may
/// change.
bool accumulates(mlir::Operation *op);

} // namespace explorer::evaluate
