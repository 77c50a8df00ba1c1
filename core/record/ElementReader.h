#pragma once

#include "record/Cursor.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/OperationSupport.h"

namespace explorer::record {

/// Makes the elements of the cursor's chunk in a context, each when it is first
/// asked for. One that cannot be made is null, and sets `failure`.
class ElementReader {
public:
  ElementReader(const Cursor &cursor, mlir::MLIRContext *context)
      : cursor(cursor), context(context) {}

  mlir::Attribute attribute(unsigned number) {
    return mlir::Attribute::getFromOpaquePointer(read(number));
  }
  mlir::Type type(unsigned number) {
    return mlir::Type::getFromOpaquePointer(read(number));
  }
  mlir::OperationName opName(unsigned name);
  /// Loads the dialect that a name such as "llvm.align" belongs to, provided
  /// that the run had. The verifier asks only those that are loaded.
  void loadDialectOf(llvm::StringRef name);

  /// Those that have been made, by their numbers. The others are null.
  llvm::ArrayRef<const void *> all() const { return made; }

  std::optional<std::string> failure;

private:
  class Decoder;

  const void *read(unsigned number);
  const void *decode(In in);
  template <typename T>
  T restoreIdentities(T parsed, In in);
  template <typename T>
  T confirm(T parsed, llvm::StringRef text, In identities);
  const void *makeResource(In in);
  const void *makeWeights(In in);
  const void *makeResourceOfWeights(In in);

  const Cursor &cursor;
  mlir::MLIRContext *context;
  std::vector<const void *> made;
  llvm::DenseMap<unsigned, mlir::OperationName> opNames;
};

} // namespace explorer::record
