#include "upstream/Private.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace explorer::upstream {

ArrayRef<Diagnostic> diagnosticsOf(const DiagnosedSilenceableFailure &result) {
  return result.diagnostics;
}

std::optional<SmallVector<transform::MappedValue>>
contentsOf(const transform::TransformState &state, Value handle) {
  auto scope = state.mappings.find(handle.getParentRegion());
  if (scope == state.mappings.end())
    return std::nullopt;
  SmallVector<transform::MappedValue> contents;
  auto take = [&](const auto &mapping) {
    auto entry = mapping.find(handle);
    if (entry == mapping.end())
      return false;
    // An op that was erased under the tracking listener leaves a null behind.
    for (auto held : entry->second)
      if (held)
        contents.push_back(held);
    return true;
  };
  const auto &mappings = *scope->second;
  if (take(mappings.direct) || take(mappings.values) || take(mappings.params))
    return contents;
  return std::nullopt;
}

SmallVector<Value>
invalidatedHandlesOf(const transform::TransformState &state) {
  return llvm::to_vector(llvm::make_first_range(state.invalidatedHandles));
}

bool isInvalidated(const transform::TransformState &state, Value handle) {
  return state.invalidatedHandles.contains(handle);
}

void *allocationOf(Operation *op) {
  return reinterpret_cast<char *>(op) -
         llvm::alignTo(op->prefixAllocSize(), alignof(Operation));
}

bool isAmongUses(OpOperand &operand) {
  return operand.back && *operand.back == &operand;
}

bool claimsNoChange(Pass &pass) {
  return pass.getPassState().preservedAnalyses.isAll();
}

void prependPass(OpPassManager &manager, std::unique_ptr<Pass> pass) {
  manager.addPass(std::move(pass));
  auto *end = manager.end().wrapped();
  std::rotate(manager.begin().wrapped(), end - 1, end);
}

Pass &passAt(OpPassManager &manager, size_t index) {
  return *manager.begin().wrapped()[index];
}

void dropPasses(OpPassManager &manager, size_t count) {
  std::vector<std::unique_ptr<Pass>> rest(
      std::make_move_iterator(manager.begin().wrapped() + count),
      std::make_move_iterator(manager.end().wrapped()));
  manager.clear();
  for (std::unique_ptr<Pass> &pass : rest)
    manager.addPass(std::move(pass));
}

void forEachOptionOf(
    const PassRegistryEntry &entry,
    function_ref<void(llvm::cl::Option &, function_ref<void(raw_ostream &)>)>
        visit) {
  entry.optHandler([&](const detail::PassOptions &all) {
    for (auto *option : all.options)
      visit(*all.OptionsMap.lookup(option->getArgStr()),
            [&](raw_ostream &out) { option->print(out); });
  });
}

DynamicOpDefinition &dynamicDefinitionOf(OperationName name) {
  return *static_cast<DynamicOpDefinition *>(name.getImpl());
}

OperationName::VerifyInvariantsFn &verifierOf(DynamicOpDefinition &definition) {
  return definition.verifyFn;
}

DynamicTypeDefinition::VerifierFn &
verifierOf(DynamicTypeDefinition &definition) {
  return definition.verifier;
}

DynamicAttrDefinition::VerifierFn &
verifierOf(DynamicAttrDefinition &definition) {
  return definition.verifier;
}

} // namespace explorer::upstream
