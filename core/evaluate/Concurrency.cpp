#include "evaluate/View.h"

namespace explorer::evaluate {

Concurrency::Concurrency(Machine &machine, Namer namer)
    : opened(machine.races.clock + 1), races(machine.races),
      outer(std::exchange(races.innermost, this)), namer(namer),
      printedBefore(machine.outcome.printed.size()), phase(opened),
      start(opened) {}

Concurrency::~Concurrency() {
  races.innermost = outer;
  races.machine.turnBegan = outer ? outer->start : 0;
  if (!outer)
    races.isTainted = false;
}

bool Concurrency::turn(uint64_t next) {
  if (!settleClashes() || !races.tick())
    return false;
  races.machine.turnBegan = start = races.clock;
  acquired = 0;
  if (!turns.empty() && turns.back().time + turns.back().count == start &&
      turns.back().member + turns.back().count == next)
    ++turns.back().count;
  else
    turns.push_back({start, 1, next});
  return true;
}

bool Concurrency::barrier() {
  if (!settleClashes())
    return false;
  phase = start = races.clock + 1;
  turns.clear();
  return true;
}

bool Concurrency::finish(llvm::ArrayRef<Register> results) {
  if (!settleClashes())
    return false;
  if (!races.isTainted)
    return true;
  for (Register result : results) {
    llvm::fill(result, poison);
    if (Tensor *tensor = result.tensor)
      if (!makeWritable(races.machine, *tensor) ||
          !tensor->storage->spoil(0, tensor->storage->size))
        return false;
  }
  if (outer)
    return true;
  for (Shadow *shadow : races.shadows)
    if (!shadow->spoilWritesSince(opened))
      return false;
  for (Printed &piece :
       llvm::drop_begin(races.machine.outcome.printed, printedBefore))
    if (piece.type) {
      piece.number.defined = false;
      piece.text = "undefined";
    }
  return true;
}

uint64_t Concurrency::memberAt(uint32_t time) const {
  const Turns &run = *std::prev(llvm::partition_point(
      turns, [&](const Turns &other) { return other.time <= time; }));
  return run.member + std::min(time - run.time, run.count - 1);
}

std::string Concurrency::nameAt(Stamp stamp) const {
  std::string name;
  for (const Concurrency *at = this; at; at = at->outer) {
    if (!at->namer)
      continue;
    name += (name.empty() ? "" : " of ") +
            at->namer(at->memberAt(stamp.time), stamp.thread);
    // Its members are shared among threads, whichever one runs them here.
    if (at->privateSince != never)
      break;
  }
  return name;
}

void Concurrency::report(const Shadow &shadow, uint64_t offset, Stamp earlier,
                         Stamp later, Access first, Access second) const {
  auto party = [&](Stamp stamp, Access access) {
    return Race::Party{races.ops[stamp.op].first, nameAt(stamp),
                       access == Access::Write};
  };
  if (std::optional<Race> &race = races.machine.outcome.race; !race)
    race = {party(earlier, first), party(later, second),
            shadow.describe(offset)};
}

/// A write that left the bytes as they were does no harm.
bool Concurrency::settleClashes() {
  for (const auto &[shadow, offset, earlier, later, wasRead, replaced] :
       clashes) {
    size_t count = replaced.size() / 2;
    Bytes bytes = shadow->storage->find(offset, count, Access::Write);
    if (!bytes)
      return false;
    bool hasChanged = false;
    for (size_t at = 0; at < count; ++at) {
      uint8_t marks = replaced[count + at];
      if (marks == bytes.marks[at] &&
          ((replaced[at] ^ bytes.data[at]) & ~marks) == 0)
        continue;
      report(*shadow, offset + at, earlier, later,
             wasRead ? Access::Read : Access::Write, Access::Write);
      hasChanged = true;
      bytes.data[at] = 0;
      bytes.marks[at] = 0xff;
    }
    races.isTainted |=
        hasChanged &&
        (wasRead || shadow->wasReadSince(later.time, offset, count));
  }
  clashes.clear();
  return true;
}

} // namespace explorer::evaluate
