#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace explorer::logs {

/// The line with which MLIR's pass manager announces a dump.
struct Header {
  bool isAfter = false;
  bool failed = false;
  /// The pass's flag where the line gives it, or else its class.
  std::string pass;
  /// Only at module scope: the op that the pass ran on, as "func.func @f".
  std::optional<std::string> anchor;
  /// What stands before it in the line, such as a CI server's time stamp.
  std::string prefix;
};

/// Reads the header of any release of MLIR.
std::optional<Header> parseHeader(llvm::StringRef line);

} // namespace explorer::logs
