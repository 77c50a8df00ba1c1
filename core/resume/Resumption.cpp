#include "resume/Resumption.h"
#include "support/Limits.h"
#include "upstream/Private.h"

#include "mlir/IR/SymbolTable.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace explorer::record;

namespace explorer::resume {

namespace {
struct Checkpoint {
  uint64_t key = 0;
  uint64_t dialects = 0;
  int steps = 0;
  StringRef bookmark;

  void write(Out &out) const {
    out.word(key);
    out.word(dialects);
    out.number(steps);
    out.text(bookmark);
  }
  static Checkpoint read(In &in) {
    return {in.word(), in.word(), in.number<int>(), in.text()};
  }
};
} // namespace

static uint64_t hashOfDialects(MLIRContext *context) {
  uint64_t hash = 0;
  for (Dialect *dialect : context->getLoadedDialects())
    mixInto(hash, llvm::xxh3_64bits(dialect->getNamespace()));
  return hash;
}

/// As the pass manager does before it runs any pass.
static void loadDialectsOf(PassManager &manager) {
  DialectRegistry needed;
  manager.getDependentDialects(needed);
  manager.getContext()->appendDialectRegistry(needed);
  for (StringRef name : needed.getDialectNames())
    manager.getContext()->getOrLoadDialect(name);
}

/// The lowerings of cf.assert and vector.print number their strings from one
/// static counter, which a new run would begin again.
static bool hasNumberedStrings(Operation *table) {
  for (Region &region : table->getRegions())
    for (Operation &op : region.getOps()) {
      if (op.hasTrait<OpTrait::SymbolTable>() && hasNumberedStrings(&op))
        return true;
      if (op.getName().getStringRef() != "llvm.mlir.global")
        continue;
      StringRef name = SymbolTable::getSymbolName(&op);
      if (name.starts_with("assert_msg_") ||
          name.starts_with("vector_print_str_"))
        return true;
    }
  return false;
}

std::optional<size_t> Resumption::takeUp(ArrayRef<Boundary> boundaries,
                                         PassManager &manager,
                                         Earlier earlier) {
  std::vector<Checkpoint> checkpoints;
  for (In in(earlier.checkpoints); !in.empty();)
    checkpoints.push_back(Checkpoint::read(in));
  for (const Boundary &boundary : llvm::reverse(boundaries)) {
    auto found = llvm::find_if(checkpoints, [&](const Checkpoint &checkpoint) {
      return checkpoint.key == boundary.key;
    });
    if (boundary.cutsState || found == checkpoints.end())
      continue;
    // Canonicalization gathers its patterns from all that is loaded, so a later
    // pass that needs another dialect can change what an earlier one does.
    loadDialectsOf(manager);
    if (found->dialects != hashOfDialects(manager.getContext()) ||
        failed(recorder.goOn(root, earlier.record, found->bookmark)))
      return std::nullopt;
    dialects = found->dialects;
    bytes = found->bookmark.end() - earlier.checkpoints.begin();
    tracer.goOnAfter(found->steps);
    for (size_t index = 0; index <= boundary.passes; ++index)
      keys.erase(index < manager.size() ? &upstream::passAt(manager, index)
                                        : nullptr);
    upstream::dropPasses(manager, boundary.passes);
    return found - checkpoints.begin();
  }
  return std::nullopt;
}

std::optional<size_t> Resumption::prepare(PassManager &manager, Operation *top,
                                          bool addedInterpreter,
                                          Earlier earlier) {
  // The steps of a later chunk follow those of this one.
  if (std::exchange(root, top)) {
    close();
    return std::nullopt;
  }
  std::vector<Boundary> boundaries =
      boundariesOf(document, manager, addedInterpreter);
  for (const Boundary &boundary : boundaries)
    keys[boundary.passes < manager.size()
             ? &upstream::passAt(manager, boundary.passes)
             : nullptr] = boundary.key;
  return takeUp(boundaries, manager, earlier);
}

void Resumption::between(Pass *next) {
  if (keys.empty())
    return;
  uint64_t loaded = hashOfDialects(root->getContext());
  dialects = dialects.value_or(loaded);
  if (loaded != *dialects || hasNumberedStrings(root))
    return close();
  auto key = keys.find(next);
  Out bookmark;
  if (key == keys.end() || failed(recorder.writeBookmark(bookmark)))
    return;
  Out checkpoint;
  Checkpoint{key->second, loaded, tracer.stepCount(), bookmark.str()}.write(
      checkpoint);
  bytes += checkpoint.str().size();
  if (bytes > limits::checkpointBytes)
    return close();
  onCheckpoint(checkpoint.str());
}

} // namespace explorer::resume
