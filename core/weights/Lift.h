#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace explorer::weights {

/// The text with a name in the place of each hexadecimal constant or builtin
/// resource that counts as weights. Their data goes to the store. Every line
/// keeps its number, and the text need not parse. Nothing if what remains is
/// longer than `limit`.
std::optional<std::string> lift(llvm::StringRef text, size_t limit);

/// Likewise for printed IR, which still has the constants for which no stand-in
/// would do. It changes nothing unless the request is about a model.
std::string withNames(std::string printed);

} // namespace explorer::weights
