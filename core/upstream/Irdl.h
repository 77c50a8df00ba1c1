#pragma once

#include "mlir/IR/Attributes.h"
#include "mlir/IR/Location.h"

namespace explorer::upstream {

/// An IRDL definition that upstream is checking an op, a type or an attribute
/// against. The loaded verifiers have forgotten where they came from, so this
/// follows them as they run.
struct IrdlCheck {
  /// An op of the IRDL file.
  struct Place {
    llvm::StringRef name;
    mlir::Location location;
    bool isUsedOnce;
  };

  /// "cmath.mul", "!cmath.complex" or "#cmath.mode".
  llvm::StringRef subject;
  mlir::Location definition;
  /// All the ops in the definition.
  llvm::ArrayRef<Place> body;
  /// The constraints that are being tested, outermost first.
  llvm::SmallVector<Place> open;
  /// Those that have passed. Each stands for its value from then on.
  llvm::SmallVector<std::pair<Place, mlir::Attribute>> bound;
};

/// The check that is under way, or null.
const IrdlCheck *currentIrdlCheck();

} // namespace explorer::upstream
