#include "evaluate/Machine.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace explorer::evaluate {

bool Storage::record(Access access, uint64_t offset, uint64_t count,
                     ArrayRef<int64_t> sizes, ArrayRef<int64_t> strides) {
  if (isConstant)
    return true;
  if (!shadow)
    shadow = std::make_unique<Shadow>(*meter.watcher, *this, contents);
  return meter.watcher->touch(*shadow, born, access, offset, count, sizes,
                              strides);
}

Races::Races(Machine &machine)
    : machine(machine), ops{{nullptr, Manner::Unwatched}},
      numbers{{nullptr, 0}} {
  machine.watcher = this;
}

void Races::reset() {
  clock = 0;
  unlocked.clear();
}

void Races::forget(Shadow &shadow) {
  shadows.erase(&shadow);
  for (Concurrency *at = innermost; at; at = at->outer)
    llvm::erase_if(at->clashes, [&](const Concurrency::Clash &clash) {
      // What became of a buffer that is gone is not known.
      isTainted |= clash.shadow == &shadow && clash.wasRead;
      return clash.shadow == &shadow;
    });
}

bool Races::tick() {
  if (clock >= Concurrency::never - 2)
    return machine.overBudget("it runs too many parallel iterations");
  ++clock;
  return true;
}

Races::Manner Races::mannerOf(Operation *op) {
  auto manner = [](bool isAtomic) {
    return isAtomic ? Manner::Exchange : Manner::Plain;
  };
  // A loop around an exchange begins with a guess, which a plain load makes.
  if (auto load = dyn_cast<LLVM::LoadOp>(op))
    return manner(load.getOrdering() != LLVM::AtomicOrdering::not_atomic ||
                  llvm::any_of(load.getAddr().getUsers(),
                               llvm::IsaPred<LLVM::AtomicCmpXchgOp>));
  if (auto store = dyn_cast<LLVM::StoreOp>(op))
    return manner(store.getOrdering() != LLVM::AtomicOrdering::not_atomic);
  StringRef name = op->getName().getStringRef();
  // It copies a whole buffer here, but stands for only the reads of its users.
  if (name == "bufferization.to_tensor")
    return Manner::Unwatched;
  if (auto update = dyn_cast<memref::AtomicRMWOp>(op);
      update && update.getKind() == arith::AtomicRMWKind::assign)
    return Manner::Exchange;
  if (auto update = dyn_cast<LLVM::AtomicRMWOp>(op);
      update && update.getBinOp() == LLVM::AtomicBinOp::xchg)
    return Manner::Exchange;
  if (isa<LLVM::AtomicCmpXchgOp>(op) || name == "omp.atomic.read" ||
      name == "omp.atomic.write")
    return Manner::Exchange;
  // OpenMP's constructs access memory only to combine their reductions.
  if (name.contains("atomic") || name.starts_with("omp."))
    return op->use_empty() ? Manner::Atomic : Manner::Exchange;
  return Manner::Plain;
}

bool Races::identify() {
  Operation *running = machine.running;
  if (ops[op].first == running)
    return true;
  if (ops.size() > UINT16_MAX)
    return machine.overBudget("too many of its ops run in parallel");
  auto [entry, isNew] = numbers.try_emplace(running, ops.size());
  if (isNew)
    ops.emplace_back(running, mannerOf(running));
  op = entry->second;
  return true;
}

Concurrency *Races::rivalAt(uint32_t time, uint32_t born) const {
  for (Concurrency *at = innermost; at && time < at->start; at = at->outer)
    if (time >= at->phase)
      return time <= at->acquired || born >= at->privateSince ? nullptr : at;
  return nullptr;
}

/// It takes in the turns before that one too, which can only hide a race.
bool Races::acquire(uint32_t time) {
  Concurrency *rival = rivalAt(time, 0);
  if (rival)
    rival->acquired = time;
  return rival != nullptr;
}

void Races::lock(Attribute name) { acquire(unlocked.lookup(name)); }

bool Races::unlock(Attribute name) {
  unlocked[name] = clock;
  return tick();
}

bool Races::touch(Shadow &shadow, uint32_t born, Access access, uint64_t offset,
                  uint64_t count, ArrayRef<int64_t> sizes,
                  ArrayRef<int64_t> strides) {
  while (!sizes.empty() &&
         (sizes.back() == 1 || strides.back() == static_cast<int64_t>(count))) {
    count *= sizes.consume_back();
    strides = strides.drop_back();
  }
  if (!sizes.empty()) {
    int64_t rows =
        strides.front() ? sizes.front() : std::min<int64_t>(sizes.front(), 1);
    for (; rows > 0; --rows, offset += strides.front())
      if (!touch(shadow, born, access, offset, count, sizes.drop_front(),
                 strides.drop_front()))
        return false;
    return true;
  }
  if (!identify())
    return false;
  Manner manner = ops[op].second;
  if (manner == Manner::Unwatched)
    return true;
  Shadow::Plane plane = manner >= Manner::Atomic ? Shadow::Atomics
                        : access == Access::Read ? Shadow::Reads
                                                 : Shadow::Writes;
  while (count > 0) {
    uint64_t part =
        std::min(count, Shadow::pageBytes - (offset % Shadow::pageBytes));
    Shadow::Page *page = shadow.open(offset, part, plane);
    if (!page || !touchPage({shadow, *page, born, access, offset, part}))
      return false;
    offset += part;
    count -= part;
  }
  return manner < Manner::Atomic || access == Access::Read || tick();
}

bool Races::touchPage(const Touch &touch) {
  auto stamps = [&](Shadow::Plane plane) {
    return touch.page.stamps(plane, touch.offset, touch.count);
  };
  bool isAtomic = ops[op].second >= Manner::Atomic;
  bool writes = touch.access == Access::Write;
  auto isCleared = [&](Shadow::Plane plane) {
    return touch.page.planes[plane].empty() || findConflicts(touch, plane);
  };
  if (!isCleared(Shadow::Writes) || (writes && !isCleared(Shadow::Reads)) ||
      (!isAtomic && !isCleared(Shadow::Atomics)))
    return false;
  if (isAtomic)
    for (Stamp stamp : stamps(Shadow::Atomics))
      if (acquire(stamp.time) && ops[op].second == Manner::Exchange)
        machine.outcome.isOneOfMany = true;
  if (writes)
    llvm::fill(stamps(isAtomic ? Shadow::Atomics : Shadow::Writes), now());
  if (writes || isAtomic)
    return true;
  // Another member's read stays, as it will race with all that this one would.
  uint32_t known = 0;
  bool stays = false;
  for (Stamp &stamp : stamps(Shadow::Reads)) {
    if (stamp.time != known)
      stays = rivalAt(known = stamp.time, touch.born) != nullptr;
    if (!stays)
      stamp = now();
  }
  return true;
}

bool Races::findConflicts(const Touch &touch, Shadow::Plane plane) {
  ArrayRef<Stamp> stamps = touch.page.stamps(plane, touch.offset, touch.count);
  unsigned bits = touch.page.pieceBits;
  for (size_t first = 0, end = 0; first < stamps.size(); first = end) {
    Stamp earlier = stamps[first];
    while (end < stamps.size() && stamps[end].time == earlier.time)
      ++end;
    Concurrency *rival = rivalAt(earlier.time, touch.born);
    if (rival &&
        !conflict({touch.shadow, touch.page, touch.born, touch.access,
                   touch.offset + (first << bits), (end - first) << bits},
                  *rival, earlier, plane))
      return false;
  }
  return true;
}

bool Races::conflict(const Touch &touch, Concurrency &rival, Stamp earlier,
                     Shadow::Plane plane) {
  bool writes = touch.access == Access::Write, wasRead = plane == Shadow::Reads;
  if (!writes || !rival.allowsEqualWrites)
    rival.report(touch.shadow, touch.offset, earlier, now(),
                 wasRead ? Access::Read : Access::Write, touch.access);
  isTainted |= !writes;
  if (isTainted)
    return true;
  // So many are not worth keeping apart.
  constexpr size_t mostClashes = 1 << 16;
  isTainted = rival.clashes.size() >= mostClashes && machine.outcome.race;
  Bytes bytes =
      touch.shadow.storage->find(touch.offset, touch.count, Access::Read);
  rival.clashes.push_back(
      {&touch.shadow, touch.offset, earlier, now(), wasRead});
  for (const uint8_t *from : {bytes.data, bytes.marks})
    rival.clashes.back().replaced.append(from, from + touch.count);
  return machine.spend(8 + (touch.count / 4));
}

} // namespace explorer::evaluate
