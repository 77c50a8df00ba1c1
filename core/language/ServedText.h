#pragma once

#include "document/Text.h"
#include "upstream/LanguageServer.h"

namespace explorer {
namespace lsp = llvm::lsp;

/// One text in an instance of upstream's language server. Positions here are
/// the protocol's, in UTF-16 units, where upstream's count bytes.
class ServedText {
public:
  /// Parses and verifies `content`. The registry must outlive this.
  ServedText(llvm::StringRef content, mlir::DialectRegistry &registry);
  ServedText(const ServedText &) = delete;
  ServedText &operator=(const ServedText &) = delete;

  /// Those that have a place in this text.
  std::vector<lsp::Diagnostic> diagnostics() const;
  std::optional<lsp::Hover> hover(lsp::Position position);
  std::vector<lsp::Range> definition(lsp::Position position);
  std::vector<lsp::Range> references(lsp::Position position);
  std::vector<lsp::CompletionItem> completeAtEnd();

private:
  lsp::Position inBytes(size_t offset) const;
  lsp::Range inUnits(lsp::Range range) const;
  std::vector<lsp::Range>
  rangesOf(llvm::ArrayRef<lsp::Location> locations) const;

  std::string content;
  Text text;
  lsp::URIForFile uri;
  std::function<mlir::DialectRegistry &(const lsp::URIForFile &)> registryOf;
  mlir::lsp::MLIRServer server;
  std::vector<lsp::Diagnostic> found;
};

size_t offsetOf(const Text &text, lsp::Position position);
lsp::Position positionOf(const Text &text, size_t offset);

/// Whether it can be part of a name, after the sigil if there is one.
inline bool isNameCharacter(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '$' || c == '.';
}

} // namespace explorer
