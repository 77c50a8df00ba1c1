// tensor.gather and tensor.scatter.
#include "evaluate/View.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// A tensor of coordinates, each of which names a slice of a table.
struct SliceList {
  SliceList(Compiler &compiler, Value coordinates, ArrayRef<int64_t> dims,
            bool isUnique)
      : coordinates(compiler, coordinates), dims(dims),
        width(widthOf(coordinates.getType())), isUnique(isUnique) {
    if (width > 64)
      compiler.refuse("so wide a coordinate");
  }

  /// That of all the slices together, which may leave out the indexed sizes.
  Sizes shapeFor(const View &list, const View &table, size_t rank) const {
    Sizes shape(ArrayRef(list.sizes).drop_back());
    bool keeps = shape.size() + table.sizes.size() == rank;
    for (auto [dim, size] : llvm::enumerate(table.sizes))
      if (!llvm::is_contained(dims, static_cast<int64_t>(dim)))
        shape.push_back(size);
      else if (keeps)
        shape.push_back(1);
    return shape;
  }

  /// Copies each slice to its place in `slices`, or from there.
  bool copy(Machine &machine, const View &list, View table, View slices,
            bool gathers) const {
    ArrayRef<int64_t> outer = ArrayRef(list.sizes).drop_back();
    Sizes whole = table.sizes, at(whole.size());
    for (int64_t dim : dims)
      table.sizes[dim] = 1;
    View slice(Tensor{slices.storage, table.sizes}, *slices.element);
    llvm::DenseSet<uint64_t> seen;
    return forEachIndex(machine, outer, [&](ArrayRef<int64_t> index) {
      for (auto [nth, dim] : llvm::enumerate(dims)) {
        Cell cell;
        if (!list.load(machine,
                       list.offsetOf(index) + times(nth, list.strides.back()),
                       &cell) ||
            !machine.require(cell))
          return false;
        at[dim] = llvm::SignExtend64(cell.bits, width);
        if (!requireIndex(machine, at[dim], whole[dim]))
          return false;
      }
      table.origin = dot(at, table.strides);
      slice.origin = slices.offsetOf(index);
      if (isUnique && countOf(whole) > 0 && !seen.insert(table.origin).second)
        return machine.fail(Fault::InvalidOperand, "the coordinates " +
                                                       listOf(at) +
                                                       " are not unique");
      return machine.spend(16) && (gathers ? table.copyTo(machine, slice)
                                           : slice.copyTo(machine, table));
    });
  }

  Shaped coordinates;
  ArrayRef<int64_t> dims;
  unsigned width;
  bool isUnique;
};

void compileTensorGather(Compiler &compiler, tensor::GatherOp op) {
  compiler.emit([slices = SliceList(compiler, op.getIndices(),
                                    op.getGatherDims(), op.getUnique()),
                 source = Shaped(compiler, op.getSource()), type = op.getType(),
                 out = compiler.define(op).tensor](Machine &machine) {
    View list, table;
    if (!slices.coordinates.open(machine, list) || !source.open(machine, table))
      return false;
    Sizes shape = slices.shapeFor(list, table, type.getRank());
    return requireShape(machine, shape, type) &&
           makeTensor(machine, shape, *table.element, *out) &&
           slices.copy(machine, list, table, View(*out, *table.element), true);
  });
}

void compileTensorScatter(Compiler &compiler, tensor::ScatterOp op) {
  compiler.emit([slices = SliceList(compiler, op.getIndices(),
                                    op.getScatterDims(), op.getUnique()),
                 source = Shaped(compiler, op.getSource()),
                 dest = Shaped(compiler, op.getDest(), op.getResult())](
                    Machine &machine) {
    View list, from, table;
    return slices.coordinates.open(machine, list) &&
           source.open(machine, from) && dest.open(machine, table) &&
           requireShape(machine, from.sizes,
                        slices.shapeFor(list, table, from.sizes.size())) &&
           slices.copy(machine, list, table, from, false);
  });
}

} // namespace

void addTensorGathers(Handlers &handlers) {
  handlers.on<tensor::GatherOp>(compileTensorGather);
  handlers.on<tensor::ScatterOp>(compileTensorScatter);
}

} // namespace explorer::evaluate
