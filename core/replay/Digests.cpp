// A digest of the payload after each step, by which two runs are compared.

#include "replay/Probe.h"
#include "replay/RunningTotal.h"
#include "replay/Snapshot.h"
#include "support/Payload.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;

namespace explorer {

/// Whether it reads the same by itself, as a function or a global does.
static bool standsAlone(Operation *op) {
  return !isa<ModuleOp>(op) && op->getNumOperands() == 0 && op->use_empty() &&
         (op->getNumRegions() == 0 ||
          op->hasTrait<OpTrait::IsIsolatedFromAbove>());
}

/// A sum over the ops that stand alone and what is left without them, so that a
/// step on one function changes one term. Their order does not count.
static uint64_t digestOf(ArrayRef<Operation *> roots) {
  uint64_t sum = 0;
  for (Operation *root : roots) {
    OwningOpRef<Operation *> rest = cloneWithoutSchedule(root);
    rest->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (isa<ModuleOp>(op))
        return WalkResult::advance();
      if (op != *rest && standsAlone(op)) {
        op->remove();
        sum += llvm::xxh3_64bits(printIR(op));
        op->destroy();
      }
      return WalkResult::skip();
    });
    sum += llvm::xxh3_64bits(printIR(*rest));
  }
  return sum;
}

namespace {
class Digests : public Probe {
public:
  Digests(Setting setting, const Question &) : Probe(setting) {
    detectChanges();
  }

  void at(const Step &step, Point point) override {
    // A pass may run on an op that is inside a function, or in a gpu.module.
    digests.isAdditive = llvm::all_of(step.scope, [](Operation *op) {
      return standsAlone(op) && isa_and_present<ModuleOp>(op->getParentOp());
    });
    uint64_t digest = digests.at(step, point.after);
    if (point.after)
      channel.answer({{"step", step.id}, {"digest", llvm::utohexstr(digest)}});
  }

private:
  RunningTotal digests{digestOf};
};
} // namespace

static const Command digestsCommand("digests", replayWith<Digests>);

} // namespace explorer
