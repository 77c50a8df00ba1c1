#pragma once

#include "reduce/Reductions.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace explorer::reduce {

/// Visits the name of each symbol that the op itself refers to.
void forEachSymbolUse(mlir::Operation *op,
                      llvm::function_ref<void(mlir::StringAttr)> visit);

/// The ops that end the function, and have its results as their operands.
llvm::SmallVector<mlir::Operation *>
returnsOf(mlir::FunctionOpInterface function);

/// A 1, or a vector or tensor of nothing else. Null for any other type.
mlir::TypedAttr oneOf(mlir::Type type);

/// Finds or makes values to take the place of those that are deleted.
class Substitutes {
public:
  /// Where one is looked for first.
  enum class Kind : uint8_t { Operand, Earlier, Constant, Argument };

  explicit Substitutes(Piece piece);

  /// A value of that type for use at `op`.
  mlir::Value get(mlir::Type type, mlir::Operation *op, Kind kind);
  /// Replaces the uses of a value, if it has any, by such a one.
  void replace(mlir::Value value, mlir::Operation *op, Kind kind);

  /// The function whose values `op` sees, if nothing refers to that. Its
  /// signature can then be changed at will.
  mlir::FunctionOpInterface freeFunctionAround(mlir::Operation *op) const;

private:
  llvm::DenseSet<mlir::StringAttr> used;
  bool &hasMadeUpValue;
};

} // namespace explorer::reduce
