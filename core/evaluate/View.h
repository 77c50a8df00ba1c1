#pragma once

#include "evaluate/Compiler.h"

/// Tensors and memrefs, seen alike.
namespace explorer::evaluate {

struct TracedView;

/// Calls `visit` with each index into a shape, in row-major order, for a step
/// each, until it returns false.
bool forEachIndex(Meter &meter, llvm::ArrayRef<int64_t> shape,
                  llvm::function_ref<bool(llvm::ArrayRef<int64_t>)> visit);
/// The same, to compile an op on a vector, whose size is known to be fair.
void forEachLane(llvm::ArrayRef<int64_t> shape,
                 llvm::function_ref<void(llvm::ArrayRef<int64_t>)> visit);
/// The sum of the products, which wraps around.
uint64_t dot(llvm::ArrayRef<int64_t> index, llvm::ArrayRef<int64_t> strides);
inline int64_t times(uint64_t a, uint64_t b) {
  return static_cast<int64_t>(a * b);
}

bool requireSizes(Meter &meter, llvm::ArrayRef<int64_t> sizes);
/// `expected` may have dynamic sizes.
bool requireShape(Meter &meter, llvm::ArrayRef<int64_t> actual,
                  llvm::ArrayRef<int64_t> expected);
bool requireShape(Meter &meter, llvm::ArrayRef<int64_t> actual,
                  mlir::Type type);
/// As many elements.
bool requireCount(Meter &meter, llvm::ArrayRef<int64_t> actual,
                  llvm::ArrayRef<int64_t> expected);
bool requireIndex(Meter &meter, llvm::ArrayRef<int64_t> index,
                  llvm::ArrayRef<int64_t> shape);

struct Slice {
  /// An empty slice lies inside any shape.
  bool requireInside(Meter &meter, llvm::ArrayRef<int64_t> shape) const;

  Sizes offsets, sizes, strides;
};

struct SliceOperands {
  template <typename Op>
  SliceOperands(Compiler &compiler, Op op)
      : offsets(compiler.indices(op.getMixedOffsets())),
        sizes(compiler.indices(op.getMixedSizes())),
        strides(compiler.indices(op.getMixedStrides())) {}
  bool read(Meter &meter, Slice &slice) const {
    return offsets.read(meter, slice.offsets) &&
           sizes.read(meter, slice.sizes) && strides.read(meter, slice.strides);
  }

  Indices offsets, sizes, strides;
};

/// A memref of any rank.
struct Descriptor {
  /// The cells of a ranked memref.
  enum Field : uint8_t { Allocated, Aligned, Offset, FirstSize };

  bool read(Machine &machine, const Cell *cells, bool isRanked, size_t rank);
  bool read(Machine &machine, const Cell *cells, mlir::Type type);
  /// It must agree with all that the type says.
  bool write(Machine &machine, Cell *cells, mlir::Type type) const;
  /// Makes it a new buffer with the layout of a type.
  bool allocate(Machine &machine, mlir::Type type,
                llvm::ArrayRef<int64_t> shape, Memory::Kind kind);

  uint64_t allocated = 0;
  uint64_t aligned = 0;
  int64_t offset = 0;
  Sizes sizes, strides;
};

/// Offsets and strides are in bytes here.
struct View {
  View() = default;
  View(const Tensor &tensor, const Layout &element);
  View(Machine &machine, const Descriptor &memref, const Layout &element);

  uint64_t offsetOf(llvm::ArrayRef<int64_t> index) const {
    return origin + dot(index, strides);
  }
  Bytes access(Machine &machine, uint64_t offset, uint64_t count,
               Access access) const {
    if (storage && (access == Access::Read || !storage->isConstant))
      if (Bytes bytes = storage->find(offset, count, access);
          bytes && storage->touch(access, offset, count))
        return bytes;
    refuse(machine, offset, count);
    return {};
  }
  bool load(Machine &machine, uint64_t offset, Cell *cells) const {
    Bytes bytes = access(machine, offset, element->extent, Access::Read);
    if (bytes)
      element->load(bytes, cells);
    return bool(bytes);
  }
  bool store(Machine &machine, uint64_t offset, const Cell *cells) const {
    Bytes bytes = access(machine, offset, element->extent, Access::Write);
    if (bytes)
      element->store(bytes, cells);
    return bool(bytes);
  }
  /// Announces an access to all its elements, for code that goes straight to
  /// the storage. They must lie inside it.
  bool touch(Access access) const {
    return storage->touch(access, origin, element->bytes, sizes, strides);
  }
  /// Loads or stores elements that lie `stride` apart.
  bool accessRow(Machine &machine, Access access, uint64_t offset,
                 int64_t stride, Register cells) const;
  void refuse(Machine &machine, uint64_t offset, uint64_t count) const;

  bool narrow(Meter &meter, const Slice &slice);
  bool fill(Machine &machine, const Cell *cells) const;
  /// The shapes must be equal.
  bool copyTo(Machine &machine, const View &target) const;
  bool copyTo(Machine &machine, Tensor &fresh) const;

  StorageRef storage;
  const Layout *element = nullptr;
  /// The address of a buffer's allocation, and 0 for a tensor.
  uint64_t address = 0;
  uint64_t origin = 0;
  Sizes sizes, strides;
};

/// Its elements are undefined.
bool makeTensor(Meter &meter, llvm::ArrayRef<int64_t> shape,
                const Layout &element, Tensor &result);
/// The same, with storage as `Storage::reserve` gives.
bool reserveTensor(Meter &meter, llvm::ArrayRef<int64_t> shape,
                   const Layout &element, Tensor &result);
/// Gives it storage that no other tensor shares, and room to be written.
bool makeWritable(Meter &meter, Tensor &tensor);

/// An operand that is a tensor or a memref.
class Shaped {
public:
  Shaped(Compiler &compiler, mlir::Value value);
  /// One that is written: a memref in place, a tensor as `result`.
  Shaped(Compiler &compiler, mlir::Value value, mlir::Value result);
  /// The only result of `op`, if it has one.
  Shaped(Compiler &compiler, mlir::Value value, mlir::Operation *op);

  bool open(Machine &machine, View &view) const;
  TracedView open(Trace &trace) const;
  /// For a trace that begins when the op has opened it.
  TracedView reopen(Trace &trace) const;

private:
  Register place;
  Tensor *result = nullptr;
  mlir::Type type;
  const Layout *element;
};

/// Defines a tensor whose elements are undefined.
Tensor *emitEmpty(Compiler &compiler, mlir::Value result,
                  mlir::ValueRange dynamicSizes);
void emitCopy(Compiler &compiler, const Shaped &source, const Shaped &target);
/// For the `dim` and `rank` ops of both dialects.
void emitDim(Compiler &compiler, mlir::Operation *op);
void emitRank(Compiler &compiler, mlir::Operation *op);
/// The numbers in the shape operand of a `reshape`, which have `width` bits.
bool readShape(Machine &machine, const Shaped &operand, unsigned width,
               Sizes &shape);
/// The sizes that a `collapse_shape` makes.
Sizes collapse(llvm::ArrayRef<int64_t> shape,
               llvm::ArrayRef<llvm::SmallVector<int64_t, 2>> groups);

} // namespace explorer::evaluate
