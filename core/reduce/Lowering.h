#pragma once

#include "mlir/IR/Operation.h"
#include "mlir/IR/OwningOpRef.h"

namespace explorer::reduce {

/// A named sequence that a lowering may call for. The file must then have it.
constexpr llvm::StringLiteral decomposition = "decompose_softmax";
mlir::OwningOpRef<mlir::Operation *>
makeDecomposition(mlir::MLIRContext *context);

/// Lowers each of the modules for mlir-runner, and gives the elements of the
/// one pipeline that did so. Nothing if ops are left that it cannot run. With
/// `checksBounds`, an access out of bounds aborts.
std::optional<std::vector<std::string>>
lowerAll(llvm::ArrayRef<mlir::Operation *> modules, bool checksBounds);

} // namespace explorer::reduce
