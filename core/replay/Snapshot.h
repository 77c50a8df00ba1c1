#pragma once

#include "support/Channel.h"

#include "mlir/IR/Operation.h"

#include <map>

namespace explorer {

/// The IR as mlir-opt would print it now: in generic form if it is invalid.
std::string printIR(llvm::ArrayRef<mlir::Operation *> roots,
                    const mlir::OpPrintingFlags &flags = {});

/// Leaves out any schedule. That names ops too, and every edit of it would be a
/// difference.
std::string printPayload(llvm::ArrayRef<mlir::Operation *> roots);

/// Knows which ops exist at one moment, and on which line of `printIR` each one
/// begins. It may be asked about an op or a value that has been erased.
class Snapshot {
public:
  explicit Snapshot(llvm::ArrayRef<mlir::Operation *> roots);

  /// Takes note of ops that exist but are not printed.
  void addUnprinted(mlir::Operation *root);

  bool exists(mlir::Operation *op) const { return lines.contains(op); }
  /// The op that defines the value or holds its block; null if that is gone.
  mlir::Operation *ownerOf(mlir::Value value) const {
    return owners.lookup(value);
  }

  /// An op that its parent's syntax hides has its parent's line. Null if
  /// unknown.
  json::Value lineOf(mlir::Operation *op) const;
  /// The op that begins on the line or, failing that, the one around the line.
  mlir::Operation *opAtLine(unsigned line) const;

private:
  void add(mlir::Operation *op, unsigned line);

  std::string text;
  llvm::SmallVector<llvm::StringRef> textLines;
  llvm::DenseMap<mlir::Operation *, unsigned> lines;
  llvm::DenseMap<mlir::Value, mlir::Operation *> owners;
  /// The ops that begin a line, by that line.
  std::map<unsigned, mlir::Operation *> starts;
};

} // namespace explorer
