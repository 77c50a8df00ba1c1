// IR from old commits, posts and bug reports.

#include "hints/Hints.h"
#include "hints/OldSpellings.h"

#include "mlir/Dialect/Transform/IR/TransformOps.h"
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
    StringRef line = content.substr(at + 1).split('\n').first.ltrim();
    if (line.starts_with("%"))
      line = line.split('=').second.ltrim();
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
  if (!where.span || !isAboutUnknownOp(message))
    return false;
  const Text &text = *where.span->text;
  size_t offset = std::min(startOfName(*where.span), where.span->offset);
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

static transform::SequenceOp findBareSequence(Operation *root) {
  transform::SequenceOp found;
  if (root)
    root->walk([&](transform::SequenceOp sequence) {
      if (!found && sequence->getNumOperands() == 0 &&
          isa<ModuleOp>(sequence->getParentOp()))
        found = sequence;
    });
  return found;
}

bool hintAtBareSequence(Message &message, const Circumstances &where) {
  if (!where.step ||
      !StringRef(message.text)
           .starts_with("could not find a nested named sequence"))
    return false;
  Operation *root = where.step->roots.front();
  transform::SequenceOp sequence = findBareSequence(root);
  if (!sequence)
    sequence =
        findBareSequence(root->getContext()
                             ->getLoadedDialect<transform::TransformDialect>()
                             ->getLibraryModule());
  std::optional<Span> span =
      sequence ? where.sources.spanOf(sequence.getLoc()) : std::nullopt;
  if (!span)
    return false;
  message.place = span->place();
  message.notes = {
      {"a top-level 'transform.sequence' is older syntax: today the entry point is "
       "'transform.named_sequence @__transform_main', in a module with the "
       "attribute 'transform.with_named_sequence'",
       message.place}};
  StringRef name = transform::SequenceOp::getOperationName();
  if (!span->str().starts_with(name) || sequence->getNumResults() != 0)
    return true;
  std::string type;
  llvm::raw_string_ostream(type)
      << sequence.getBodyBlock()->getArgument(0).getType();
  std::string opening =
      "module attributes {transform.with_named_sequence} {\n"
      "transform.named_sequence @__transform_main(%payload_root: " +
      type + ") {\n" + name.str() + " %payload_root : " + type;
  message.fixes.push_back(
      {"Wrap it in @__transform_main",
       {span->text->replace(span->offset, name.size(), opening),
        span->text->replace(span->offset + span->length, 0,
                            "\ntransform.yield\n}\n}")},
       std::nullopt});
  return true;
}

} // namespace explorer
