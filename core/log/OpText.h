#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

/// What the layout of a printed op tells, whatever its dialect. A log's ops
/// cannot be parsed, as they may be of any dialect and any release.
namespace explorer::logs {

struct Identity {
  std::string op;
  /// With its "@", or empty.
  std::string symbol;

  std::string str() const { return symbol.empty() ? op : op + " " + symbol; }
  /// What stays the same when a pass converts the op to another dialect.
  llvm::StringRef name() const { return symbol.empty() ? op : symbol; }
  bool isFunction() const { return llvm::StringRef(op).ends_with("func"); }
  bool isModule() const { return llvm::StringRef(op).ends_with("module"); }
};

/// An op directly inside another, on which a pass may run.
struct Member {
  Identity identity;
  /// Its lines, as they are indented in the outer op.
  llvm::StringRef lines;
};

bool isAliasDefinition(llvm::StringRef line);

/// Empty unless the line begins with the name of an op.
llvm::StringRef opNameOf(llvm::StringRef line);

/// The same for an op in its custom and in its generic form.
Identity identify(llvm::StringRef op);

std::vector<Member> membersOf(llvm::StringRef op);

/// Printed alone, an op may have other value numbers than in its module's dump,
/// and attributes without their dialect where that has aliases.
bool isSameOp(llvm::StringRef a, llvm::StringRef b);

/// By one level.
std::string indented(llvm::StringRef lines);
std::string outdented(llvm::StringRef lines);

} // namespace explorer::logs
