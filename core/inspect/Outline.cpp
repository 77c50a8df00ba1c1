#include "inspect/Inspect.h"

using namespace mlir;

namespace explorer {

namespace {
/// Counts all rows, and builds only those on the page.
class Rows {
public:
  Rows(ParsedText &text, Page page) : text(text), page(page) {}

  void addOp(Operation *op) {
    if (!isWanted())
      return;
    json::Object row = text.refer(op);
    row["kind"] = "op";
    row["regions"] = op->getNumRegions();
    row["implicit"] = !text.isWritten(op);
    rows.push_back(std::move(row));
  }

  void addRegion(Region &region) {
    if (isWanted())
      rows.push_back(json::Object{
          {"kind", "region"},
          {"label", "region " + std::to_string(region.getRegionNumber())},
          {"blocks", region.getBlocks().size()}});
  }

  void addBlock(Block &block) {
    if (!isWanted())
      return;
    auto label = text.labelOf(&block);
    rows.push_back(
        json::Object{{"kind", "block"},
                     {"label", label ? jsonText(label->first) : "entry block"},
                     {"line", label ? json::Value(label->second) : nullptr},
                     {"ops", block.getOperations().size()}});
  }

  json::Object take() {
    return json::Object{{"rows", std::move(rows)}, {"total", total}};
  }

private:
  bool isWanted() {
    size_t index = total++;
    return index >= page.offset && index - page.offset < page.limit;
  }

  ParsedText &text;
  Page page;
  json::Array rows;
  size_t total = 0;
};
} // namespace

json::Object outlineOf(ParsedText &text, Operation *op, Page page) {
  Rows rows(text, page);
  if (!op) {
    for (Operation &top : text.top())
      rows.addOp(&top);
    return rows.take();
  }
  for (Region &region : op->getRegions()) {
    rows.addRegion(region);
    // getOps runs on across blocks, and passes over the empty ones.
    auto unlisted = region.begin();
    auto addBlocksUpTo = [&](Region::iterator end) {
      while (unlisted != end)
        rows.addBlock(*unlisted++);
    };
    for (Operation &child : region.getOps()) {
      addBlocksUpTo(std::next(child.getBlock()->getIterator()));
      rows.addOp(&child);
    }
    addBlocksUpTo(region.end());
  }
  return rows.take();
}

json::Object findOps(ParsedText &text, StringRef filter, Page page) {
  Rows rows(text, page);
  for (Operation *op : text.ops())
    if (op->getName().getStringRef().contains_insensitive(filter))
      rows.addOp(op);
  return rows.take();
}

} // namespace explorer
