#pragma once

#include "record/ElementReader.h"

#include "mlir/IR/Operation.h"
#include "mlir/IR/OwningOpRef.h"

namespace explorer::record {

/// Makes IR of the entries at a cursor's moment. It must outlive that IR.
class Builder {
public:
  Builder(const Cursor &cursor, mlir::MLIRContext *context)
      : elements(cursor, context), cursor(cursor), context(context) {}

  /// May give an op to use for a unit, in place of a new one.
  using Reuse = llvm::function_ref<mlir::Operation *(Serial)>;
  /// Null if that fails, and `elements.failure` then says why.
  mlir::OwningOpRef<mlir::Operation *> build(Serial unit, Reuse reuse = {});

  /// Of an op that this has built.
  Serial serialOf(mlir::Operation *op) const { return serials.lookup(op); }

  using Made = llvm::PointerUnion<mlir::Operation *, mlir::Block *>;
  /// The ops and blocks of the latest build.
  const llvm::DenseMap<Serial, Made> &latest() const { return made; }

  ElementReader elements;
  /// Is told of each unit that is built.
  std::function<void(Serial, mlir::Operation *)> onUnit;

private:
  mlir::Operation *make(const OpEntry &entry, Reuse reuse);
  mlir::Operation *makeShell(const OpEntry &entry, unsigned regions);
  void setProperties(mlir::Operation *op, mlir::Attribute properties);
  void connect(mlir::Operation *op, In uses);

  const Cursor &cursor;
  mlir::MLIRContext *context;
  llvm::DenseMap<mlir::Operation *, Serial> serials;
  /// What a dangling use refers to: this block, or its argument.
  mlir::Block nowhere;

  // Of the build that is under way. Uses may come before their definitions.
  llvm::DenseMap<Serial, Made> made;
  std::vector<std::pair<mlir::Operation *, In>> unconnected;
};

} // namespace explorer::record
