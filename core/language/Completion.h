#pragma once

#include "language/ServedText.h"

namespace explorer {

/// The protocol's CompletionList for the name that is being typed at `offset`.
/// It has every candidate, for the editor to filter.
json::Value complete(const Text &text, size_t offset,
                     mlir::DialectRegistry &registry);

} // namespace explorer
