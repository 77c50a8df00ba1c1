#include "language/ServedText.h"
#include "weights/Store.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace explorer {

lsp::Position positionOf(const Text &text, size_t offset) {
  Place place = text.placeOf(offset);
  return {static_cast<int>(*place.line) - 1,
          static_cast<int>(*place.column) - 1};
}

size_t offsetOf(const Text &text, lsp::Position position) {
  size_t begin = text.offsetOf(position.line + 1, 1);
  StringRef line = text.str().substr(begin).split('\n').first;
  // Searching leaves the count of units to `Text` alone.
  const char *next = partition_point(line, [&](const char &byte) {
    size_t after = &byte + 1 - text.str().begin();
    return positionOf(text, after).character <= position.character;
  });
  return next - text.str().begin();
}

/// Upstream's server splits at the marker wherever it is, as in a longer rule
/// of dashes, and a run only at a line that has nothing else.
static std::string withoutFalseMarkers(StringRef content) {
  constexpr StringLiteral marker = "// -----";
  std::string result = content.str();
  for (size_t at = content.find(marker); at != StringRef::npos;
       at = content.find(marker, at + 1)) {
    size_t begin = content.rfind('\n', at) + 1;
    if (content.slice(begin, content.find('\n', at)).trim() != marker)
      result[at + marker.size() - 1] = '=';
  }
  return result;
}

ServedText::ServedText(StringRef original, mlir::DialectRegistry &registry)
    : content(withoutFalseMarkers(original)), text("", content),
      uri(cantFail(lsp::URIForFile::fromFile("/edited.mlir"))),
      registryOf([&](const auto &) -> auto & { return registry; }),
      server(registryOf) {
  server.addOrUpdateDocument(uri, content, /*version=*/0, found);
  // The editor has only the names of weights, and some ops insist on data.
  auto isAtWeights = [&](const lsp::Diagnostic &diagnostic) {
    size_t begin = text.offsetOf(diagnostic.range.start.line + 1, 1);
    return !weights::mentionsIn(text.str().substr(begin).split('\n').first)
                .empty();
  };
  if (llvm::none_of(found, isAtWeights))
    return;
  SaveAndRestore guessing(weights::store().guessesZeros, true);
  found.clear();
  server.addOrUpdateDocument(uri, content, /*version=*/1, found);
}

lsp::Position ServedText::inBytes(size_t offset) const {
  int line = positionOf(text, offset).line;
  return {line, static_cast<int>(offset - text.offsetOf(line + 1, 1))};
}

lsp::Range ServedText::inUnits(lsp::Range range) const {
  auto convert = [&](lsp::Position at) {
    return positionOf(text, text.offsetOf(at.line + 1, at.character + 1));
  };
  return {convert(range.start), convert(range.end)};
}

std::vector<lsp::Range>
ServedText::rangesOf(ArrayRef<lsp::Location> locations) const {
  std::vector<lsp::Range> ranges;
  for (const lsp::Location &location : locations)
    if (location.uri == uri)
      ranges.push_back(inUnits(location.range));
  llvm::sort(ranges);
  ranges.erase(llvm::unique(ranges), ranges.end());
  return ranges;
}

std::vector<lsp::Diagnostic> ServedText::diagnostics() const {
  std::vector<lsp::Diagnostic> placed;
  for (lsp::Diagnostic diagnostic : found) {
    // That is how upstream reports an op whose loc(...) names another file.
    if (diagnostic.range.start == diagnostic.range.end)
      continue;
    diagnostic.range = inUnits(diagnostic.range);
    diagnostic.message = json::fixUTF8(diagnostic.message);
    diagnostic.relatedInformation.reset();
    placed.push_back(std::move(diagnostic));
  }
  return placed;
}

std::optional<lsp::Hover> ServedText::hover(lsp::Position position) {
  std::optional<lsp::Hover> hover =
      server.findHover(uri, inBytes(offsetOf(text, position)));
  if (!hover)
    return hover;
  hover->range = inUnits(*hover->range);
  // For an alias, upstream leaves a quote open and begins a fence in mid-line.
  auto [head, value] = StringRef(hover->contents.value).split("\n\nValue: ```");
  hover->contents.value = json::fixUTF8(
      value.empty() ? head.str() : (head + "\"\n\n```" + value).str());
  return hover;
}

std::vector<lsp::Range> ServedText::definition(lsp::Position position) {
  std::vector<lsp::Location> locations;
  server.getLocationsOf(uri, inBytes(offsetOf(text, position)), locations);
  return rangesOf(locations);
}

std::vector<lsp::Range> ServedText::references(lsp::Position position) {
  std::vector<lsp::Location> locations;
  server.findReferencesOf(uri, inBytes(offsetOf(text, position)), locations);
  return rangesOf(locations);
}

std::vector<lsp::CompletionItem> ServedText::completeAtEnd() {
  return server.getCodeCompletion(uri, inBytes(content.size())).items;
}

} // namespace explorer
