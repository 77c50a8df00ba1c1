#include "evaluate/Memory.h"

using llvm::Twine;

namespace explorer::evaluate {
namespace {

constexpr uint64_t mostAllocations = 1 << 22;

} // namespace

void Memory::clear() {
  // The first stands for the null pointer.
  allocations.assign(1, {nullptr, Static});
  for (auto &stack : stacks)
    stack.clear();
}

uint64_t Memory::allocate(uint64_t size, Kind kind) {
  uint64_t number = allocations.size();
  if (number > mostAllocations)
    return meter.overBudget("it allocates more than " + Twine(mostAllocations) +
                            " times");
  StorageRef storage = Storage::reserve(meter, size);
  if (!storage)
    return 0;
  // These are made when first needed, but are not the first user's own.
  storage->born = kind == Static || kind == Workgroup ? 0 : meter.turnBegan;
  allocations.push_back({std::move(storage), kind});
  if (kind < Heap)
    stacks[kind].push_back(number);
  return startOf(number);
}

bool Memory::free(uint64_t address) {
  uint64_t number = numberOf(address);
  if (number < allocations.size() && allocations[number].kind == Workgroup)
    return true;
  if (number >= allocations.size() || allocations[number].kind != Heap ||
      offsetOf(address) != 0)
    return meter.fail(Fault::InvalidFree,
                      "it frees what was not allocated on the heap");
  if (!allocations[number].storage)
    return meter.fail(Fault::UseAfterFree, "the buffer is already freed");
  StorageRef freed = std::move(allocations[number].storage);
  return freed->touch(Access::Write, 0, freed->size);
}

bool Memory::copy(Cell from, Cell to, uint64_t count) {
  if (count == 0)
    return true;
  Storage *source = storageOf(from.bits), *target = storageOf(to.bits);
  if (!source || from.undefined ||
      !source->contains(offsetOf(from.bits), count))
    return refuse(from, count);
  if (!target || to.undefined || target->isConstant ||
      !target->contains(offsetOf(to.bits), count))
    return refuse(to, count);
  return target->copy(*source, offsetOf(from.bits), offsetOf(to.bits), count);
}

bool Memory::refuse(Cell pointer, uint64_t count) {
  // There may have been no room for what was written.
  if (meter.outcome.status == Status::OverBudget || !meter.require(pointer))
    return false;
  uint64_t number = numberOf(pointer.bits);
  if (number == 0 || number >= allocations.size())
    return meter.fail(Fault::OutOfBounds, "the pointer is to no allocation");
  const auto &[storage, kind] = allocations[number];
  if (!storage && kind == Heap)
    return meter.fail(Fault::UseAfterFree, "the buffer has been freed");
  if (!storage)
    return meter.fail(Fault::UseAfterScope,
                      "the alloca's allocation scope has ended");
  uint64_t offset = offsetOf(pointer.bits);
  if (storage->contains(offset, count))
    return meter.fail(Fault::WriteToConstant, "it writes to a constant");
  return meter.fail(Fault::OutOfBounds,
                    "it accesses " + Twine(count) + " bytes at offset " +
                        Twine(static_cast<int64_t>(offset)) +
                        " of an allocation of " + Twine(storage->size));
}

} // namespace explorer::evaluate
