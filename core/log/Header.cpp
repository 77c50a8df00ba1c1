#include "log/Header.h"

#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace explorer::logs {

/// Takes `('func.func' operation: @f)` off the end.
static std::optional<std::string> takeAnchor(StringRef &text) {
  size_t start = text.rfind(" ('");
  if (start == StringRef::npos || !text.ends_with(")"))
    return std::nullopt;
  auto [op, symbol] = text.drop_back().substr(start + 3).split("' operation");
  symbol.consume_front(":");
  text = text.take_front(start);
  return (op + symbol).str();
}

/// From "CSE (cse)", "CSEPass: cse{options}" or just "CSE", in each of which
/// "Failed" may follow the class.
static void readPass(StringRef text, Header &header) {
  auto [name, flag] = text.split(": ");
  if (!flag.empty())
    flag = flag.split('{').first;
  else if (text.ends_with(")") && text.contains(" ("))
    std::tie(name, flag) = text.drop_back().rsplit(" (");
  header.failed = name.consume_back(" Failed");
  header.pass = flag.empty() || flag.starts_with("unknown<") ? name : flag;
}

std::optional<Header> parseHeader(StringRef line) {
  if (line.empty() || !StringRef("/*)").contains(line.back()))
    return std::nullopt;
  auto [prefix, text] = line.split(" IR Dump ");
  Header header;
  header.isAfter = text.consume_front("After ");
  if (!header.isAfter && !text.consume_front("Before "))
    return std::nullopt;
  if (prefix.consume_back("// -----//") && text.consume_back(" //----- //")) {
    header.anchor = takeAnchor(text);
  } else if (prefix.consume_back("// ***") || prefix.consume_back("***")) {
    header.anchor = takeAnchor(text);
    if (!text.consume_back(" ***"))
      return std::nullopt;
  } else {
    return std::nullopt;
  }
  // A test's CHECK line only speaks of a header.
  if (prefix.contains("//"))
    return std::nullopt;
  readPass(text, header);
  header.prefix = prefix;
  return header;
}

} // namespace explorer::logs
