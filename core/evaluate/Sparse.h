#pragma once

#include "evaluate/View.h"

/// A sparse tensor is held as the dense tensor that it stands for. Its entries
/// are the elements that are not zero, and what its dense levels add to those.
namespace explorer::evaluate {

bool isSparse(mlir::Type type);
/// False for a sparse encoding that restricts the values of the elements. Other
/// encodings mean nothing.
bool coversEncoding(mlir::RankedTensorType type);

/// For the end of any op. An op that computes with sparse operands may skip
/// their zeros. So a zero in its results has no certain sign, and a NaN, which
/// may be a zero times an infinity, is poison.
void allowSkippedZeros(Compiler &compiler, mlir::Operation *op);

} // namespace explorer::evaluate
