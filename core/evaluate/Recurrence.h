#pragma once

#include "evaluate/Code.h"

namespace mlir::scf {
class WhileOp;
} // namespace mlir::scf

namespace explorer::evaluate {

class Compiler;

/// Proves that a loop never ends, where that can be done without a guess.
///
/// It applies to a loop whose way is decided by pure ops alone, from values
/// that it carries and values from outside it. If those that it carries ever
/// come back to what they were, the same rounds follow for ever.
class Recurrence {
public:
  Recurrence() = default;
  /// For the loop of `blocks`, which is entered only at `header`.
  Recurrence(Compiler &compiler, mlir::Block *header,
             llvm::ArrayRef<mlir::Block *> blocks);
  Recurrence(Compiler &compiler, mlir::scf::WhileOp loop);

  /// At the start of each round. False if it has stopped the machine.
  bool begin(Machine &machine, bool isFirst) {
    rounds = isFirst ? 0 : rounds + 1;
    return rounds >= mostRounds || !blamed || compare(machine);
  }

private:
  /// A longer cycle is not looked for, so a long loop pays for few rounds.
  static constexpr uint64_t mostRounds = 1 << 10;

  void watch(Compiler &compiler, llvm::ArrayRef<mlir::Value> deciders,
             mlir::Block *header, mlir::Operation *op);
  bool compare(Machine &machine);

  /// Null if nothing can be proved of this loop.
  mlir::Operation *blamed = nullptr;
  std::vector<const Cell *> cells;
  /// What the cells held in the last round whose number was a power of two.
  std::vector<Cell> saved;
  unsigned depth = 0;
  uint64_t rounds = 0;
};

} // namespace explorer::evaluate
