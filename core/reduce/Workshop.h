#pragma once

#include "document/Document.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/OwningOpRef.h"

namespace explorer::reduce {

/// A context in which a document's sources are parsed, changed and printed
/// again. It has the document's own dialects, and says nothing of errors.
class Workshop {
public:
  explicit Workshop(const Document &document);

  /// It does not verify. An op has a location only if the text gives it one.
  mlir::OwningOpRef<mlir::Operation *> parse(llvm::StringRef text);

  mlir::MLIRContext context;

private:
  mlir::ScopedDiagnosticHandler silence;
  bool addsModule;
};

/// With locations if it has any. IR that is not known to verify is generic.
std::string printed(mlir::Operation *root, bool isVerified);
/// Nothing if it does not verify.
std::optional<std::string> printedIfValid(mlir::Operation *root);

/// Gives each op and block argument the location that `change` makes of its
/// own.
void changeLocations(mlir::Operation *root,
                     llvm::function_ref<mlir::Location(mlir::Location)> change);

} // namespace explorer::reduce
