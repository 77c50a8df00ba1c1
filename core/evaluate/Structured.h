#pragma once

#include "evaluate/Contraction.h"
#include "evaluate/Formula.h"
#include "evaluate/View.h"

#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"

namespace explorer::evaluate {

/// Any structured op, run from its indexing maps and its region.
class StructuredOp {
public:
  StructuredOp(Compiler &compiler, mlir::linalg::LinalgOp op);
  bool run(Machine &machine) const;
  void trace(Trace &trace) const;

private:
  static constexpr int64_t batchLanes = 64;

  struct Operand {
    Shaped shaped;
    mlir::AffineMap map;
    /// Over the cells of the point.
    Formula formula;
    /// A sum of multiples of the loops, so that its offset moves by strides.
    bool isLinear;
    /// Of the region's argument, if that is used, and of its result, if any.
    std::optional<unsigned> argument, result;
  };

  /// An operand while the op runs.
  struct Cursor {
    View view;
    uint64_t origin = 0;
    Sizes strides;
    uint64_t offset = 0;
  };

  /// The region again, compiled for many points of one loop at a time.
  struct Batch {
    const Body *body = nullptr;
    /// The lanes of each loop in turn.
    Register points;
    /// A value from outside the region, and its copy in each lane.
    std::vector<std::pair<const Cell *, Register>> spread;
    bool readsPoint = false;
  };

  void compileBatch(Compiler &compiler, mlir::linalg::LinalgOp op);
  /// Takes the ranges that are not yet known from an operand's shape.
  static bool findRanges(Machine &machine, mlir::AffineMap map,
                         const Sizes &shape, Sizes &ranges);
  bool findStrides(Machine &machine, const Operand &operand,
                   const Sizes &ranges, Cursor &cursor) const;
  /// A loop whose iterations do not depend on one another.
  std::optional<size_t> findBatchLoop(llvm::ArrayRef<Cursor> cursors,
                                      const Sizes &ranges) const;
  /// Runs that loop innermost, by plans where it can.
  bool runRows(Machine &machine, llvm::MutableArrayRef<Cursor> cursors,
               Sizes ranges, size_t loop, bool isBatched) const;
  bool runBatch(Machine &machine, llvm::MutableArrayRef<Cursor> cursors,
                llvm::ArrayRef<int64_t> index, size_t loop,
                int64_t count) const;
  bool runPoint(Machine &machine, llvm::MutableArrayRef<Cursor> cursors,
                llvm::ArrayRef<int64_t> index) const;

  void tracePoint(Trace &trace, llvm::ArrayRef<TracedView> views) const;

  Register point;
  /// One for each loop.
  llvm::SmallVector<HotLoop *, 4> hotLoops;
  const Body *body;
  Batch batch;
  std::optional<Contraction> contraction;
  std::vector<Operand> operands;
};

} // namespace explorer::evaluate
