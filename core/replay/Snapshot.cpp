#include "replay/Snapshot.h"
#include "support/Payload.h"

#include "mlir/IR/AsmState.h"

using namespace mlir;

namespace explorer {

static void print(Operation *root, std::string &text,
                  const OpPrintingFlags &flags,
                  AsmState::LocationMap *positions) {
  llvm::raw_string_ostream out(text);
  out.SetBuffered();
  AsmState state(root, flags, positions);
  root->print(out, state);
  out.flush();
  if (!StringRef(text).ends_with("\n"))
    text += '\n';
}

std::string printIR(ArrayRef<Operation *> roots, const OpPrintingFlags &flags) {
  std::string text;
  for (Operation *root : roots)
    print(root, text, flags, nullptr);
  return text;
}

std::string printPayload(ArrayRef<Operation *> roots) {
  std::string text;
  for (Operation *root : roots)
    text += printIR(cloneWithoutSchedule(root).get());
  return text;
}

static size_t indentOf(StringRef line) { return line.find_first_not_of(' '); }

Snapshot::Snapshot(ArrayRef<Operation *> roots) {
  for (Operation *root : roots) {
    size_t linesBefore = StringRef(text).count('\n');
    AsmState::LocationMap positions;
    print(root, text, {}, &positions);
    textLines.clear();
    StringRef(text).split(textLines, '\n');

    // The printer does not count the line breaks that some ops write for
    // themselves, so its count falls behind. Each op is looked for from there
    // on.
    std::vector<std::tuple<unsigned, unsigned, Operation *>> printed;
    for (auto [op, position] : positions)
      printed.emplace_back(position.first, position.second, op);
    llvm::sort(printed);
    DenseMap<Operation *, unsigned> found;
    size_t uncounted = linesBefore;
    for (auto [counted, indent, op] : printed) {
      size_t line = counted + uncounted;
      StringRef name = op->getName().stripDialect();
      while (line <= textLines.size() &&
             (indentOf(textLines[line - 1]) < indent ||
              !textLines[line - 1].contains(name)))
        ++line;
      if (line > textLines.size())
        continue;
      uncounted = line - counted;
      found[op] = line;
      starts.try_emplace(line, op);
    }
    root->walk<WalkOrder::PreOrder>([&](Operation *op) {
      add(op, found.lookup_or(op, lines.lookup(op->getParentOp())));
    });
  }
}

void Snapshot::add(Operation *op, unsigned line) {
  lines.try_emplace(op, line);
  for (Value result : op->getResults())
    owners[result] = op;
  for (Region &region : op->getRegions())
    for (Block &block : region)
      for (Value argument : block.getArguments())
        owners[argument] = op;
}

void Snapshot::addUnprinted(Operation *root) {
  root->walk([&](Operation *op) { add(op, 0); });
}

json::Value Snapshot::lineOf(Operation *op) const {
  unsigned line = lines.lookup(op);
  return line ? json::Value(line) : nullptr;
}

Operation *Snapshot::opAtLine(unsigned line) const {
  auto next = starts.upper_bound(line);
  if (next == starts.begin() || line > textLines.size())
    return nullptr;
  // A closing brace or a block's label is indented as its op is.
  Operation *op = std::prev(next)->second;
  size_t indent = indentOf(textLines[line - 1]);
  while (op->getParentOp() &&
         indentOf(textLines[lines.lookup(op) - 1]) > indent)
    op = op->getParentOp();
  return op;
}

} // namespace explorer
