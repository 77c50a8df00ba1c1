#include "resume/Resumption.h"
#include "support/Limits.h"
#include "upstream/Private.h"

#include "mlir/IR/SymbolTable.h"
#include "mlir/Pass/Pass.h"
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

/// Ends a pipeline as soon as that has begun.
struct Halt : PassWrapper<Halt, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Halt)

  explicit Halt(bool &isReached) : isReached(isReached) {}
  void runOnOperation() override {
    isReached = true;
    signalPassFailure();
  }

  bool &isReached;
};
} // namespace

static uint64_t hashOfDialects(MLIRContext *context) {
  uint64_t hash = 0;
  for (Dialect *dialect : context->getLoadedDialects())
    mixInto(hash, llvm::xxh3_64bits(dialect->getNamespace()));
  return hash;
}

/// Before it runs any pass, a pass manager loads the dialects of all, checks
/// their nesting and initializes them. If that fails, a fresh run has no steps.
/// This has a copy of the manager do it.
static bool canBegin(PassManager &manager, Operation *root) {
  PassManager trial(manager.getContext());
  static_cast<OpPassManager &>(trial) = manager;
  bool isReached = false;
  upstream::prependPass(trial, std::make_unique<Halt>(isReached));
  (void)trial.run(root);
  return isReached;
}

/// A location with a distinct attribute is another once it has been built from
/// the record, and would not lead back to the text.
static bool hasLocationsOfTheirOwn(const Sources &sources) {
  bool found = false;
  sources.forEachSpan([&](Location location, StringRef, const Span &) {
    found = found || llvm::any_of(identitiesIn(LocationAttr(location)),
                                  llvm::IsaPred<DistinctAttr>);
  });
  return found;
}

/// The lowerings of cf.assert and vector.print number their strings from one
/// static counter, which a new run would begin again.
void Resumption::created(Operation *op, const RewriteWatcher::Attempt *) {
  if (op->getName().getStringRef() != "llvm.mlir.global")
    return;
  StringRef name = SymbolTable::getSymbolName(op);
  if (name.starts_with("assert_msg_") || name.starts_with("vector_print_str_"))
    close();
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
    // What goes wrong here leads to a fresh run, which says its own.
    ScopedDiagnosticHandler silence(manager.getContext(), [](Diagnostic &) {});
    // Canonicalization gathers its patterns from all that is loaded, so a later
    // pass that needs another dialect can change what an earlier one does.
    if (!canBegin(manager, root) ||
        found->dialects != hashOfDialects(manager.getContext()) ||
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
                                          const Outline &outline,
                                          Earlier earlier) {
  if (std::exchange(root, top) || !outline.isSumOfPasses ||
      hasLocationsOfTheirOwn(sources)) {
    close();
    return std::nullopt;
  }
  for (const Boundary &boundary : outline.boundaries)
    keys[boundary.passes < manager.size()
             ? &upstream::passAt(manager, boundary.passes)
             : nullptr] = boundary.key;
  return takeUp(outline.boundaries, manager, earlier);
}

void Resumption::between(Pass *next) {
  if (keys.empty())
    return;
  uint64_t loaded = hashOfDialects(root->getContext());
  dialects = dialects.value_or(loaded);
  if (loaded != *dialects)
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
