#include "document/Text.h"

using namespace llvm;

namespace explorer {

ArrayRef<size_t> Text::lineStarts() const {
  if (starts.empty()) {
    starts.push_back(0);
    for (size_t at = content.find('\n'); at != StringRef::npos;
         at = content.find('\n', at + 1))
      starts.push_back(at + 1);
  }
  return starts;
}

Place Text::placeOf(size_t offset) const {
  ArrayRef<size_t> lines = lineStarts();
  unsigned line = upper_bound(lines, offset) - lines.begin();
  unsigned column = 1;
  for (uint8_t byte : content.slice(lines[line - 1], offset)) {
    bool continues = (byte & 0xC0) == 0x80;
    bool needsSurrogates = byte >= 0xF0;
    column += !continues + needsSurrogates;
  }
  return {source, line, column};
}

size_t Text::offsetOf(unsigned line, unsigned byteColumn) const {
  if (!hasLine(line))
    return content.size();
  ArrayRef<size_t> lines = lineStarts();
  size_t end = hasLine(line + 1) ? lines[line] - 1 : content.size();
  return std::min(lines[line - 1] + std::max(byteColumn, 1U) - 1, end);
}

} // namespace explorer
