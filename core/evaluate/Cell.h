#pragma once

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/DenseMap.h"

#include <vector>

namespace explorer::evaluate {

/// One scalar, zero-extended. All values but tensors are runs of cells, in the
/// order of a Datum's elements. An index always has 64 bits here, so one of 32
/// is sign-extended.
struct Cell {
  /// They combine by OR, and the first that is set counts.
  enum Mark : uint8_t {
    Poison = 1,
    /// Some bits may be anything, anew at each use.
    Undef = 2,
    /// It is defined, but a `freeze` might as well have made it another value.
    Frozen = 4,
  };

  uint64_t bits = 0;
  /// Its marks. A word, so that they combine without a test.
  uint32_t undefined = 0;
  /// The further digits of a float, in a precise run: see Format.h. With marks,
  /// the bits that are known all the same: see KnownMasks.
  uint32_t detail = 0;

  int64_t index() const { return static_cast<int64_t>(bits); }
  bool isFrozen() const { return undefined == Frozen; }
};

constexpr Cell poison{0, Cell::Poison};
constexpr Cell undef{0, Cell::Undef};
inline Cell cellOf(int64_t value) { return {static_cast<uint64_t>(value)}; }

/// A scalar of more than 64 bits is kept here, and its cell holds its number.
/// So only arithmetic and memory need to know of such scalars.
class WideScalars {
public:
  llvm::APInt unpack(uint64_t bits, unsigned width) const;
  uint64_t pack(const llvm::APInt &value);
  /// Once it is full, results mean nothing.
  bool isFull() const { return values.size() >= capacity; }

private:
  static constexpr size_t capacity = 1 << 19;
  std::vector<llvm::APInt> values;
  llvm::DenseMap<llvm::APInt, uint64_t> numbers;
};

/// The `detail` of a cell that is partly undefined numbers a mask of its known
/// bits. Code that drops the detail thus makes all of the cell undefined.
class KnownMasks {
public:
  /// 0 for no bits, and once there are too many masks.
  uint32_t numberOf(const llvm::APInt &known) {
    return known.isZero() ? 0 : intern(known);
  }
  llvm::APInt knownIn(Cell cell, unsigned width) const;
  static bool isNumber(uint32_t detail) { return detail - first < capacity; }
  void clear() { *this = {}; }

private:
  /// No float's detail is one of these, as it is at most half a last place.
  static constexpr uint32_t first = 1U << 31, capacity = 1 << 18;
  uint32_t intern(const llvm::APInt &known);

  std::vector<llvm::APInt> masks;
  llvm::DenseMap<llvm::APInt, uint32_t> numbers;
};

} // namespace explorer::evaluate
