#pragma once

#include "mlir/IR/Operation.h"

#include <optional>

namespace explorer::evaluate {

/// Watches the operands of an op that decides something.
struct Probe {
  /// Truth values have the first two sides. Two numbers have all three.
  enum Side : uint8_t { FalseOrLess = 1, TrueOrGreater = 2, Equal = 4 };

  /// The truth values, or else the numbers that are compared with `second`.
  mlir::Value first, second;
  bool isUnsigned = false;

  /// False if it has not been compiled, or its operands are whole tensors.
  bool isActive = false;
  /// The sides that were seen since this was last cleared.
  unsigned sides = 0;
  /// The two finite numbers that came nearest to each other in that time.
  std::optional<std::pair<double, double>> nearest;
};

class Compiler;
struct Sequence;

/// What has run.
class Coverage {
public:
  /// They must all be here before anything is run.
  llvm::DenseMap<mlir::Operation *, Probe> probes;

  /// Visits each block that has been compiled, with whether it has run since
  /// the last visit. A block that no branch leads to is not compiled, nor is
  /// one whose ops are run as part of their parent.
  void takeBlocks(llvm::function_ref<void(mlir::Block *, bool)> visit);

  void noteBlock(mlir::Block *block, Sequence *code) {
    blocks.emplace_back(block, code);
  }
  /// Emits the op's probe, if it has one.
  void watch(Compiler &compiler, mlir::Operation *op);

private:
  std::vector<std::pair<mlir::Block *, Sequence *>> blocks;
};

} // namespace explorer::evaluate
