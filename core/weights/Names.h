#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

/// Large constants are kept apart from the IR that has them, and a text has a
/// short name in the place of each. docs/weights.md explains the design.
///
///     dense<"0x...">     becomes   dense_resource<weights_0123456789abcdef>
///     w: "0x04000000..." becomes   w: "weights_0123456789abcdef"
namespace explorer::weights {

/// A hash of the data and of its alignment.
using Id = uint64_t;

/// An inline constant has no alignment, and counts as having 0.
Id idOf(llvm::ArrayRef<char> data, uint32_t alignment);

std::string nameOf(Id id);
std::optional<Id> idOfName(llvm::StringRef name);

/// A name, where a text has it in the place of data.
struct Mention {
  Id id = 0;
  /// All of `dense_resource<...>`, or of the string. It is part of the text.
  llvm::StringRef spelling;

  bool isInline() const { return !spelling.starts_with("\""); }
};

/// Finds them in order, without parsing.
llvm::SmallVector<Mention, 0> mentionsIn(llvm::StringRef text);

} // namespace explorer::weights
