#pragma once

#include "evaluate/Trace.h"

#include "mlir/IR/AffineMap.h"

namespace explorer::evaluate {

/// Affine expressions over cells, ready to be evaluated many times. Lowerings
/// assume that they do not overflow, so one that does gives poison.
class Formula {
public:
  /// The inputs are the dimensions, then the symbols.
  Formula(llvm::ArrayRef<mlir::AffineExpr> expressions, unsigned dimensions,
          const Indices &inputs);
  Formula(mlir::AffineMap map, const Indices &inputs)
      : Formula(map.getResults(), map.getNumDims(), inputs) {}

  /// Leaves the results in `results()`.
  bool evaluate(Meter &meter) const;
  llvm::ArrayRef<Cell> results() const { return {stack.data(), resultCount}; }
  /// The results must be defined.
  bool read(Meter &meter, Sizes &values) const;
  Linears trace(Trace &trace) const;

private:
  struct Term {
    mlir::AffineExprKind kind;
    const Cell *input;
    int64_t constant;
  };

  /// In postfix order.
  std::vector<Term> terms;
  mutable std::vector<Cell> stack;
  size_t resultCount;
};

} // namespace explorer::evaluate
