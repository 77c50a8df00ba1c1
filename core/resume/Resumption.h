#pragma once

#include "record/Recorder.h"
#include "resume/Stages.h"

namespace explorer::resume {

/// Lets a run leave out the passes that an earlier run of the same payload has
/// been through, and leaves checkpoints for a later run to do the same. Add it
/// to the tracer after the recorder. docs/resuming.md explains when that is
/// safe.
class Resumption : public StepObserver, private RewriteWatcher::Listener {
public:
  Resumption(const Sources &sources, Tracer &tracer, record::Recorder &recorder)
      : sources(sources), tracer(tracer), recorder(recorder) {
    tracer.rewrites.add(*this);
  }
  ~Resumption() override { tracer.rewrites.remove(*this); }
  Resumption(const Resumption &) = delete;
  Resumption &operator=(const Resumption &) = delete;

  /// An earlier run's record, and its checkpoints one after another.
  struct Earlier {
    llvm::StringRef record;
    llvm::StringRef checkpoints;
  };

  /// Call it before the outermost pipeline runs. If it takes up `earlier`, the
  /// IR and the passes are as they were at a checkpoint, whose index it gives.
  std::optional<size_t> prepare(mlir::PassManager &manager,
                                mlir::Operation *root, const Outline &outline,
                                Earlier earlier);

  /// Leaves no more checkpoints.
  void close() { keys.clear(); }

  std::function<void(llvm::StringRef checkpoint)> onCheckpoint;

  void began(const Step &) override {}
  void ended(const Step &) override {}
  void between(mlir::Pass *next) override;

private:
  void created(mlir::Operation *op, const RewriteWatcher::Attempt *) override;
  std::optional<size_t> takeUp(llvm::ArrayRef<Boundary> boundaries,
                               mlir::PassManager &manager, Earlier earlier);

  const Sources &sources;
  Tracer &tracer;
  record::Recorder &recorder;
  mlir::Operation *root = nullptr;
  /// The key of the boundary before each pass, or for null after the last.
  llvm::DenseMap<mlir::Pass *, uint64_t> keys;
  /// A hash of the dialects that were loaded as the pipeline began.
  std::optional<uint64_t> dialects;
  /// Of all checkpoints so far.
  size_t bytes = 0;
};

} // namespace explorer::resume
