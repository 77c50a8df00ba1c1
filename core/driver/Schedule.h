#pragma once

#include "driver/Driver.h"

namespace explorer {

/// Makes the pipeline run the document's schedule.
///
/// A separate schedule is loaded as a transform library, so that it is never in
/// the output. It runs where the flags have --transform-interpreter, or else
/// first. An embedded one runs where they have that flag, or if they are blank.
mlir::LogicalResult addSchedule(Driver &driver, mlir::PassManager &manager,
                                mlir::Operation *payload,
                                Driver::Listener &listener);

} // namespace explorer
