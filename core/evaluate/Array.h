#pragma once

#include "llvm/ADT/APInt.h"

#include <memory>
#include <vector>

namespace explorer::evaluate {

/// An integer, index or pointer, or the bits of a float.
struct Element {
  llvm::APInt bits = llvm::APInt();
  /// False for poison, for what was never written, and for whatever is computed
  /// from those. `bits` is then only one of the values that it might have.
  bool defined = true;
  /// The further digits of a float, after a precise run. See Format.h.
  uint32_t detail = 0;
};

/// Scalars of one width, packed as they lie in memory. Copies share them, so an
/// array is not written once it has been copied.
class Array {
public:
  Array() = default;
  /// Defined zeros. Only the first `period` are stored, and then they repeat.
  Array(unsigned width, uint64_t count, uint64_t period = UINT64_MAX);

  uint64_t size() const { return count; }
  unsigned width() const { return scalarWidth; }
  /// At most `size()`.
  uint64_t period() const { return stored; }
  /// From one scalar to the next, in bytes.
  unsigned stride() const { return scalarBytes; }

  Element operator[](uint64_t nth) const;
  /// `nth` is below the period.
  void set(uint64_t nth, const Element &element);

  /// Each has `period() * stride()` bytes, or else is empty and stands for
  /// zeros. They mean what the planes of `Bytes` do.
  struct Planes {
    std::vector<uint8_t> data, marks, details;
  };
  Planes &planes() const { return *shared; }

private:
  std::shared_ptr<Planes> shared;
  uint64_t count = 0, stored = 0;
  unsigned scalarWidth = 0, scalarBytes = 0;
};

} // namespace explorer::evaluate
