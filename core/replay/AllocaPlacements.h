#pragma once

#include "document/Sources.h"

#include "llvm/ADT/MapVector.h"

namespace explorer {

/// Where the allocas of the IR are at one moment. A step that copies or lowers
/// an alloca keeps its location, so that is what identifies one.
class AllocaPlacements {
public:
  explicit AllocaPlacements(llvm::ArrayRef<mlir::Operation *> roots);

  /// A remark for each alloca that is now in a scope or a loop that it was not
  /// in `before`, unless it is among those `told` of. It is added to them.
  std::vector<Message> movesSince(const AllocaPlacements &before,
                                  llvm::DenseSet<mlir::Location> &told,
                                  const Sources &sources) const;

private:
  struct Placement {
    std::string scope;
    mlir::LocationAttr scopeLocation;
    unsigned loops = 0;
  };

  llvm::MapVector<mlir::Location, llvm::SmallVector<Placement, 1>> placements;
};

} // namespace explorer
