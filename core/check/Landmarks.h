#pragma once

#include "check/Values.h"

#include "llvm/ADT/SetVector.h"

#include <set>

namespace explorer::check {

/// The numbers that some IR names. It may behave differently on either side of
/// each.
struct Landmarks {
  void add(mlir::Operation *root);
  /// Only the constants that this op has or uses.
  void addConstantsAround(mlir::Operation *op);

  /// Whether a size or an integer is large enough to account for a long run.
  bool hasLargeNumbers() const;

  /// Numbers of a type at and beside each of `some` of the constants.
  static std::vector<Element> around(llvm::ArrayRef<mlir::Attribute> some,
                                     mlir::Type scalar);

  /// Index constants, static sizes and offsets, steps and the numbers of affine
  /// maps, from 2 to `largestSize`.
  std::set<int64_t> sizes;
  /// Integer and float attributes, in the order in which they were added.
  llvm::SetVector<mlir::Attribute> constants;

  static constexpr int64_t largestSize = int64_t{1} << 26;

private:
  void addSize(int64_t size);
  void addConstants(mlir::Operation *op);
  void addSizes(mlir::Operation *op);
};

} // namespace explorer::check
