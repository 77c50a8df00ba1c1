#pragma once

#include "record/Builder.h"
#include "record/Lives.h"

/// The order in which a value or a block lists its uses. No text shows it, but
/// it decides the order in which a pass comes to the users.
namespace explorer::record {

/// Fails if an op that is not in the IR uses a part of it.
mlir::LogicalResult writeUseOrder(mlir::Operation *root, const Lives &lives,
                                  Out &out);

/// Gives that order to the IR that `builder` has just built.
void restoreUseOrder(In in, const Builder &builder);

} // namespace explorer::record
