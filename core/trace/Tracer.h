#pragma once

#include "trace/RewriteWatcher.h"
#include "trace/Step.h"

#include <chrono>
#include <deque>

namespace mlir {
class PassManager;
} // namespace mlir

namespace explorer {

/// Turns upstream's calls into a tree of steps, numbered in the order in which
/// they begin, and tells its observers of each. Only one may exist at a time.
class Tracer {
public:
  Tracer();
  ~Tracer();
  Tracer(const Tracer &) = delete;
  Tracer &operator=(const Tracer &) = delete;

  /// Observers are called in the order in which they were added.
  void add(StepObserver &observer) { observers.push_back(&observer); }

  /// Sees each outermost pass manager before it runs, and may change or fail
  /// it. Passes that it runs itself are no steps.
  std::function<mlir::LogicalResult(mlir::PassManager &, mlir::Operation *)>
      beforePipeline;
  /// For `Step::flags`, by the outermost pipeline's own passes.
  llvm::DenseMap<mlir::Pass *, llvm::StringRef> flagsOfPasses;

  RewriteWatcher rewrites;

  /// The innermost running step, or null.
  const Step *current() const { return innermost; }

  int stepCount() const { return count; }
  /// The pipeline that is about to run is the rest of one that was opened in
  /// another run, and took so many steps there.
  void goOnAfter(int steps) {
    count = steps;
    isTakenUp = true;
  }

private:
  using Clock = std::chrono::steady_clock;
  class Instrumentation;

  struct Frame {
    Step step;
    /// The latest run of this step's regions, and the clones that it works on.
    unsigned round = 0;
    llvm::SmallVector<mlir::Operation *, 1> clones;
    Clock::duration start{};
  };

  Step &push();
  void beginTransform(mlir::transform::TransformState &state,
                      mlir::Operation *op);
  void beginPass(mlir::Pass *pass, mlir::Operation *op);
  void begin();
  void end(Status status, llvm::ArrayRef<mlir::Diagnostic> failures = {});

  /// A clock that stands still while observers run.
  Clock::duration now() const {
    return Clock::now().time_since_epoch() - observing;
  }
  void notify(llvm::function_ref<void(StepObserver &)> event);

  std::vector<StepObserver *> observers;
  std::deque<Frame> open;
  /// Kept apart, as `free` asks for it while `open` is changing.
  const Step *innermost = nullptr;
  llvm::DenseSet<mlir::PassManager *> instrumented;
  /// The outermost pipeline's own pass that is running.
  mlir::Pass *outermost = nullptr;
  int count = 0;
  bool isPreparing = false;
  bool isTakenUp = false;
  Clock::duration observing{};
};

} // namespace explorer
