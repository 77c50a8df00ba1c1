#pragma once

#include "replay/Lineage.h"
#include "support/Channel.h"

#include <map>

namespace explorer {

/// The ops that no step has erased, grouped by name and by the step that made
/// them.
std::vector<json::Object> listLeftovers(const Lineage &lineage);

struct DialectCounts : std::map<std::string, int64_t> {};

DialectCounts countByDialect(llvm::ArrayRef<mlir::Operation *> scope);
json::Value toJSON(const DialectCounts &counts);

} // namespace explorer
