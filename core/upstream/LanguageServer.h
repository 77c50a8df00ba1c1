#pragma once

#include "mlir/Tools/mlir-lsp-server/MlirLspRegistryFunction.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/LSP/Protocol.h"

namespace mlir::lsp {

/// The class behind mlir-lsp-server. Its library is installed and its header is
/// not, so the part in use is declared here. A changed signature fails to link.
class MLIRServer {
public:
  using Uri = llvm::lsp::URIForFile;
  using Position = llvm::lsp::Position;
  using Locations = std::vector<llvm::lsp::Location>;

  explicit MLIRServer(DialectRegistryFn);
  ~MLIRServer();

  void addOrUpdateDocument(const Uri &, llvm::StringRef text, int64_t version,
                           std::vector<llvm::lsp::Diagnostic> &);
  void getLocationsOf(const Uri &, const Position &, Locations &);
  void findReferencesOf(const Uri &, const Position &, Locations &);
  std::optional<llvm::lsp::Hover> findHover(const Uri &, const Position &);
  llvm::lsp::CompletionList getCodeCompletion(const Uri &, const Position &);

private:
  /// Upstream's only field, a pointer to its implementation.
  [[maybe_unused]] void *impl;
};

} // namespace mlir::lsp
