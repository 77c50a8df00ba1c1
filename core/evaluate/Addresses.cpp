#include "evaluate/Addresses.h"

#include "evaluate/Memory.h"

namespace explorer::evaluate {
namespace {

/// The room to point before an allocation, and past it.
constexpr uint64_t addressMargin = 256;

} // namespace

uint64_t NarrowAddresses::narrow(uint64_t address) {
  if (Memory::numberOf(address) == 0)
    return static_cast<uint32_t>(address);
  uint64_t offset = Memory::offsetOf(address);
  auto [entry, isNew] = byWide.try_emplace(address - offset, end);
  if (isNew) {
    const Storage *storage = memory.storageOf(address);
    ranges.push_back({end, address - offset});
    end += llvm::alignTo((storage ? storage->size : 0) + (2 * addressMargin),
                         page);
  }
  return static_cast<uint32_t>(entry->second + offset);
}

uint64_t NarrowAddresses::widen(uint64_t address) const {
  auto after = llvm::partition_point(ranges, [&](const Range &range) {
    return range.narrow - addressMargin <= address;
  });
  if (after == ranges.begin() || address >= end)
    return address;
  return after[-1].wide + (address - after[-1].narrow);
}

void NarrowAddresses::clear() {
  ranges.clear();
  byWide.clear();
  end = start;
}

} // namespace explorer::evaluate
