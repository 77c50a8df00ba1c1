#pragma once

#include "replay/Snapshot.h"

namespace explorer {

/// While it exists, records the schedule by which upstream pipelines each loop,
/// as that is handed to scf::pipelineForLoop, and the ops that are made of it.
class PipelineRecorder {
public:
  explicit PipelineRecorder(llvm::ArrayRef<mlir::Operation *> roots);
  ~PipelineRecorder();
  PipelineRecorder(const PipelineRecorder &) = delete;
  PipelineRecorder &operator=(const PipelineRecorder &) = delete;

  json::Array describe(const Snapshot &after) const;

private:
  struct Copy {
    size_t original;
    llvm::StringRef part;
    unsigned iteration;
    mlir::Operation *op;
  };
  struct Pipeline {
    json::Array ops;
    std::vector<Copy> copies;
  };

  Snapshot before;
  std::vector<Pipeline> pipelines;
};

} // namespace explorer
