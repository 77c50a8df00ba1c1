#include "weights/Names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace explorer::weights {

constexpr StringLiteral prefix = "weights_";
constexpr size_t digits = 16;

Id idOf(ArrayRef<char> data, uint32_t alignment) {
  return xxh3_64bits(StringRef(data.data(), data.size())) + alignment;
}

std::string nameOf(Id id) {
  return prefix.str() + utohexstr(id, /*LowerCase=*/true, digits);
}

std::optional<Id> idOfName(StringRef name) {
  Id id = 0;
  if (!name.consume_front(prefix) || name.size() != digits ||
      name.getAsInteger(16, id))
    return std::nullopt;
  return id;
}

SmallVector<Mention, 0> mentionsIn(StringRef text) {
  SmallVector<Mention, 0> mentions;
  for (size_t at = text.find(prefix); at != StringRef::npos;
       at = text.find(prefix, at + 1)) {
    StringRef name = text.substr(at, prefix.size() + digits);
    std::optional<Id> id = idOfName(name);
    if (!id)
      continue;
    StringRef before = text.take_front(at).rtrim();
    StringRef after = text.drop_front(at + name.size()).ltrim();
    bool isString = before.ends_with("\"") && after.starts_with("\"");
    bool isInline = before.ends_with("<") && after.starts_with(">");
    if (!isString && !isInline)
      continue;
    before = before.drop_back();
    if (isInline) {
      before = before.rtrim();
      if (!before.consume_back("dense_resource"))
        continue;
    }
    mentions.push_back(
        {*id, text.slice(before.size(), text.size() - after.size() + 1)});
  }
  return mentions;
}

} // namespace explorer::weights
