#pragma once

#include "check/Convention.h"

namespace explorer::check {

/// The widest integer to which a function's indices have been lowered, or 0 if
/// it shows no lowered index.
unsigned loweredIndexWidthIn(mlir::FunctionOpInterface function,
                             const Convention &convention);

} // namespace explorer::check
