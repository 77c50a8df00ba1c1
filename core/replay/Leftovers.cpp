#include "replay/Leftovers.h"
#include "support/Payload.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include <map>

using namespace mlir;

namespace explorer {

static StringRef categoryOf(Operation *op) {
  // No interface marks these, nor the allocations that are still tensors.
  StringRef name = op->getName().getStringRef();
  if (isa<UnrealizedConversionCastOp>(op) ||
      llvm::is_contained({"bufferization.to_tensor", "bufferization.to_buffer"},
                         name))
    return "cast";
  if (llvm::is_contained({"memref.copy", "linalg.copy", "bufferization.clone",
                          "bufferization.materialize_in_destination",
                          "gpu.memcpy", "llvm.intr.memcpy"},
                         name))
    return "copy";
  if (name == "bufferization.alloc_tensor" ||
      hasEffect<MemoryEffects::Allocate>(op))
    return "allocation";
  return "other";
}

std::vector<json::Object> listLeftovers(ArrayRef<Operation *> roots,
                                        const Lineage &lineage) {
  std::map<std::tuple<StringRef, StringRef, std::optional<int>>, size_t> counts;
  walkPayload(roots, [&](Operation *op) {
    if (const Lineage::Life *life = lineage.lifeOf(op))
      ++counts[{life->name, categoryOf(op), life->createdBy}];
  });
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

json::Object countByDialect(ArrayRef<Operation *> roots) {
  DenseMap<OperationName, size_t> byName;
  walkPayload(roots, [&](Operation *op) { ++byName[op->getName()]; });
  json::Object counts;
  for (auto [name, count] : byName) {
    json::Value &total = counts[json::fixUTF8(name.getDialectNamespace())];
    total = total.getAsUINT64().value_or(0) + count;
  }
  return counts;
}

} // namespace explorer
