#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace explorer::logs {

/// Cuts a terminal's output into lines, without line ends or colour codes.
class Lines {
public:
  /// A piece may end anywhere.
  void feed(llvm::StringRef piece, bool isLast,
            llvm::function_ref<void(llvm::StringRef)> onLine);

private:
  std::string unfinished;
};

/// The line without a prefix that is like `model`, or nothing if it has none.
/// Numbers may differ, as those in time stamps do.
std::optional<llvm::StringRef> withoutPrefix(llvm::StringRef line,
                                             llvm::StringRef model);

} // namespace explorer::logs
