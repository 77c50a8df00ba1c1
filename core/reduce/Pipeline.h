#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace explorer::reduce {

/// A document's flags, taken apart so that any part can be left out. They are
/// read as text, since they need not be right.
struct Pipeline {
  struct Pass {
    std::string name;
    std::vector<std::string> options;
    /// The ops that it is nested on, outermost first.
    std::vector<std::string> nest;
  };

  explicit Pipeline(llvm::StringRef flags);

  std::vector<std::string> arguments() const;
  /// Never blank, as a RUN line or an embedded schedule would then take over.
  std::string flags() const;
  /// The value of a flag that names no pass.
  std::optional<llvm::StringRef> valueOf(llvm::StringRef name) const;

  /// The words that name no pass.
  std::vector<std::string> settings;
  std::vector<Pass> passes;
  /// The op that --pass-pipeline is for. Without it, each pass is a flag.
  std::optional<std::string> anchor;
};

} // namespace explorer::reduce
