#include "trace/ChangeDetector.h"

using namespace mlir;

namespace explorer {

uint64_t ChangeDetector::fingerprint(ArrayRef<Operation *> scope) {
  bool locationsShow = OpPrintingFlags().shouldPrintDebugInfo();
  uint64_t hash = 0;
  auto mix = [&](uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15ULL;
    hash ^= hash >> 29;
  };
  // Names, types and attributes are uniqued, so their addresses will do.
  auto mixUniqued = [&](auto handle) {
    mix(reinterpret_cast<uintptr_t>(handle.getAsOpaquePointer()));
  };
  // Values and blocks count by their first appearance. An operand is never
  // dereferenced, as in broken IR its definition may be gone.
  auto mixOrdinal = [&](const void *address) {
    mix(ordinals.try_emplace(address, ordinals.size()).first->second);
  };
  size_t definitions = 0;
  auto mixDefinitions = [&](auto values) {
    mix(values.size());
    definitions += values.size();
    for (Value value : values) {
      mixOrdinal(value.getAsOpaquePointer());
      mixUniqued(value.getType());
    }
  };
  ordinals.clear();
  ops = 0;
  for (Operation *root : scope)
    root->walk<WalkOrder::PreOrder>([&](Operation *op) {
      ++ops;
      mixUniqued(op->getName());
      for (NamedAttribute attribute : op->getRawDictionaryAttrs()) {
        // Merely asking a Linalg op for its maps adds this, and it is not
        // printed.
        if (attribute.getName() == "linalg.memoized_indexing_maps")
          continue;
        mixUniqued(attribute.getName());
        mixUniqued(attribute.getValue());
      }
      if (op->getPropertiesStorageSize())
        mix(op->hashProperties());
      if (locationsShow)
        mixUniqued(op->getLoc());
      // In pre-order, and with each block's emptiness, this gives the nesting.
      mix(op != root && op->getNextNode());
      mixDefinitions(op->getResults());
      for (Value operand : op->getOperands()) {
        // Only the root may use what is defined outside it.
        definitions +=
            op == root && !ordinals.contains(operand.getAsOpaquePointer());
        mixOrdinal(operand.getAsOpaquePointer());
      }
      for (Block *successor : op->getSuccessors())
        mixOrdinal(successor);
      for (Region &region : op->getRegions()) {
        mix(~uint64_t{0});
        for (Block &block : region) {
          mixOrdinal(&block);
          mix(block.empty());
          ++definitions;
          mixDefinitions(block.getArguments());
        }
      }
    });
  dangling = ordinals.size() > definitions;
  return hash;
}

void ChangeDetector::began(Step &step) {
  bool untouched =
      !last.scope.empty() && (!step.parent || step.parent->scope.empty());
  if (!untouched || !step.scope.empty()) {
    const auto &scope = step.scope.empty() ? step.roots : step.scope;
    bool sameScope = scope == last.scope;
    uint64_t hash = sameScope && untouched ? last.hash : fingerprint(scope);
    bool same = sameScope ? hash == last.hash : untouched;
    last = {scope, hash, same ? last.number : ++numbers};
  }
  step.before = last.number;
  hashesBefore.push_back(last.hash);
}

void ChangeDetector::ended(Step &step) {
  uint64_t before = hashesBefore.back();
  hashesBefore.pop_back();
  if (!step.scope.empty()) {
    uint64_t hash = fingerprint(step.scope);
    if (hash == before)
      last.number = step.before;
    else if (step.scope != last.scope || hash != last.hash)
      last.number = ++numbers;
    last.scope = step.scope;
    last.hash = hash;
  }
  step.after = last.number;
  step.changed = step.after != step.before;
}

} // namespace explorer
