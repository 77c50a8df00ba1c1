// IR from old commits, posts and bug reports.

#include "hints/Hints.h"
#include "hints/OldSpellings.h"

#include "llvm/Support/Regex.h"

using namespace mlir;

namespace explorer {

/// How far past an op's name a spelling's pattern may look.
constexpr size_t reach = 400;

/// The name under which the table lists what is written at `offset`.
static std::string oldNameAt(StringRef text, size_t offset) {
  StringRef name = opNameAt(text.substr(offset));
  StringRef line = text.slice(text.rfind('\n', offset) + 1, offset);
  return ((line.contains("omp.private") ? "omp.private " : "") + name).str();
}

static std::optional<Edit> respell(const Text &text, size_t offset) {
  StringRef content = text.str();
  std::optional<Spelling> spelling =
      todaysSpellingOf(oldNameAt(content, offset));
  if (!spelling || !spelling->mechanical)
    return std::nullopt;
  offset += content[offset] == '"';
  size_t length = opNameAt(content.substr(offset)).size();
  StringRef after = content.substr(offset + length, reach);
  if (spelling->today == "arith.constant" && after.ltrim().starts_with("@"))
    spelling->today = "func.constant";
  if (spelling->pattern.empty())
    return text.replace(offset, length, spelling->today);
  llvm::Regex pattern(spelling->pattern);
  SmallVector<StringRef> groups;
  if (!pattern.match(after, &groups))
    return std::nullopt;
  return text.replace(offset, length + groups[0].size(),
                      spelling->today +
                          pattern.sub(spelling->replacement, groups[0]));
}

/// The line that begins at `start`, from its op's name on.
static StringRef opOfLine(StringRef text, size_t start) {
  StringRef line = text.substr(start).split('\n').first.ltrim();
  return line.starts_with("%") ? line.split('=').second.ltrim() : line;
}

/// The parser stops at the first old name, but a file has many. This finds the
/// rest from `offset` on, where they begin a line or follow its results.
static std::vector<Edit> respellFrom(const Text &text, size_t offset) {
  StringRef content = text.str();
  std::vector<Edit> edits;
  if (std::optional<Edit> edit = respell(text, offset))
    edits.push_back(*edit);
  for (size_t at = content.find('\n', offset);
       !edits.empty() && at != StringRef::npos;
       at = content.find('\n', at + 1)) {
    StringRef line = opOfLine(content, at + 1);
    StringRef name = opNameAt(line);
    // Inside a function these two need no prefix, and "x =" is an attribute.
    if (name.empty() || name == "return" || name == "call" ||
        line.drop_front(name.size()).ltrim().starts_with("="))
      continue;
    if (std::optional<Edit> edit = respell(text, line.data() - content.data()))
      edits.push_back(*edit);
  }
  return edits;
}

/// Where the op's name begins. In generic form the error comes after it.
static size_t startOfName(const Span &span) {
  StringRef before = span.text->str().take_front(span.offset);
  return before.consume_back("\"") ? before.rfind('"') : span.offset;
}

bool hintAtOldSyntax(Message &message, const Circumstances &where) {
  if (!where.span)
    return false;
  const Text &text = *where.span->text;
  size_t offset = std::min(startOfName(*where.span), where.span->offset);
  if (!isAboutUnknownOp(message)) {
    // In a function, a bare "constant" is taken for func.constant and fails
    // later.
    StringRef op = opOfLine(text.str(), text.str().rfind('\n', offset) + 1);
    if (opNameAt(op) != "constant" || op.contains('@'))
      return false;
    offset = op.data() - text.str().data();
  }
  std::string name = oldNameAt(text.str(), offset);
  std::optional<Spelling> spelling = todaysSpellingOf(name);
  if (!spelling)
    return false;
  message.notes.insert(message.notes.begin(),
                       {("'" + name + "' is older syntax: today it is '" +
                         spelling->today + "'" + spelling->advice)
                            .str(),
                        std::nullopt});
  std::vector<Edit> edits = respellFrom(text, offset);
  if (edits.size() == 1)
    message.fixes.push_back(
        {"Write '" + spelling->today + "'", edits, std::nullopt});
  else if (!edits.empty())
    message.fixes.push_back(
        {"Update " + std::to_string(edits.size()) + " old op names", edits,
         std::nullopt});
  return true;
}

} // namespace explorer
