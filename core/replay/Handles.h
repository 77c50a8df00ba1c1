#pragma once

#include "document/Sources.h"
#include "replay/Snapshot.h"
#include "trace/Step.h"

namespace explorer {

/// Notes which step ends each handle's life. The interpreter decides which
/// handles are invalid; this only sees when it does.
class Handles {
public:
  explicit Handles(const Sources &sources) : sources(sources) {}

  /// Call at the beginning and the end of every step.
  void follow(const Step &step, bool after);

  /// The handles in scope now, in the order of their definition.
  json::Array describe(const Step &step, bool after,
                       const Snapshot &snapshot) const;

private:
  struct End {
    int step = 0;
    bool consumed = false;
  };

  void noteEnds(const Step &cause);
  std::optional<json::Object> describe(mlir::Value handle, const Step &step,
                                       const Snapshot &snapshot) const;

  const Sources &sources;
  llvm::DenseMap<mlir::Value, End> ends;
};

} // namespace explorer
