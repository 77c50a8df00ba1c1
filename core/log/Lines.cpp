#include "log/Lines.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace explorer::logs {

static std::string withoutColours(StringRef line) {
  std::string plain;
  while (!line.empty()) {
    auto [text, code] = line.split("\x1b[");
    plain += text;
    line = code.drop_until([](char c) { return c >= '@'; }).substr(1);
  }
  return plain;
}

/// Web pages and chat programs keep indentation with no-break spaces.
static std::string withPlainSpaces(StringRef text) {
  SmallVector<StringRef> parts;
  text.split(parts, "\xC2\xA0");
  return join(parts, " ");
}

void Lines::feed(StringRef piece, bool isLast,
                 function_ref<void(StringRef)> onLine) {
  size_t end = isLast ? piece.size() : piece.rfind('\n') + 1;
  if (end == 0 && !isLast) {
    unfinished += piece;
    return;
  }
  std::string whole = std::exchange(unfinished, piece.substr(end).str());
  whole += piece.take_front(end);
  if (StringRef(whole).contains('\xC2'))
    whole = withPlainSpaces(whole);
  StringRef rest = whole;
  rest.consume_front("\xEF\xBB\xBF");
  bool isPlain = !rest.contains('\r') && !rest.contains('\x1b');
  while (!rest.empty()) {
    StringRef line;
    std::tie(line, rest) = rest.split('\n');
    if (isPlain) {
      onLine(line);
      continue;
    }
    for (StringRef part : split(line.rtrim('\r'), '\r')) {
      if (part.contains('\x1b'))
        onLine(withoutColours(part));
      else
        onLine(part);
    }
  }
}

std::optional<StringRef> withoutPrefix(StringRef line, StringRef model) {
  while (!model.empty()) {
    if (line.empty() && model.ltrim().empty())
      break;
    if (line.empty())
      return std::nullopt;
    if (isDigit(model.front()) && isDigit(line.front())) {
      model = model.drop_while(isDigit);
      line = line.drop_while(isDigit);
    } else if (model.front() == line.front()) {
      model = model.drop_front();
      line = line.drop_front();
    } else {
      return std::nullopt;
    }
  }
  return line;
}

} // namespace explorer::logs
