#pragma once

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Endian.h"

#include <memory>

namespace explorer::evaluate {

/// One scalar, zero-extended. All values but tensors are runs of cells, in the
/// order of a Datum's elements.
struct Cell {
  uint64_t bits = 0;
  /// Zero if it is defined. A word, so that marks combine without a test.
  uint32_t undefined = 0;
  /// The further digits of a float, in a precise run. See Format.h.
  uint32_t detail = 0;

  int64_t index() const { return static_cast<int64_t>(bits); }
};

constexpr Cell poison{0, 1};
inline Cell cellOf(int64_t value) { return {static_cast<uint64_t>(value)}; }

using Sizes = llvm::SmallVector<int64_t, 6>;

/// A scalable vector's shape is the one that it has at run time.
Sizes shapeOf(mlir::VectorType type);
/// Of a scalar, or of the scalars in a shaped type. 0 for other types.
unsigned widthOf(mlir::Type type);
/// The product, saturated.
uint64_t countOf(llvm::ArrayRef<int64_t> shape);
/// Row-major, in elements.
Sizes stridesOf(llvm::ArrayRef<int64_t> shape);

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

/// A place in memory. A set bit of `marks` makes that bit of `data` undefined.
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

/// How the cells of a type lie in memory on a 64-bit target of LLVM.
struct Layout {
  /// Scalars of one kind, `stride` bits apart.
  struct Run {
    uint64_t offset;
    uint64_t count;
    unsigned width;
    unsigned stride;
    bool isFloat;
  };

  void load(Bytes from, Cell *cells) const {
    if (word == 4)
      *cells = loadWord<uint32_t>(from);
    else if (word == 8)
      *cells = loadWord<uint64_t>(from);
    else
      loadRuns(from, cells);
  }
  void store(Bytes to, const Cell *cells) const {
    if (word == 4)
      storeWord<uint32_t>(to, *cells);
    else if (word == 8)
      storeWord<uint64_t>(to, *cells);
    else
      storeRuns(to, cells);
  }

  template <typename T>
  static Cell loadWord(Bytes from) {
    using llvm::support::endian::read;
    return {read<T, llvm::endianness::little>(from.data),
            read<T, llvm::endianness::little>(from.marks) != 0,
            from.details ? static_cast<uint32_t>(
                               read<T, llvm::endianness::little>(from.details))
                         : 0};
  }
  template <typename T>
  static void storeWord(Bytes to, Cell cell) {
    using llvm::support::endian::write;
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
};

class Layouts {
public:
  /// Null for a tensor, and for a type that is not covered or is too large.
  const Layout *find(mlir::Type type);
  /// That many scalars with no bits between them.
  Layout packed(unsigned width, uint64_t count, bool isFloat = false);

  WideScalars wide;

private:
  std::optional<Layout> compute(mlir::Type type);
  std::optional<Layout> repeat(const Layout *element, uint64_t count);

  llvm::DenseMap<mlir::Type, std::unique_ptr<Layout>> known;
  unsigned depth = 0;
};

} // namespace explorer::evaluate
