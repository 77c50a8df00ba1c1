#pragma once

#include "evaluate/Compiler.h"

namespace explorer::evaluate {

/// For a cast of arith between floats that no kernel covers: one that scales,
/// that has a rounding mode, or whose type has no zero or no NaN. False for any
/// other op.
bool emitRareFloatCast(Compiler &compiler, mlir::Operation *op);

} // namespace explorer::evaluate
