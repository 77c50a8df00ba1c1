#pragma once

#include "trace/Step.h"

namespace explorer {

/// Sets a Transform step's scope, so that observing it costs a look at the
/// functions that it works on and not at the whole IR. It takes an op at its
/// word about whether it changes the payload, and takes it to stay within the
/// functions that its handles point into, apart from adding or removing whole
/// ones. The interpreter's own step always has the whole IR as its scope.
class TransformScope {
public:
  void begin(Step &step);
  /// Drops the functions that the step erased, and adds those that it made.
  void end(Step &step) const;

private:
  /// The modules and what they held when the step began, if its scope is part
  /// of that.
  std::vector<mlir::Operation *> members;
};

} // namespace explorer
