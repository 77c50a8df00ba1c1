#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <vector>

namespace explorer {

/// A piece of text that formatting moves, and never alters.
struct Token {
  enum Role : uint8_t {
    Inside,
    Comment,
    /// The first of an op, of an alias's definition, or of the resources.
    Statement,
    Label,
    RegionEnd
  };

  llvm::StringRef text;
  size_t column = 0;
  Role role = Inside;
  /// Where it goes, if it begins a line.
  size_t indent = 0;
  /// Whether a space goes before it, if it does not. Unset keeps that as it is.
  std::optional<bool> spaced;

  bool isOneOf(std::initializer_list<llvm::StringRef> texts) const {
    return llvm::is_contained(texts, text);
  }
};

/// MLIR's own lexer is private, and drops comments.
std::vector<Token> tokenize(llvm::StringRef text);

/// Spaces the tokens of one op as their counterparts are in `printed`.
void spaceLike(llvm::ArrayRef<Token *> tokens, llvm::StringRef printed);

} // namespace explorer
