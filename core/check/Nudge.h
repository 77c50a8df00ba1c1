#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace explorer::check {

/// Moves by one last place each float constant of `later` that `original` does
/// not have and that looks rounded. False if there is none.
///
/// A step that folds `0.1 * 3`, or turns a division into a product, rounds once
/// and for all. Higher precision does not take that back, so the rounding's
/// effect is measured by doing it again.
bool nudgeNewConstants(mlir::ModuleOp later, mlir::ModuleOp original);

} // namespace explorer::check
