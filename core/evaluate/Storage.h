#pragma once

#include "evaluate/Meter.h"

#include "llvm/ADT/IntrusiveRefCntPtr.h"

namespace explorer::evaluate {

enum class Access : uint8_t { Read, Write };

/// What a buffer was allocated as, if that is known.
struct Contents {
  mlir::Type type;
  Sizes shape;
};

class Shadow;
class Storage;
using StorageRef = llvm::IntrusiveRefCntPtr<Storage>;

/// The bytes of a buffer or a tensor, which are undefined at first.
///
/// A large one may repeat a short pattern, as a splat does, or weights that are
/// made on demand. It then takes room only for the pattern, until it is
/// written.
class Storage : public llvm::RefCountedBase<Storage> {
public:
  static StorageRef make(Meter &meter, uint64_t size);
  /// If it is large, then taking its room is put off until it is written, and
  /// so it is the write that may fail.
  static StorageRef reserve(Meter &meter, uint64_t size);
  ~Storage();

  bool contains(uint64_t offset, uint64_t count) const {
    return offset <= size && count <= size - offset;
  }
  /// Null unless all of them lie inside, or if there is no room to write them.
  Bytes find(uint64_t offset, uint64_t count, Access access) {
    if (!contains(offset, count))
      return {};
    if (pattern && access == Access::Read && count <= window)
      return pattern->first + (offset % period);
    if (pattern && !expand())
      return {};
    if (access == Access::Write)
      forget();
    return first + offset;
  }
  /// All of them, to be written. It cannot fail on what `make` has just made.
  Bytes bytes() { return find(0, size, Access::Write); }

  /// To find races, every access to a buffer is announced here before it is
  /// made: `count` bytes at each index of a strided shape, all of them inside.
  /// `find` does not announce, and `copy` does.
  bool touch(Access access, uint64_t offset, uint64_t count,
             llvm::ArrayRef<int64_t> sizes = {},
             llvm::ArrayRef<int64_t> strides = {}) {
    return !isWatched() || record(access, offset, count, sizes, strides);
  }
  /// Whether it is a buffer that another iteration or thread may access.
  bool isWatched() const { return born < meter.turnBegan; }
  /// Makes some bytes undefined.
  bool spoil(uint64_t offset, uint64_t count);

  /// Fills it with copies of `count` bytes.
  bool repeat(Bytes unit, uint64_t count);
  /// Both ranges lie inside, and they may overlap.
  bool copy(Storage &source, uint64_t from, uint64_t to, uint64_t count);
  /// Its scalars lie as the bytes here do.
  bool assign(const Array &scalars);
  /// The array that it was assigned, unless it has been written since.
  const Array *array() const { return isAssigned ? &assigned : nullptr; }

  /// The bytes as they are kept: the one at an offset is at that offset modulo
  /// `period`. `window` bytes more can be read from any place in a pattern.
  Bytes kept() const { return pattern ? pattern->first : first; }
  bool repeats() const { return bool(pattern); }
  /// Readies `kept()` for writes that leave no byte undefined.
  bool beginDefining();
  /// Whether no byte is undefined, if that is known. The caller would otherwise
  /// look at `effort` bytes, and when those add up, all are looked at once.
  bool isKnownDefined(uint64_t effort);

  static constexpr uint64_t window = 1 << 16;
  const uint64_t size;
  uint64_t period;
  bool isConstant = false;
  /// The turn in which a buffer was allocated. A tensor has none.
  uint32_t born = UINT32_MAX;
  Contents contents;

private:
  Storage(Meter &meter, uint64_t size);
  bool record(Access access, uint64_t offset, uint64_t count,
              llvm::ArrayRef<int64_t> sizes, llvm::ArrayRef<int64_t> strides);
  bool takeRoom();
  void dropRoom();
  bool expand();
  bool assign(const Storage &other);
  void forget() {
    isAssigned = isDefined = false;
    doubts = 0;
  }

  Meter &meter;
  std::unique_ptr<uint8_t[]> block;
  Bytes first;
  StorageRef pattern;
  Array assigned;
  bool isAssigned = false, isDefined = false;
  uint64_t doubts = 0;
  std::unique_ptr<Shadow> shadow;
};

/// The two may overlap. A plane that `from` lacks stands for zeros.
void copyBytes(Bytes from, Bytes to, uint64_t count);
bool areZero(const uint8_t *bytes, uint64_t count);

} // namespace explorer::evaluate
