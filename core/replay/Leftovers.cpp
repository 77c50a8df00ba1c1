#include "replay/Leftovers.h"
#include "support/Payload.h"

using namespace mlir;

namespace explorer {

static StringRef categoryOf(const Lineage::Life &life) {
  // No interface marks these, nor the allocations that are still tensors.
  if (llvm::is_contained({"builtin.unrealized_conversion_cast",
                          "bufferization.to_tensor", "bufferization.to_buffer"},
                         life.name))
    return "cast";
  if (llvm::is_contained({"memref.copy", "linalg.copy", "bufferization.clone",
                          "bufferization.materialize_in_destination",
                          "gpu.memcpy", "llvm.intr.memcpy"},
                         life.name))
    return "copy";
  return life.allocates || life.name == "bufferization.alloc_tensor"
             ? "allocation"
             : "other";
}

std::vector<json::Object> listLeftovers(const Lineage &lineage) {
  std::map<std::tuple<StringRef, StringRef, std::optional<int>>, size_t> counts;
  for (const Lineage::Life &life : lineage.lives())
    if (!life.erasedBy)
      ++counts[{life.name, categoryOf(life), life.createdBy}];
  std::vector<json::Object> groups;
  for (const auto &[key, count] : counts) {
    const auto &[name, category, step] = key;
    groups.push_back(json::Object{{"type", "leftover"},
                                  {"name", jsonText(name)},
                                  {"category", category},
                                  {"step", step},
                                  {"count", count}});
  }
  return groups;
}

DialectCounts countByDialect(ArrayRef<Operation *> scope) {
  llvm::SmallDenseMap<OperationName, int64_t, 32> byName;
  walkPayload(scope, [&](Operation *op) { ++byName[op->getName()]; });
  DialectCounts counts;
  for (auto [name, count] : byName)
    counts[name.getDialectNamespace().str()] += count;
  return counts;
}

json::Value toJSON(const DialectCounts &counts) {
  json::Object object;
  for (const auto &[dialect, count] : counts)
    if (count != 0)
      object[json::fixUTF8(dialect)] = count;
  return object;
}

} // namespace explorer
