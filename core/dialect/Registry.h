#pragma once

#include "mlir/IR/DialectRegistry.h"

namespace explorer {

/// What stock mlir-opt registers, and the explorer's Transform extension. The
/// first call also registers every pass.
mlir::DialectRegistry &registry();

} // namespace explorer
