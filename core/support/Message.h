#pragma once

#include "support/Channel.h"

#include "mlir/IR/Diagnostics.h"

#include <optional>
#include <string>
#include <vector>

namespace explorer {

/// A position as an editor counts it: from 1, with columns in UTF-16 units.
/// Line 0 stands for the source as a whole.
struct Place {
  std::string source;
  unsigned line = 0;
  unsigned column = 0;
};

struct Edit {
  Place begin;
  Place end;
  std::string text;
};

/// A mechanical repair: edits of the sources, new flags, or both.
struct Fix {
  std::string title;
  std::vector<Edit> edits;
  std::optional<std::string> flags;
};

struct Note {
  std::string text;
  std::optional<Place> place;
};

/// A diagnostic that has outlived its context, or one of the explorer's own.
struct Message {
  mlir::DiagnosticSeverity severity = mlir::DiagnosticSeverity::Error;
  std::string text;
  Place place;
  std::vector<Note> notes;
  std::vector<Fix> fixes;
};

json::Object toObject(const Place &place);
json::Value toJSON(const Place &place);
json::Value toJSON(const Edit &edit);
json::Value toJSON(const Fix &fix);
json::Value toJSON(const Note &note);
json::Value toJSON(const Message &message);

} // namespace explorer
