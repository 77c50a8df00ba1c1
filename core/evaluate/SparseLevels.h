#pragma once

#include "evaluate/Sparse.h"

#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"

namespace explorer::evaluate {

using SparseEncoding = mlir::sparse_tensor::SparseTensorEncodingAttr;

inline SparseEncoding encodingOf(mlir::Value value) {
  return mlir::sparse_tensor::getSparseTensorEncoding(value.getType());
}

/// Whether some bit of an element is set. It must be defined.
bool readNonzero(Machine &machine, Register element, bool &isNonzero);

/// Whether it is certain that no zero was inserted into a tensor. If not, the
/// tensor may store more entries than the evaluator knows of.
bool storesNoZeros(mlir::Value tensor);
/// Otherwise refuses an op that tells the tensor's entries from other elements.
bool requireKnownEntries(Compiler &compiler, mlir::Operation *op,
                         mlir::Value tensor);

/// The arrays in which an encoding stores a tensor.
struct SparseArrays {
  /// Of each level.
  std::vector<std::vector<int64_t>> positions, coordinates;
  /// The level coordinates of each entry.
  std::vector<Sizes> entries;
};

/// How the dimensions of a tensor become levels, and how those are stored.
class Levels {
public:
  /// Refuses the op if the map is not made of permutations and blocks.
  Levels(Compiler &compiler, SparseEncoding encoding);
  /// Also refuses it unless the encoding allows one storage for given entries.
  static Levels stored(Compiler &compiler, SparseEncoding encoding);

  /// Makes the view's indices level coordinates.
  bool toLevels(Machine &machine, View &view) const;
  /// For coordinates, and for sizes.
  Sizes toDimensions(llvm::ArrayRef<int64_t> coordinates) const;
  Sizes shapeFor(llvm::ArrayRef<int64_t> sizes) const;
  /// The view is in levels.
  bool store(Machine &machine, const View &view, SparseArrays &arrays) const;

  SparseEncoding encoding;

private:
  /// A level is `dimension floordiv unit`, and then `mod block` if that is not
  /// 0.
  struct Level {
    unsigned dimension;
    int64_t unit, block;
  };
  llvm::SmallVector<Level> levels;
};

void addSparseRegions(Handlers &handlers);
void addSparseStorage(Handlers &handlers);

} // namespace explorer::evaluate
