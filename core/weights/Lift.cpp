// From a text with its weights to one with their names, and back.

#include "weights/Lift.h"
#include "protocol/weights.h"
#include "support/Command.h"
#include "weights/Constants.h"

#include "llvm/Support/Endian.h"

using namespace mlir;

namespace explorer::weights {

constexpr StringLiteral hexStart = "\"0x";
/// A resource's data begins with its alignment.
constexpr size_t alignmentBytes = sizeof(uint32_t);

/// The string or the comment with which `text` begins.
static StringRef skipped(StringRef text) {
  if (text.starts_with("//"))
    return text.take_front(text.find_first_of("\r\n"));
  // Far quicker than the loop, on a string of a hundred megabytes.
  if (StringRef whole = text.take_front(text.find('"', 1) + 1);
      text.starts_with(hexStart) && !whole.empty() && !whole.contains('\\') &&
      !whole.contains('\n'))
    return whole;
  size_t end = 1;
  while (end < text.size() && text[end] != '"' && text[end] != '\n')
    end += text[end] == '\\' ? 2 : 1;
  return text.take_front(end + 1);
}

/// The key of the entry whose value follows `before`, or nothing.
static StringRef keyAtEndOf(StringRef before) {
  before = before.rtrim();
  if (!before.consume_back(":"))
    return {};
  before = before.rtrim();
  return before.substr(before.find_last_of(" \t\r\n{,#") + 1);
}

/// Keeps the data of a string, if that is weights.
static std::optional<Id> keepString(StringRef string, bool isResource) {
  std::string data;
  if (!string.consume_front(hexStart) || !string.consume_back("\"") ||
      string.size() % 2 != 0 || !store().isLarge(string.size() / 2) ||
      !llvm::tryGetFromHex(string, data))
    return std::nullopt;
  ArrayRef<char> bytes(data.data(), data.size());
  uint32_t alignment = 0;
  if (isResource) {
    alignment = llvm::support::endian::read32le(bytes.data());
    bytes = bytes.drop_front(alignmentBytes);
    if (!llvm::isPowerOf2_32(alignment) || !store().isLarge(bytes.size()))
      return std::nullopt;
  }
  Id id = store().keep(bytes, alignment);
  // Or nothing could give the data back for its name.
  return store().write || store().has(id) ? std::optional(id) : std::nullopt;
}

std::optional<std::string> lift(StringRef text, size_t limit) {
  constexpr StringRef resources[] = {"dialect_resources", "builtin"};
  std::string result;
  size_t copied = 0;
  auto replace = [&](size_t begin, size_t end, const Twine &with) {
    (result += text.slice(copied, begin)) += with.str();
    copied = end;
  };
  // Of the braces that are open.
  SmallVector<StringRef> keys;
  size_t at = 0;
  while ((at = text.find_first_of("\"/{}", at)) != StringRef::npos) {
    if (result.size() + at - copied > limit)
      return std::nullopt;
    StringRef before = text.take_front(at);
    StringRef rest = text.drop_front(at);
    if (rest[0] == '{')
      keys.push_back(keyAtEndOf(before));
    else if (rest[0] == '}' && !keys.empty())
      keys.pop_back();
    if (rest[0] != '"' && !rest.starts_with("//")) {
      ++at;
      continue;
    }
    StringRef token = skipped(rest);
    at += token.size();
    bool isInline =
        text.substr(at).starts_with(">") && before.consume_back("dense<");
    bool isResource = ArrayRef(keys).take_back(2) == ArrayRef(resources);
    if (!isInline && !isResource)
      continue;
    std::optional<Id> id = keepString(token, isResource);
    if (id && isResource)
      replace(before.size(), at, "\"" + nameOf(*id) + "\"");
    else if (id)
      replace(before.size(), at, "dense_resource<" + nameOf(*id));
  }
  if (result.size() + text.size() - copied > limit)
    return std::nullopt;
  replace(text.size(), text.size(), "");
  return result;
}

std::string withNames(std::string printed) {
  if (!store().isModel() || !StringRef(printed).contains(hexStart))
    return printed;
  return lift(printed, std::string::npos).value_or("");
}

static const Handler<protocol::RestoreRequest> restore([](auto, auto reply) {
  constexpr size_t pieceBytes = size_t{1} << 20;
  std::unique_ptr<llvm::MemoryBuffer> file = reply.readFile("named");
  if (!file)
    return;
  std::string piece;
  const char *copied = file->getBufferStart();
  for (const Mention &mention : mentionsIn(file->getBuffer())) {
    if (!store().has(mention.id))
      return reply.fail("The data of " + nameOf(mention.id) + " is missing");
    std::optional<AsmResourceBlob> blob = store().read(mention.id);
    if (!blob)
      return reply.fail(describeDamage(mention.id));
    piece.append(copied, mention.spelling.begin());
    copied = mention.spelling.end();
    char alignment[alignmentBytes];
    llvm::support::endian::write32le(alignment, blob->getDataAlignment());
    piece += mention.isInline()
                 ? "dense<" + hexStart.str()
                 : hexStart.str() +
                       llvm::toHex(StringRef(alignment, alignmentBytes));
    for (StringRef rest(blob->getData().data(), blob->getData().size());
         !rest.empty(); rest = rest.substr(pieceBytes)) {
      piece += llvm::toHex(rest.take_front(pieceBytes));
      if (piece.size() >= pieceBytes)
        reply.send({}, std::exchange(piece, {}));
    }
    piece += mention.isInline() ? "\">" : "\"";
  }
  reply.send({}, piece.append(copied, file->getBufferEnd()));
});

} // namespace explorer::weights
