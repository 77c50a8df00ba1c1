#pragma once

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"

#define GET_OP_CLASSES
#include "LoopExtension.h.inc"

namespace explorer {

/// Adds the ops of LoopExtension.td to the Transform dialect.
void registerLoopExtension(mlir::DialectRegistry &registry);

} // namespace explorer
