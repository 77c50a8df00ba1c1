#pragma once

#include "llvm/ADT/DenseMap.h"

#include <vector>

namespace explorer::evaluate {

class Memory;

/// Addresses of 32 bits, for pointers that go through so narrow an integer or
/// are stored in four bytes. An allocation gets its range when first asked.
class NarrowAddresses {
public:
  explicit NarrowAddresses(const Memory &memory) : memory(memory) {}

  uint64_t narrow(uint64_t address);
  /// A number that is in no range stays as it is.
  uint64_t widen(uint64_t address) const;
  /// Once it is full, results mean nothing.
  bool isFull() const { return end > limit; }
  void clear();

private:
  /// The two forms of an address agree in their low bits.
  static constexpr uint64_t page = 4096;
  /// They are positive as indices.
  static constexpr uint64_t start = 1 << 28, limit = uint64_t{1} << 31;

  struct Range {
    uint64_t narrow, wide;
  };

  const Memory &memory;
  std::vector<Range> ranges;
  llvm::DenseMap<uint64_t, uint64_t> byWide;
  uint64_t end = start;
};

} // namespace explorer::evaluate
