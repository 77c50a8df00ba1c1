// Reductions of a text that does not parse, or whose failure is in its
// spelling.

#include "document/Text.h"
#include "reduce/Reductions.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace explorer::reduce {

namespace {
class Lines {
public:
  explicit Lines(std::string &text) : text(text) {
    StringRef(text).rtrim('\n').split(lines, '\n');
    dropped.resize(lines.size());
  }

  /// The first and the last line of each pair of braces that spans lines,
  /// outer ones first. An `else` does not end a pair.
  SmallVector<std::pair<size_t, size_t>> pairs() const {
    SmallVector<std::pair<size_t, size_t>> found;
    SmallVector<size_t> open;
    for (auto [number, line] : llvm::enumerate(lines)) {
      int depth = 0;
      forEachCodeByte(line, [&, line = line](size_t at) {
        depth += (line[at] == '{') - (line[at] == '}');
      });
      if (depth > 0)
        open.push_back(number);
      else if (depth < 0 && !open.empty())
        found.emplace_back(open.pop_back_val(), number);
    }
    llvm::sort(found);
    return found;
  }

  void finish() {
    if (dropped.none())
      return;
    std::string kept;
    for (auto [number, line] : llvm::enumerate(lines))
      if (!dropped[number])
        kept.append(line).push_back('\n');
    text = std::move(kept);
  }

  llvm::BitVector dropped;

private:
  std::string &text;
  SmallVector<StringRef> lines;
};
} // namespace

void dropBraces(std::string &text, Picker &picker) {
  Lines lines(text);
  for (auto [first, last] : lines.pairs())
    if (picker.picks())
      lines.dropped.set(first, last + 1);
  lines.finish();
}

void dropLines(std::string &text, Picker &picker) {
  Lines lines(text);
  // The braces stay, or most candidates would fail for the lack of one.
  llvm::BitVector isBrace(lines.dropped.size());
  for (auto [first, last] : lines.pairs())
    isBrace.set(first).set(last);
  for (unsigned number : llvm::seq(isBrace.size()))
    lines.dropped[number] = !isBrace[number] && picker.picks();
  lines.finish();
}

void unwrapBraces(std::string &text, Picker &picker) {
  Lines lines(text);
  for (auto [first, last] : lines.pairs())
    if (picker.picks())
      lines.dropped.set(first).set(last);
  lines.finish();
}

} // namespace explorer::reduce
