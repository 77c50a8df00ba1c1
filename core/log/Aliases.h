#pragma once

#include "llvm/ADT/StringMap.h"

#include <string>
#include <vector>

namespace explorer::logs {

/// The op of a dump, without the aliases and resources around it.
llvm::StringRef opOf(llvm::StringRef dump);

/// A module's dump says `#map` where a function's spells the map out. This
/// converts between the two, so that a difference in spelling is no change.
class Aliases {
public:
  /// `dump` must outlive this.
  explicit Aliases(llvm::StringRef dump);

  /// The dump's op, spelled as it would be in a dump of a nested op.
  std::string spelledOut() { return expand(op); }

  /// The other way: a dump of `spelled` that uses these aliases, and defines
  /// those that it uses.
  std::string abbreviate(llvm::StringRef spelled) const;

private:
  struct Alias {
    llvm::StringRef line;
    llvm::StringRef name;
    /// For a location, what is inside `loc(...)`.
    std::string value;
    bool isLocation;
  };

  std::string expand(llvm::StringRef text);

  llvm::StringRef op;
  llvm::StringRef resources;
  std::vector<Alias> aliases;
  llvm::StringMap<size_t> byName;
  /// Aliases of aliases can spell out to any size. Past this, they are left.
  size_t budget;
};

} // namespace explorer::logs
