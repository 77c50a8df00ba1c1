#include "evaluate/Memory.h"

#include <cstring>

using llvm::Twine;

namespace explorer::evaluate {
namespace {

constexpr uint64_t mostAllocations = 1 << 22;

/// Each byte has another for its marks, and perhaps one for its details.
unsigned planesIn(const Meter &meter) { return meter.isPrecise ? 3 : 2; }

uint64_t footprintOf(uint64_t size, unsigned planes) {
  return llvm::SaturatingMultiplyAdd<uint64_t>(size, planes, 64);
}

} // namespace

StorageRef Storage::make(Meter &meter, uint64_t size) {
  if (!meter.spend(16 + size / 32) ||
      !meter.claim(footprintOf(size, planesIn(meter))))
    return nullptr;
  return new Storage(meter, size);
}

Storage::Storage(Meter &meter, uint64_t size)
    : size(size), meter(meter), planes(planesIn(meter)),
      block(new uint8_t[(planes * size) + 1]()) {
  std::memset(block.get() + size, 0xff, size);
}

Storage::~Storage() { meter.release(footprintOf(size, planes)); }

void copyBytes(Bytes from, Bytes to, uint64_t count) {
  std::memmove(to.data, from.data, count);
  std::memmove(to.marks, from.marks, count);
  if (to.details && from.details)
    std::memmove(to.details, from.details, count);
  else if (to.details)
    std::memset(to.details, 0, count);
}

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
  StorageRef storage = Storage::make(meter, size);
  if (!storage)
    return 0;
  allocations.push_back({std::move(storage), kind});
  if (kind == Scoped || kind == Stack)
    stacks[kind].push_back(number);
  return startOf(number);
}

bool Memory::free(uint64_t address) {
  uint64_t number = numberOf(address);
  if (number >= allocations.size() || allocations[number].kind != Heap ||
      offsetOf(address) != 0)
    return meter.fail(Fault::InvalidFree,
                      "it frees what was not allocated on the heap");
  if (!allocations[number].storage)
    return meter.fail(Fault::UseAfterFree, "the buffer is already freed");
  allocations[number].storage.reset();
  return true;
}

bool Memory::copy(Cell from, Cell to, uint64_t count) {
  if (count == 0)
    return true;
  Bytes source = access(from, count, Access::Read);
  Bytes target = source ? access(to, count, Access::Write) : Bytes();
  if (!target || !meter.spend(count / 32))
    return false;
  copyBytes(source, target, count);
  return true;
}

bool Memory::refuse(Cell pointer, uint64_t count) {
  if (!meter.require(pointer))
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
  if (storage->find(offset, count))
    return meter.fail(Fault::WriteToConstant, "it writes to a constant");
  return meter.fail(Fault::OutOfBounds,
                    "it accesses " + Twine(count) + " bytes at offset " +
                        Twine(static_cast<int64_t>(offset)) +
                        " of an allocation of " + Twine(storage->size));
}

} // namespace explorer::evaluate
