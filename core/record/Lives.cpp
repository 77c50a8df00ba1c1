#include "record/Lives.h"
#include "upstream/Private.h"

#include "mlir/Dialect/Transform/IR/TransformOps.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;

namespace explorer::record {

/// Patterns that undo each other would make a chain without end.
constexpr unsigned longestChain = 100;

Lives::Lives(Tracer &tracer, ElementWriter &elements, Tape &tape)
    : tracer(tracer), elements(elements), tape(tape) {
  tracer.rewrites.add(*this);
  upstream::watchFrees(
      [](void *self, void *memory) {
        auto &lives = *static_cast<Lives *>(self);
        lives.freed(memory);
        // A pass is verified before it ends, so a crash is blamed on it anyway.
        const Step *step = lives.tracer.current();
        bool isHeld = step && step->transform && !lives.tracer.rewrites.isDeaf;
        return isHeld ? lives.quarantine.admit(memory) : memory;
      },
      this);
}

Lives::~Lives() {
  upstream::watchFrees(nullptr, nullptr);
  tracer.rewrites.remove(*this);
}

Lives::Living &Lives::entryOf(Operation *op) {
  llvm::SaveAndRestore growing(isGrowing, true);
  Living &entry = living[upstream::allocationOf(op)];
  entry.op = op;
  return entry;
}

Life &Lives::of(Operation *op) {
  Ref<Life> &life = entryOf(op).life;
  if (!life) {
    life = llvm::makeIntrusiveRefCnt<Life>();
    life->origin.name = elements.of(op->getName()).number;
  }
  return *life;
}

Life *Lives::find(Operation *op) const {
  auto found = living.find(upstream::allocationOf(op));
  return found == living.end() ? nullptr : found->second.life.get();
}

Serial Lives::serialOf(Life &life) {
  if (!life.origin.serial)
    life.origin.serial = ++serials;
  return life.origin.serial;
}

Serial Lives::serialOf(Block *block) {
  Serial &serial = blocks[block];
  if (!serial)
    serial = ++serials;
  return serial;
}

void Lives::adopt(Operation *op, const Origin &origin, StringRef entry) {
  Life &life = of(op);
  life.origin = origin;
  life.isOriginWritten = true;
  life.written = llvm::xxh3_64bits(entry);
}

void Lives::touch(const Ref<Unit> &unit) {
  if (unit && !std::exchange(unit->isTouched, true))
    touched.push_back(unit);
}

void Lives::freed(void *memory) {
  if (isGrowing)
    return;
  auto found = living.find(memory);
  if (found == living.end())
    return;
  Living entry = std::move(found->second);
  living.erase(found);
  Life &life = *entry.life;
  touch(life.owner);
  if (life.unit && life.unit->op == entry.op)
    life.unit->op = nullptr;
  if (!trials.empty())
    endTrial(entry.op);
}

void Lives::noteNew(Operation *op) {
  // A step that never ends may make and erase ops for ever.
  if (newOps.size() > (2 * newOpsWhenSwept) + 1024) {
    llvm::erase_if(newOps,
                   [&](void *memory) { return !living.contains(memory); });
    llvm::sort(newOps);
    newOps.erase(llvm::unique(newOps), newOps.end());
    newOpsWhenSwept = newOps.size();
  }
  newOps.push_back(upstream::allocationOf(op));
}

std::vector<Operation *> Lives::takeNewOps() {
  std::vector<Operation *> ops;
  for (void *memory : std::exchange(newOps, {}))
    if (auto found = living.find(memory); found != living.end())
      ops.push_back(found->second.op);
  newOpsWhenSwept = 0;
  return ops;
}

void Lives::link(Life &life, How how, Life &source, const Attempt *cause) {
  if (!source.isOriginWritten && source.depth >= longestChain)
    return;
  life.source = &source;
  life.depth = source.isOriginWritten ? 0 : source.depth + 1;
  life.origin.how = how;
  if (!cause)
    return;
  if (!rule)
    rule = tape.numberOf(cause->name());
  life.origin.rule = rule;
  made.push_back(&life);
}

void Lives::willAttempt(const Attempt &, Operation *op) {
  subject = &of(op);
  rule = 0;
  made.clear();
}

void Lives::didAttempt(const Attempt &attempt) {
  if (attempt.applied)
    return;
  // A pattern that failed has no claim to what it left behind.
  for (Ref<Life> &life : made) {
    life->source = nullptr;
    life->origin = {life->origin.serial, life->origin.name};
  }
}

void Lives::created(Operation *op, const Attempt *cause) {
  Life &life = of(op);
  noteNew(op);
  if (cause)
    link(life, cause->kind == Attempt::Kind::Fold ? How::Fold : How::Pattern,
         *subject, cause);
}

void Lives::cloned(Operation *original, Operation *copy, const Attempt *cause) {
  const Step *step = tracer.current();
  if (step && isa_and_present<transform::AlternativesOp>(step->transform))
    return beginTrial(original, copy);
  forEachCopy(original, copy, [&](Operation *op, Operation *twin) {
    link(of(twin), How::Copy, of(op), cause);
  });
  noteNew(copy);
}

void Lives::replacing(Operation *op, Operation *by) {
  Life &life = of(by);
  Life &replaced = of(op);
  if (life.origin.serial || life.source)
    return;
  for (Life *at = &replaced; at; at = at->source.get())
    if (at == &life)
      return;
  link(life, How::Replacement, replaced, nullptr);
}

void Lives::beginTrial(Operation *original, Operation *clone) {
  if (!standIns.try_emplace(original, clone).second)
    return;
  Trial trial{original, clone, {}};
  forEachCopy(original, clone, [&](Operation *op, Operation *twin) {
    Ref<Life> life = &of(op);
    entryOf(twin).life = life;
    for (auto [from, to] : llvm::zip(op->getRegions(), twin->getRegions()))
      for (auto [block, copy] : llvm::zip(from, to)) {
        Serial serial = serialOf(&block);
        blocks[&copy] = serial;
        trial.blocks.emplace_back(&block, &copy);
      }
  });
  touch(of(original).owner);
  trials.push_back(std::move(trial));
}

void Lives::endTrial(Operation *loser) {
  auto found = llvm::find_if(trials, [&](const Trial &trial) {
    return trial.original == loser || trial.clone == loser;
  });
  if (found == trials.end())
    return;
  Trial trial = std::move(*found);
  trials.erase(found);
  bool isRollback = loser == trial.clone;
  hasRolledBack |= isRollback;
  standIns.erase(trial.original);
  for (auto [block, copy] : trial.blocks)
    blocks.erase(isRollback ? copy : block);
}

} // namespace explorer::record
