#include "replay/Lineage.h"
#include "support/Payload.h"
#include "upstream/Hooks.h"
#include "upstream/Private.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace explorer {

Lineage::Lineage() {
  upstream::watchFrees(
      [](void *self, void *memory) {
        static_cast<Lineage *>(self)->noteFree(memory);
      },
      this);
}

Lineage::~Lineage() { upstream::watchFrees(nullptr, nullptr); }

void Lineage::noteFree(void *memory) {
  // `living` frees its own memory as it grows, and cannot be searched then.
  if (updating)
    return;
  auto found = living.find(memory);
  if (found == living.end())
    return;
  found->second->erasedBy = running;
  found->second->died = clock;
  living.erase(found);
  anyErased = true;
}

/// All that makes up the op itself, apart from what is inside its regions.
static llvm::hash_code shapeOf(Operation *op) {
  return llvm::hash_combine(op->getRawDictionaryAttrs(), op->hashProperties(),
                            op->getBlock(),
                            llvm::hash_combine_range(op->getOperands()),
                            llvm::hash_combine_range(op->getResultTypes()),
                            llvm::hash_combine_range(op->getSuccessors()));
}

void Lineage::update(ArrayRef<Operation *> scope, std::optional<int> cause) {
  llvm::SaveAndRestore guard(updating, true);
  walkPayload(scope, [&](Operation *op) {
    Life *&life = living[upstream::allocationOf(op)];
    llvm::hash_code shape = shapeOf(op);
    if (!life) {
      life = &all.emplace_back();
      life->name = names.insert(op->getName().getStringRef()).first->getKey();
      life->allocates = hasEffect<MemoryEffects::Allocate>(op);
      life->createdBy = cause;
      life->born = clock;
      op->getLoc()->walk([&](Location origin) {
        if (isa<FileLineColRange, NameLoc>(origin))
          life->origins.push_back(origin.getAsOpaquePointer());
        return WalkResult::advance();
      });
    } else if (life->shape != shape && cause) {
      life->changedBy.push_back(*cause);
    }
    life->shape = shape;
  });
}

void Lineage::follow(const Step &step, bool after) {
  // An op that was made anew just as it was is no change, but is another op.
  int number = after ? step.after : step.before;
  bool isInput = !after && !step.parent && number != lastSeen;
  // What a parent does outside this step's scope is seen when the parent ends.
  if (number != lastSeen || anyErased || (after && step.changed && step.pass))
    update(isInput ? step.roots : step.scope, running);
  lastSeen = number;
  anyErased = false;
  ++clock;
  if (!after)
    running = step.id;
  else
    running = step.parent ? std::optional(step.parent->id) : std::nullopt;
}

const Lineage::Life *Lineage::lifeOf(Operation *op) const {
  return living.lookup(upstream::allocationOf(op));
}

} // namespace explorer
