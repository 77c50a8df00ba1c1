#pragma once

#include "evaluate/Addresses.h"
#include "evaluate/Cell.h"

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/Support/Endian.h"

#include <memory>

namespace explorer::evaluate {

class Layouts;
class Meter;

using Sizes = llvm::SmallVector<int64_t, 6>;

/// A scalable vector's shape is the one that it has at run time.
Sizes shapeOf(mlir::VectorType type);
/// Of a scalar, or of the scalars in a shaped type. 0 for other types.
unsigned widthOf(mlir::Type type);
/// The product, saturated.
uint64_t countOf(llvm::ArrayRef<int64_t> shape);
/// Row-major, in elements.
Sizes stridesOf(llvm::ArrayRef<int64_t> shape);

/// A place in memory. A set bit of `marks` makes that bit undefined: poison
/// if it is set in `data`, and undef if not.
struct Bytes {
  uint8_t *data = nullptr;
  uint8_t *marks = nullptr;
  /// Where a scalar lies in `data`, its `detail` lies here. Null unless the run
  /// is precise.
  uint8_t *details = nullptr;

  Bytes operator+(uint64_t offset) const {
    return {data + offset, marks + offset,
            details ? details + offset : nullptr};
  }
  explicit operator bool() const { return data; }
};

/// How the cells of a type lie in memory on a target of LLVM.
struct Layout {
  /// What has 64 bits in a cell, and 32 in memory.
  enum class Narrowed : uint8_t { No, Index, Pointer };

  /// Scalars of one kind, `stride` bits apart.
  struct Run {
    uint64_t offset;
    uint64_t count;
    unsigned width;
    unsigned stride;
    bool isFloat;
    Narrowed narrowed = Narrowed::No;
  };

  void load(Bytes from, Cell *cells) const {
    if (word == 4)
      *cells = loadWord<uint32_t>(from);
    else if (word == 8)
      *cells = loadWord<uint64_t>(from);
    else
      return loadRuns(from, cells);
    if (LLVM_UNLIKELY(cells->undefined))
      loadRuns(from, cells);
  }
  void store(Bytes to, const Cell *cells) const {
    if (word == 4 && !cells->undefined)
      storeWord<uint32_t>(to, *cells);
    else if (word == 8 && !cells->undefined)
      storeWord<uint64_t>(to, *cells);
    else
      storeRuns(to, cells);
  }

  /// Unlike `load` and `store`, these two make all of a word undef if it is
  /// partly so, or frozen.
  template <typename T>
  static Cell loadWord(Bytes from) {
    using llvm::support::endian::read;
    T data = read<T, llvm::endianness::little>(from.data);
    if (T marks = read<T, llvm::endianness::little>(from.marks);
        LLVM_UNLIKELY(marks))
      return {data, data & marks ? Cell::Poison : Cell::Undef};
    return {data, 0,
            from.details ? static_cast<uint32_t>(
                               read<T, llvm::endianness::little>(from.details))
                         : 0};
  }
  template <typename T>
  static void storeWord(Bytes to, Cell cell) {
    using llvm::support::endian::write;
    if (LLVM_UNLIKELY(cell.undefined))
      cell.bits = cell.undefined & Cell::Poison ? UINT64_MAX : 0;
    write<T, llvm::endianness::little>(to.data, static_cast<T>(cell.bits));
    write<T, llvm::endianness::little>(to.marks, cell.undefined ? ~T{} : T{});
    if (to.details)
      write<T, llvm::endianness::little>(to.details,
                                         static_cast<T>(cell.detail));
  }
  void loadRuns(Bytes from, Cell *cells) const;
  void storeRuns(Bytes to, const Cell *cells) const;

  uint64_t cells = 0;
  /// From one element of an array to the next, and how many an access touches.
  uint64_t bytes = 0;
  uint64_t extent = 0;
  uint64_t alignment = 1;
  /// The size of a lone scalar that fills its bytes, and otherwise 0.
  unsigned word = 0;
  llvm::SmallVector<Run, 1> runs;
  /// The offsets of a struct's members.
  llvm::SmallVector<uint64_t, 0> members;
  WideScalars *wide = nullptr;
  Layouts *owner = nullptr;
};

class Layouts {
public:
  Layouts(Meter &meter, const Memory &memory)
      : meter(meter), addresses(memory) {}

  /// Takes the widths of pointers from the data layout around an op. It must
  /// come before all else.
  void setScope(mlir::Operation *op);
  /// Null for a tensor, and for a type that is not covered or is too large.
  const Layout *find(mlir::Type type);
  /// That many scalars with no bits between them.
  Layout packed(unsigned width, uint64_t count, bool isFloat = false);

  /// Of a memref with that rank, or of an unranked one.
  Layout descriptor(std::optional<uint64_t> rank);

  Meter &meter;
  WideScalars wide;
  KnownMasks masks;
  NarrowAddresses addresses;

private:
  unsigned pointerWidthIn(unsigned addressSpace) const;
  /// Indices or pointers, which have `width` bits in memory.
  Layout words(Layout::Narrowed kind, unsigned width, uint64_t count);
  std::optional<Layout> ofMemRef(mlir::BaseMemRefType type);
  std::optional<Layout> compute(mlir::Type type);
  std::optional<Layout> repeat(const Layout *element, uint64_t count);

  llvm::DenseMap<mlir::Type, std::unique_ptr<Layout>> known;
  mlir::Operation *scope = nullptr;
  unsigned pointerWidth = 64;
  unsigned depth = 0;
};

} // namespace explorer::evaluate
