#pragma once

#include "evaluate/Compiler.h"

/// Control flow that several dialects share.
namespace explorer::evaluate {

/// For an op with one successor, or with a condition and two.
void emitBranch(Compiler &compiler, mlir::Operation *op);
/// The default comes first among the successors, and has no case.
void emitSwitch(Compiler &compiler, mlir::Operation *op,
                mlir::DenseIntElementsAttr cases);
void emitUnreachable(Compiler &compiler, mlir::Operation *op);
void emitPoison(Compiler &compiler, mlir::Operation *op);

/// A region whose results become those of its op.
struct Arm {
  Arm(Compiler &compiler, mlir::Region &region,
      llvm::ArrayRef<Register> results)
      : body(&compiler.body(region)), yield(body->results, results) {}
  bool run(Machine &machine) const {
    if (!machine.run(*body))
      return false;
    yield.run();
    return true;
  }
  void trace(Trace &trace) const;

  const Body *body;
  Moves yield;
};

/// Runs the op's one region once.
void emitRegion(Compiler &compiler, mlir::Operation *op);

struct Range {
  int64_t lower, upper, step;
};

/// The operands that give the ranges of some loops.
struct Bounds {
  bool read(Meter &meter, llvm::SmallVectorImpl<Range> &ranges) const {
    for (auto [low, high, by] :
         llvm::zip(lower.cells, upper.cells, step.cells)) {
      if (!meter.require(*low) || !meter.require(*high) || !meter.require(*by))
        return false;
      ranges.push_back({low->index(), high->index(), by->index()});
    }
    return true;
  }

  Indices lower, upper, step;
};

/// Stands for the width of an index, whose cell has 64 bits whatever that is.
constexpr unsigned ofIndex = 0;

/// The number of iterations. The induction variable, of that width, must not
/// overflow on its way past the bound.
std::optional<uint64_t> countIterations(Meter &meter, Range range,
                                        unsigned width = ofIndex,
                                        bool isUnsigned = false);

/// A loop whose region takes the induction variable, then the carried values.
class Loop {
public:
  Loop(Compiler &compiler, mlir::Operation *op, mlir::ValueRange initial);
  bool run(Machine &machine, Range range, unsigned width = ofIndex,
           bool isUnsigned = false) const;
  /// The step is a constant or is pinned.
  void trace(Trace &trace, const Cell *lower, const Cell *upper, int64_t step,
             unsigned width = 64, bool isUnsigned = false) const;

private:
  const Body *body;
  Moves enter, repeat;
  HotLoop *hot;
  /// Holds the step, for a trace.
  Register stride;
};

} // namespace explorer::evaluate
