#pragma once

#include "evaluate/Compiler.h"

/// The affine ops that convert between one index and several.
namespace explorer::evaluate {

void emitDelinearize(Compiler &compiler, mlir::Operation *op);
void emitLinearize(Compiler &compiler, mlir::Operation *op);

} // namespace explorer::evaluate
