#pragma once

#include "support/Message.h"

namespace explorer {

/// The names under which MLIR knows the two main sources.
constexpr llvm::StringLiteral payloadFile = "payload.mlir";
constexpr llvm::StringLiteral scheduleFile = "schedule.mlir";
/// The file of the Dialect tab. It is loaded as if by --irdl-file.
constexpr llvm::StringLiteral dialectFile = "dialect.irdl.mlir";

struct File {
  std::string name;
  std::string text;
};

/// What a user runs. The host puts `files` where MLIR can open them.
struct Document {
  std::string payload;
  std::string schedule;
  std::string flags;
  std::vector<File> files;
  std::optional<int> chunk;
  /// More flags, for a replay that prints otherwise. They are kept apart, as
  /// whether `flags` is blank decides what runs.
  std::vector<std::string> printing;

  /// The text of `dialectFile`, or nothing if that is absent or blank.
  llvm::StringRef dialect() const;
};

bool fromJSON(const json::Value &value, File &file, json::Path path);
bool fromJSON(const json::Value &value, Document &document, json::Path path);

/// The first line of each `// -----` chunk, if there are several.
std::vector<unsigned> findChunks(llvm::StringRef text);

/// What `prepare` found.
struct Preparation {
  /// "document", "run-line" or "reproducer".
  llvm::StringRef flagsFrom = "document";
  std::vector<unsigned> chunkLines;
};

/// Turns a document as it was pasted into what MLIR can read: blanks out a
/// byte-order mark, whatever is outside a Markdown fence, and the chunks that
/// were not chosen, and fills in blank flags. What remains keeps its positions.
Preparation prepare(Document &document);

/// Says why the document is past a limit, if it is.
std::optional<Message> checkLimits(const Document &document);

} // namespace explorer
