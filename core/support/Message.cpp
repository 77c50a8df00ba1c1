#include "support/Message.h"

using namespace mlir;

namespace explorer {

static StringRef nameOf(DiagnosticSeverity severity) {
  switch (severity) {
  case DiagnosticSeverity::Note:
    return "note";
  case DiagnosticSeverity::Warning:
    return "warning";
  case DiagnosticSeverity::Remark:
    return "remark";
  case DiagnosticSeverity::Error:
    return "error";
  }
  llvm_unreachable("unknown severity");
}

json::Object toObject(const Place &place) {
  auto known = [&](unsigned number) {
    return place.line ? json::Value(number) : json::Value(nullptr);
  };
  return json::Object{{"source", jsonText(place.source)},
                      {"line", known(place.line)},
                      {"column", known(place.column)}};
}

json::Value toJSON(const Place &place) { return toObject(place); }

json::Value toJSON(const Edit &edit) {
  json::Object object = toObject(edit.begin);
  object["endLine"] = edit.end.line;
  object["endColumn"] = edit.end.column;
  object["text"] = jsonText(edit.text);
  return object;
}

json::Value toJSON(const Fix &fix) {
  return json::Object{{"title", jsonText(fix.title)},
                      {"edits", fix.edits},
                      {"flags", fix.flags}};
}

json::Value toJSON(const Note &note) {
  json::Object object = toObject(note.place.value_or(Place{}));
  if (!note.place)
    object["source"] = nullptr;
  object["message"] = jsonText(note.text);
  return object;
}

json::Value toJSON(const Message &message) {
  json::Object object = toObject(message.place);
  object["severity"] = nameOf(message.severity);
  object["message"] = jsonText(message.text);
  object["notes"] = message.notes;
  object["fixes"] = message.fixes;
  return object;
}

} // namespace explorer
