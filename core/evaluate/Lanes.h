#pragma once

#include "evaluate/Kernel.h"
#include "evaluate/View.h"

/// What the vector dialect has in common with LLVM's vectors.
namespace explorer::evaluate {

/// Empty for a scalar.
inline Sizes lanesOf(mlir::Value value) {
  auto type = llvm::dyn_cast<mlir::VectorType>(value.getType());
  return type ? shapeOf(type) : Sizes();
}

/// `result` is `whole` with the cells from `first` on replaced by `part`.
void emitReplace(Compiler &compiler, mlir::Value result, Register whole,
                 Register part, size_t first);
/// These take a position in the leading dimensions. One that is outside gives
/// poison.
void emitExtract(Compiler &compiler, mlir::Value result, mlir::Value vector,
                 llvm::ArrayRef<mlir::OpFoldResult> position);
void emitInsert(Compiler &compiler, mlir::Value result, mlir::Value vector,
                mlir::Value part, llvm::ArrayRef<mlir::OpFoldResult> position);
/// Extracts `result` from `vector`, or if there is a `part`, inserts that.
void emitSubvector(Compiler &compiler, mlir::Value result, mlir::Value vector,
                   mlir::Value part, uint64_t position);
/// Picks rows of the op's two operands. A negative number picks poison.
void emitShuffle(Compiler &compiler, mlir::Operation *op,
                 llvm::ArrayRef<int64_t> rows);
void emitStep(Compiler &compiler, mlir::Operation *op);
void emitVscale(Compiler &compiler, mlir::Operation *op);
/// Of the last dimension.
void emitInterleave(Compiler &compiler, mlir::Operation *op);
void emitDeinterleave(Compiler &compiler, mlir::Value source,
                      mlir::Value result, size_t first, size_t count);

/// Combines the lanes in order, beginning with `start` if there is one. Lanes
/// that the mask turns off are left out.
void emitReduction(Compiler &compiler, llvm::StringRef kernel,
                   mlir::Value result, mlir::Value vector, mlir::Value start,
                   std::optional<Register> mask = std::nullopt);

} // namespace explorer::evaluate
