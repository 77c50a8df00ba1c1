#pragma once

#include "evaluate/Compiler.h"

namespace explorer::evaluate {

/// Joins all the op's operands along one dimension.
void emitConcat(Compiler &compiler, mlir::Operation *op, uint64_t dim);

} // namespace explorer::evaluate
