#include "record/Listing.h"
#include "weights/Constants.h"
#include "weights/Lift.h"
#include "weights/StandIns.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace explorer {

/// Printed in place, resources would be left out, and debug info repeated at
/// every op.
static bool needsAliases(Operation *root) {
  AttrTypeWalker walker;
  walker.addWalk([](Attribute attribute) {
    return WalkResult(
        failure(isa<DistinctAttr, DenseResourceElementsAttr>(attribute) &&
                !weights::isStandIn(attribute)));
  });
  return root
      ->walk([&](Operation *op) {
        return walker.walk(op->getAttrDictionary()).wasInterrupted()
                   ? WalkResult::interrupt()
                   : walker.walk(LocationAttr(op->getLoc()));
      })
      .wasInterrupted();
}

OpPrintingFlags flagsFor(Operation *root, const protocol::Printing &printing) {
  OpPrintingFlags flags;
  if (printing.generic)
    flags.printGenericOpForm();
  if (printing.locations)
    flags.enableDebugInfo(true, flags.shouldPrintDebugInfoPrettyForm());
  if (printing.locations && !needsAliases(root))
    flags.useLocalScope();
  return flags;
}

static std::string print(Operation *op, AsmState &state) {
  weights::Shortened shortened(op);
  std::string text;
  llvm::raw_string_ostream out(text);
  out.SetBuffered();
  op->print(out, state);
  out.flush();
  if (!StringRef(text).ends_with("\n"))
    text += '\n';
  return weights::withNames(std::move(text));
}

std::string printIR(Operation *op, const OpPrintingFlags &flags) {
  AsmState state(op, flags);
  return print(op, state);
}

static size_t indentOf(StringRef line) { return line.find_first_not_of(' '); }

Listing::Listing(Operation *root, const OpPrintingFlags &flags)
    : state(root, flags, &positions) {
  text = print(root, state);
  StringRef(text).split(textLines, '\n');

  // The printer does not count the line breaks that some ops write for
  // themselves, so its count falls behind. Each op is looked for from there on.
  std::vector<std::tuple<unsigned, unsigned, Operation *>> counts;
  for (auto [op, position] : positions)
    counts.emplace_back(position.first, position.second, op);
  llvm::sort(counts);
  size_t uncounted = 0;
  for (auto [counted, indent, op] : counts) {
    size_t line = counted + uncounted;
    // As far as the printer does not escape it.
    StringRef name = op->getName().stripDialect().take_while(
        [](char c) { return llvm::isPrint(c) && c != '"' && c != '\\'; });
    while (line <= textLines.size() &&
           (indentOf(textLines[line - 1]) < indent ||
            !textLines[line - 1].contains(name)))
      ++line;
    if (line > textLines.size())
      continue;
    uncounted = line - counted;
    lines[op] = line;
    printed.insert(op);
    starts.try_emplace(line, op);
  }
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    lines.try_emplace(op, lines.lookup(op->getParentOp()));
  });
}

unsigned Listing::endLineOf(Operation *op) const {
  size_t line = lineOf(op);
  size_t indent = indentOf(textLines[line - 1]);
  auto continues = [&](StringRef next) {
    if (indentOf(next) != indent)
      return !next.empty() && indentOf(next) > indent;
    // Aliases and resources follow the top op.
    return !starts.count(line + 1) && !StringRef("#!{").contains(next[indent]);
  };
  while (line < textLines.size() && continues(textLines[line]))
    ++line;
  return line;
}

Operation *Listing::opAtLine(size_t line) const {
  auto next = starts.upper_bound(line);
  if (next == starts.begin() || line > textLines.size())
    return nullptr;
  // A closing brace or a block's label is indented as its op is.
  Operation *op = std::prev(next)->second;
  size_t indent = indentOf(textLines[line - 1]);
  while (op->getParentOp() && indentOf(textLines[lineOf(op) - 1]) > indent)
    op = op->getParentOp();
  return op;
}

} // namespace explorer
