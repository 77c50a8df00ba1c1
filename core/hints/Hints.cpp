#include "hints/Hints.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace explorer {

void addHints(Message &message, const Circumstances &where) {
  if (message.severity != DiagnosticSeverity::Error)
    return;
  // The first that applies is the cause; the rest would only guess.
  for (auto *hint :
       {hintAtStrayCharacter, hintAtOldSyntax, hintAtMissingEntryPoint,
        hintAtUnknownOp, hintAtUnknownPass, hintAtMissingScope})
    if (hint(message, where))
      return;
}

bool isAboutUnknownOp(const Message &message) {
  StringRef text = message.text;
  return (text.starts_with("custom op '") && text.contains("' is unknown")) ||
         text.contains("not found for custom op") ||
         text.contains("being parsed with an unregistered dialect") ||
         text.starts_with("unregistered operation '");
}

StringRef opNameAt(StringRef text) {
  text.consume_front("\"");
  return text.take_while(
      [](char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; });
}

} // namespace explorer
