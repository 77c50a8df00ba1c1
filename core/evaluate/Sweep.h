#pragma once

#include "evaluate/Contraction.h"
#include "evaluate/Recipe.h"

namespace explorer::evaluate {

/// A recipe that is run at each point of a nest of loops, a row of points at a
/// time. It reads and writes views that have one stride for each loop.
///
/// To reduce, read and write the same view, with a stride of 0 in the reduced
/// loops. Each of its elements then sees its terms in row-major order.
class Sweep : public Recipe {
public:
  explicit Sweep(Compiler &compiler) : Recipe(compiler, rowLanes) {}

  /// Each of these three stands for the next of the views that `run` takes.
  Term read(mlir::Type type);
  void write(Term term);
  /// The position in one loop. Its view comes from `counting`.
  Term position(mlir::Type type) { return read(type); }

  /// Says that it adds the products of its first two views to its last, all of
  /// them floats. Any view between those matters only to a precise run.
  void setContraction(mlir::Type left, mlir::Type right, mlir::Type sums);

  /// Gives a variable one value in all lanes.
  void set(Term variable, Cell value) const {
    std::fill_n(variable.cells, lanes, value);
  }
  bool run(Machine &machine, llvm::ArrayRef<int64_t> ranges,
           llvm::ArrayRef<View> views) const;

private:
  static constexpr int64_t rowLanes = 64;

  /// A loop whose iterations write different elements.
  std::optional<size_t> findRowLoop(llvm::ArrayRef<int64_t> ranges,
                                    llvm::ArrayRef<View> views) const;

  llvm::SmallVector<std::pair<Cell *, Access>, 4> streams;
  std::optional<Contraction> contraction;
};

/// The view in a nest of `count` loops, with its dimensions along these. A
/// dimension of size 1 is broadcast.
View along(View view, llvm::ArrayRef<int64_t> loops, size_t count);
/// Along the last loops.
View broadcast(const View &view, size_t count);
View counting(size_t loop, size_t count);
View reversed(View view, size_t dim);

} // namespace explorer::evaluate
