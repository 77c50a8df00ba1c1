#include "record/Watch.h"

using namespace mlir;

namespace explorer::record {

Watch::Watch(Operation *root, Tracer &tracer, Tape &tape)
    : root(root), elements(root->getContext(), tape),
      lives(tracer, elements, tape), fingerprinter(elements, lives.standIns),
      writer(lives, elements, tape), top(llvm::makeIntrusiveRefCnt<Unit>()) {
  lives.of(root).unit = top;
}

Watch::Scope Watch::unitsOf(ArrayRef<Operation *> ops) const {
  Scope units;
  SmallPtrSet<Operation *, 8> passed;
  for (Operation *op : ops)
    for (; op && passed.insert(op).second; op = op->getParentOp()) {
      Life *life = lives.find(op);
      if (!life)
        continue;
      // A clone that stands in has no parent, but its original's owner.
      const Ref<Unit> &unit =
          life->unit || op->getParentOp() ? life->unit : life->owner;
      if (unit) {
        units.push_back(unit);
        break;
      }
    }
  return units;
}

std::optional<unsigned> Watch::depthOf(const Unit &unit) const {
  unsigned depth = 0;
  for (const Unit *at = &unit; at != top.get(); at = at->parent.get(), ++depth)
    if (!at->op || !at->parent || at->seenInScan != at->parent->scans)
      return std::nullopt;
  return depth;
}

bool Watch::scan(Unit &unit, Operation *op, bool deep) {
  deep = std::exchange(unit.isSuspect, false) || deep;
  Fingerprinter::Scan found = fingerprinter.scan(op, /*leavesOutUnits=*/true);
  if (found.hasStrangers)
    return false;
  ++unit.scans;
  for (const Fingerprinter::Member &member : found.members) {
    Ref<Unit> &slot = lives.of(member.op).unit;
    if (!slot)
      slot = llvm::makeIntrusiveRefCnt<Unit>();
    Unit &inner = *slot;
    bool isStale = inner.op != member.op || inner.isTouched || inner.isSuspect;
    if ((deep || isStale) && !scan(inner, member.op, deep))
      return false;
    inner.parent = &unit;
    inner.place = member;
    inner.seenInScan = unit.scans;
    found.fingerprint.exchange({}, member.termFor(inner.fingerprint));
    found.ops += inner.ops;
  }
  if (unit.isTouched || unit.op != op || unit.fingerprint != found.fingerprint)
    changed.emplace_back(&unit);
  unit.op = op;
  unit.fingerprint = found.fingerprint;
  unit.ops = found.ops;
  unit.isTouched = false;
  return true;
}

/// Scans it, and corrects the sums of the units around it.
bool Watch::rescan(Unit &unit) {
  Fingerprint was = unit.fingerprint;
  size_t opsBefore = unit.ops;
  if (!scan(unit, lives.standIns.resolve(&unit == top.get() ? root : unit.op),
            false))
    return false;
  for (Unit *at = &unit; at != top.get(); at = at->parent.get()) {
    Fingerprint oldTerm = at->place.termFor(was);
    was = at->parent->fingerprint;
    at->parent->fingerprint.exchange(oldTerm,
                                     at->place.termFor(at->fingerprint));
    at->parent->ops += unit.ops - opsBefore;
  }
  return true;
}

void Watch::lookAt(const Scope &scope) {
  std::vector<Operation *> parents = lives.takeNewOps();
  for (Operation *&op : parents)
    op = op->getParentOp();
  std::vector<Ref<Unit>> units = std::exchange(lives.touched, {});
  for (Ref<Unit> &unit : unitsOf(parents)) {
    unit->isTouched = true;
    units.push_back(unit);
  }
  for (const Ref<Unit> &unit : scope) {
    unit->isSuspect = true;
    units.push_back(unit);
  }
  if (top->op != lives.standIns.resolve(root) || (isOneUnit && !units.empty()))
    return lookEverywhere();

  // Outermost first, as that finds out which of the others are still there.
  llvm::stable_sort(units, [&](const Ref<Unit> &a, const Ref<Unit> &b) {
    return depthOf(*a) < depthOf(*b);
  });
  for (Ref<Unit> &unit : units)
    if ((unit->isTouched || unit->isSuspect) && depthOf(*unit) &&
        !rescan(*unit))
      return lookEverywhere();
}

void Watch::lookEverywhere() {
  lives.takeNewOps();
  lives.touched.clear();
  Operation *op = lives.standIns.resolve(root);
  isOneUnit = !scan(*top, op, /*deep=*/true);
  dangling = false;
  if (!isOneUnit)
    return;
  Fingerprinter::Scan found = fingerprinter.scan(op, /*leavesOutUnits=*/false);
  dangling = found.hasStrangers;
  top->op = op;
  top->fingerprint = found.fingerprint;
  top->ops = found.ops;
  top->isTouched = false;
  ++top->scans;
  changed.push_back(top);
}

void Watch::adopt() {
  lookEverywhere();
  for (Ref<Unit> &unit : std::exchange(changed, {}))
    unit->op->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (op == unit->op)
        return WalkResult::advance();
      Life &life = lives.of(op);
      life.owner = unit;
      return life.unit ? WalkResult::skip() : WalkResult::advance();
    });
}

bool Watch::write(bool keeps) {
  OpWriter::Manner manner{keeps, isOneUnit ? &fingerprinter : nullptr};
  bool differs = false;
  for (Ref<Unit> &unit : std::exchange(changed, {})) {
    if (!depthOf(*unit))
      continue;
    differs |= writer.write(*unit, manner);
    if (!keeps && !std::exchange(unit->isUnwritten, true))
      unwritten.push_back(unit);
  }
  if (keeps)
    for (Ref<Unit> &unit : std::exchange(unwritten, {})) {
      unit->isUnwritten = false;
      if (depthOf(*unit))
        writer.write(*unit, manner);
    }
  return differs;
}

} // namespace explorer::record
