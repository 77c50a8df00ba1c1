#pragma once

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"

#define GET_OP_CLASSES
#include "Extension.h.inc"

namespace explorer {

/// Adds the ops of Extension.td to the Transform dialect.
void registerExtension(mlir::DialectRegistry &registry);

/// Rewrites each transform.loop.get_parent_for, which stock mlir-opt lacks.
void useUpstreamOps(mlir::Operation *root);

} // namespace explorer
