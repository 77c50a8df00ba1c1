#pragma once

#include "evaluate/Format.h"
#include "evaluate/View.h"

namespace explorer::evaluate {

/// An operand of a nest of loops, whose offset moves by a stride in each.
struct Strided {
  Storage *storage;
  uint64_t origin;
  llvm::ArrayRef<int64_t> strides;
};

/// Adds products to sums, as a matmul or a convolution does, in blocks that fit
/// the caches and registers. Each sum gets its terms in the order of the loops.
class Contraction {
public:
  /// Null unless the block yields its third argument plus the product of the
  /// other two, which it may first extend.
  static std::optional<Contraction> match(mlir::Block &block);

  /// The operands are the two factors and the sums, which have each of their
  /// loops as a dimension. Gives nothing, and does nothing, if they are small,
  /// partly undefined or otherwise unfit.
  std::optional<bool> run(Machine &machine, llvm::ArrayRef<int64_t> ranges,
                          llvm::ArrayRef<Strided> operands) const;

  struct Scalar {
    mlir::Type type;
    bool isSigned = false;
  };
  /// Of the two factors and the sums.
  std::array<Scalar, 3> scalars;
};

} // namespace explorer::evaluate
