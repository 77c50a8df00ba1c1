#pragma once

#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"

namespace mlir {
class Pass;
} // namespace mlir

namespace explorer {

enum class Status : uint8_t { Ok, Silenceable, Definite };

/// One run of a Transform op or of a pass. It exists while it runs.
struct Step {
  int id = 0;
  Step *parent = nullptr;

  /// A step is one or the other.
  mlir::Operation *transform = nullptr;
  mlir::Pass *pass = nullptr;
  /// The interpreter that this step runs in, at any depth, if there is one.
  mlir::transform::TransformState *state = nullptr;

  /// The IR that it works on: the top op, or inside transform.alternatives the
  /// detached clones.
  llvm::SmallVector<mlir::Operation *, 1> roots;
  /// The op that a pass runs on.
  mlir::Operation *anchor = nullptr;
  /// The stretch of the flags that an outermost pass comes from, if known.
  std::optional<llvm::StringRef> flags;
  bool onClone = false;
  /// Part of an attempt of foreach_match or collect_matching to match an op.
  bool matcher = false;
  /// Which run of its parent's regions it belongs to, from 1; 0 for a pass.
  unsigned round = 0;

  /// Set when it ends.
  Status status = Status::Ok;
  llvm::ArrayRef<mlir::Diagnostic> failures;
  double milliseconds = 0;

  llvm::StringRef name() const;
};

/// Whether the pass only runs nested pipelines.
bool isAdaptor(const mlir::Pass &pass);

/// Follows a run. An observer must leave the IR, the schedule and the
/// interpreter as they are.
class StepObserver {
public:
  virtual ~StepObserver() = default;
  /// An outermost pass manager is about to run on this IR.
  virtual void opened(mlir::Operation * /*root*/) {}
  /// It is about to run one of its own passes, which may only run a nested
  /// pipeline and then is no step. With null, it has run them all.
  virtual void between(mlir::Pass * /*next*/) {}
  virtual void began(const Step &step) = 0;
  virtual void ended(const Step &step) = 0;
  /// It has run. The IR and its context are about to go.
  virtual void closed(mlir::LogicalResult) {}
};

} // namespace explorer
