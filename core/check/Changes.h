#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace explorer::check {

/// The ops inside the functions and other members of `own` that `other` does
/// not have as often, with the same attributes, types, location, surroundings
/// and makers of their operands. They are in the order of the text.
std::vector<mlir::Operation *> changedOps(mlir::ModuleOp own,
                                          mlir::ModuleOp other);

} // namespace explorer::check
