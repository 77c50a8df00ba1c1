#pragma once

#include "record/OpWriter.h"

namespace explorer::record {

/// Keeps the fingerprint and the record of one chunk's IR up to date. It works
/// unit by unit, so a look at some functions costs nothing for the others.
class Watch {
public:
  Watch(mlir::Operation *root, Tracer &tracer, Tape &tape);

  using Scope = llvm::SmallVector<Ref<Unit>, 1>;
  /// The units that these ops are, or are in.
  Scope unitsOf(llvm::ArrayRef<mlir::Operation *> ops) const;
  bool isWhole(const Scope &scope) const {
    return llvm::is_contained(scope, top);
  }

  /// Looks at the scope, and wherever an op has been made or erased.
  void lookAt(const Scope &scope);
  void lookEverywhere();

  /// Brings the record up to what has been seen, or with `keeps` unset leaves
  /// that for later. Returns whether there is a new version.
  bool write(bool keeps);

  /// Looks everywhere, at IR that the record has just as it is.
  void adopt();

  bool hasUnits() const { return !isOneUnit; }
  const Fingerprint &fingerprint() const { return top->fingerprint; }
  size_t opCount() const { return top->ops; }
  bool isDangling() const { return dangling; }
  Serial serialOf(mlir::Operation *op) { return lives.serialOf(lives.of(op)); }

  mlir::Operation *const root;
  ElementWriter elements;
  Lives lives;

private:
  bool scan(Unit &unit, mlir::Operation *op, bool deep);
  bool rescan(Unit &unit);
  /// Nothing for a unit that is no longer in the IR.
  std::optional<unsigned> depthOf(const Unit &unit) const;

  Fingerprinter fingerprinter;
  OpWriter writer;
  Ref<Unit> top;
  /// The units that have changed since `write`, and those that it has left.
  std::vector<Ref<Unit>> changed;
  std::vector<Ref<Unit>> unwritten;
  /// Some op uses a value of another unit, or of none, so all the IR is one.
  bool isOneUnit = false;
  bool dangling = false;
};

} // namespace explorer::record
