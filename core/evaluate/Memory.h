#pragma once

#include "evaluate/Storage.h"

#include <array>

namespace explorer::evaluate {

/// The high bits of an address number its allocation, and no number is used
/// twice. So a pointer keeps its origin through any arithmetic on integers, and
/// a stale one is always caught.
class Memory {
public:
  /// A Scoped one ends with its allocation scope, and a Stack one, as in LLVM,
  /// with its function. A Workgroup one ends with its GPU block, freed or not.
  enum Kind : uint8_t { Scoped, Stack, Workgroup, Heap, Static };
  /// The Scoped and Stack allocations of one thread.
  using Stacks = std::array<std::vector<uint64_t>, 2>;

  explicit Memory(Meter &meter) : meter(meter) { clear(); }
  void clear();

  /// 0 if it fails.
  uint64_t allocate(uint64_t size, Kind kind);
  bool free(uint64_t address);
  /// `unwind` ends the allocations of a kind before Heap, made since `mark`.
  size_t mark(Kind kind) const { return stacks[kind].size(); }
  void unwind(Kind kind, size_t mark) {
    for (auto &stack = stacks[kind]; stack.size() > mark; stack.pop_back())
      allocations[stack.back()].storage.reset();
  }

  void swap(Stacks &other) {
    stacks[Scoped].swap(other[Scoped]);
    stacks[Stack].swap(other[Stack]);
  }

  /// Null if it has ended or never was.
  Storage *storageOf(uint64_t address) const {
    uint64_t number = numberOf(address);
    return number < allocations.size() ? allocations[number].storage.get()
                                       : nullptr;
  }
  Bytes access(Cell pointer, uint64_t count, Access access) {
    Storage *storage = storageOf(pointer.bits);
    if (storage && meter.require(pointer) &&
        (access == Access::Read || !storage->isConstant))
      if (Bytes bytes = storage->find(offsetOf(pointer.bits), count, access);
          bytes && storage->touch(access, offsetOf(pointer.bits), count))
        return bytes;
    refuse(pointer, count);
    return {};
  }
  bool load(Cell pointer, const Layout &layout, Cell *cells) {
    Bytes bytes = access(pointer, layout.extent, Access::Read);
    if (bytes)
      layout.load(bytes, cells);
    return bool(bytes);
  }
  bool store(Cell pointer, const Layout &layout, const Cell *cells) {
    Bytes bytes = access(pointer, layout.extent, Access::Write);
    if (bytes)
      layout.store(bytes, cells);
    return bool(bytes);
  }
  bool copy(Cell from, Cell to, uint64_t count);
  /// Says why that access cannot be made.
  bool refuse(Cell pointer, uint64_t count);

  /// A pointer that would reach another allocation's addresses is poison.
  static Cell advance(Cell pointer, uint64_t bytes) {
    uint64_t address = pointer.bits + bytes;
    uint64_t number = numberOf(pointer.bits);
    return {address,
            pointer.undefined | (number && number != numberOf(address))};
  }
  static uint64_t numberOf(uint64_t address) { return address >> offsetBits; }
  static uint64_t offsetOf(uint64_t address) {
    return address - startOf(numberOf(address));
  }

private:
  static constexpr unsigned offsetBits = 40;
  /// In the middle of its range, so that there is room to point before it.
  static uint64_t startOf(uint64_t number) {
    return (2 * number + 1) << (offsetBits - 1);
  }

  struct Allocation {
    StorageRef storage;
    Kind kind;
  };

  Meter &meter;
  std::vector<Allocation> allocations;
  std::vector<uint64_t> stacks[3];
};

} // namespace explorer::evaluate
