// vector.transfer_read and vector.transfer_write.
#include "evaluate/Lanes.h"
#include "evaluate/Trace.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

class Transfer {
public:
  Transfer(Compiler &compiler, VectorTransferOpInterface op, const Shaped &base,
           Register vector, const Cell *padding)
      : base(base), indices(compiler.indices(op.getIndices())), vector(vector),
        padding(padding), shape(shapeOf(op.getVectorType())) {
    AffineMap map = op.getPermutationMap();
    shape.truncate(map.getNumResults());
    if (countOf(shape) * compiler.elementOf(op.getBase()).cells !=
            vector.size ||
        widthOf(op.getVectorType()) != widthOf(op.getShapedType())) {
      compiler.refuse("a transfer between these element types");
      return;
    }
    for (auto [result, inBounds] :
         llvm::zip(map.getResults(), op.getInBoundsValues())) {
      auto dim = dyn_cast<AffineDimExpr>(result);
      axes.push_back(
          {dim ? static_cast<int>(dim.getPosition()) : -1, inBounds, 0});
    }
    // A mask is in the order of the base's dimensions, without the broadcast
    // ones.
    uint64_t maskSize = 1;
    for (int dim = static_cast<int>(map.getNumDims()); dim-- > 0;)
      for (auto [axis, size] : llvm::zip(axes, shape))
        if (axis.dim == dim)
          axis.maskStride = std::exchange(maskSize, maskSize * size);
    std::optional<Register> outer = std::exchange(compiler.mask, std::nullopt);
    if (outer)
      masks.push_back(*outer);
    if (op.getMask())
      masks.push_back(compiler.use(op.getMask()));
    if (llvm::any_of(masks,
                     [&](Register mask) { return mask.size != maskSize; }))
      compiler.refuse("this mask");
    if (shape.empty()) {
      shape.push_back(1);
      axes.push_back({-1, true, 0});
    }
  }

  bool run(Machine &machine) const {
    View view;
    Sizes start;
    if (!base.open(machine, view) || !indices.read(machine, start))
      return false;
    Cell *next = vector.cells;
    Sizes index;
    return forEachIndex(
        machine, ArrayRef(shape).drop_back(), [&](ArrayRef<int64_t> row) {
          index = start;
          uint64_t maskLane = 0;
          bool isPast = false;
          for (auto [axis, at] : llvm::zip(axes, row)) {
            maskLane += at * axis.maskStride;
            if (axis.dim < 0)
              continue;
            int64_t &position = index[axis.dim];
            position =
                static_cast<int64_t>(static_cast<uint64_t>(position) + at);
            isPast |= !axis.inBounds && position >= view.sizes[axis.dim];
          }
          return runRow(machine, view, index, maskLane, isPast, next);
        });
  }

  void trace(Trace &trace) const {
    TracedView view = base.open(trace);
    Linears start = trace.integers(indices);
    size_t width = view.element->cells;
    Cell *next = vector.cells;
    trace.forEachIndex(shape, [&](ArrayRef<int64_t> lane) {
      Linears index = start;
      uint64_t maskLane = 0;
      bool isOn = true;
      for (auto [axis, at] : llvm::zip(axes, lane)) {
        maskLane += at * axis.maskStride;
        if (axis.dim < 0)
          continue;
        index[axis.dim] = trace.forms.add(index[axis.dim], at);
        isOn &= axis.inBounds ||
                trace.forms.less(index[axis.dim], view.sizes[axis.dim]);
      }
      for (Register mask : masks)
        isOn &= trace.truth(&mask[maskLane]);
      if (isOn)
        trace.access(padding ? Access::Read : Access::Write, view, index, next);
      else if (padding)
        trace.copy(padding, width, next);
      next += width;
    });
  }

private:
  struct Axis {
    /// Of the base, or -1 if it is broadcast.
    int dim;
    bool inBounds;
    uint64_t maskStride;
  };

  bool runRow(Machine &machine, const View &view, Sizes &index,
              uint64_t maskLane, bool isPast, Cell *&next) const {
    const Axis &axis = axes.back();
    size_t width = view.element->cells;
    bool moves = axis.dim >= 0, isChecked = false;
    uint64_t first = moves ? index[axis.dim] : 0,
             stride = moves ? view.strides[axis.dim] : 0;
    int64_t limit = moves ? view.sizes[axis.dim] : INT64_MAX;
    uint64_t offset = view.offsetOf(index);
    if (masks.empty() && !isPast && shape.back() <= limit &&
        first <= static_cast<uint64_t>(limit - shape.back())) {
      Register row{next, shape.back() * width};
      next += row.size;
      return requireIndex(machine, index, view.sizes) &&
             view.accessRow(machine, padding ? Access::Read : Access::Write,
                            offset, static_cast<int64_t>(stride), row);
    }
    for (int64_t at = 0; at < shape.back();
         ++at, next += width, offset += stride, maskLane += axis.maskStride) {
      auto position = static_cast<int64_t>(first + at);
      bool isOff = isPast || (!axis.inBounds && position >= limit);
      for (Register mask : masks) {
        if (!machine.require(mask[maskLane]))
          return false;
        isOff |= !mask[maskLane].bits;
      }
      if (isOff) {
        if (padding)
          std::copy_n(padding, width, next);
        continue;
      }
      if (!std::exchange(isChecked, true) || position >= limit) {
        if (moves)
          index[axis.dim] = position;
        if (!requireIndex(machine, index, view.sizes))
          return false;
      }
      if (!(padding ? view.load(machine, offset, next)
                    : view.store(machine, offset, next)))
        return false;
    }
    return true;
  }

  Shaped base;
  Indices indices;
  Register vector;
  /// Null for a write.
  const Cell *padding;
  Sizes shape;
  SmallVector<Axis, 4> axes;
  Registers masks;
};

void emitTransfer(Compiler &compiler, const Transfer &transfer) {
  compiler.emit([transfer](Machine &machine) { return transfer.run(machine); });
  compiler.describe([transfer](Trace &trace) { transfer.trace(trace); });
}

} // namespace

void addTransfers(Handlers &handlers) {
  handlers.on<vector::TransferReadOp>([](Compiler &compiler,
                                         vector::TransferReadOp op) {
    emitTransfer(compiler,
                 {compiler, op, Shaped(compiler, op.getBase()),
                  compiler.define(op), compiler.use(op.getPadding()).cells});
  });
  handlers.on<vector::TransferWriteOp>([](Compiler &compiler,
                                          vector::TransferWriteOp op) {
    emitTransfer(compiler, {compiler, op,
                            Shaped(compiler, op.getBase(), op.getOperation()),
                            compiler.use(op.getVector()), nullptr});
  });
}

} // namespace explorer::evaluate
