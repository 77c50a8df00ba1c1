#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace explorer {

/// What became of an op that earlier releases of MLIR had.
struct Spelling {
  std::string today;
  /// What else changed, as the end of a sentence.
  llvm::StringRef advice;
  /// False if the rest of the op has to be rewritten by hand.
  bool mechanical = true;
  /// For more than a new name: a regular expression for the text that follows
  /// the name, and what to put in its place.
  llvm::StringRef pattern;
  llvm::StringRef replacement;
};

std::optional<Spelling> todaysSpellingOf(llvm::StringRef oldName);

} // namespace explorer
