#pragma once

#include "replay/Lineage.h"
#include "support/Channel.h"

namespace explorer {

/// The ops under `roots`, grouped by name and by the step that made them.
std::vector<json::Object> listLeftovers(llvm::ArrayRef<mlir::Operation *> roots,
                                        const Lineage &lineage);

json::Object countByDialect(llvm::ArrayRef<mlir::Operation *> roots);

} // namespace explorer
