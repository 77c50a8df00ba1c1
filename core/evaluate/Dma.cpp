// The DMA ops of memref and affine. A transfer is done as soon as it starts.
#include "evaluate/Formula.h"
#include "evaluate/View.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// The element of a memref at which a transfer begins, or its tag.
struct DmaPlace {
  DmaPlace(Compiler &compiler, Value memref, ValueRange indices, AffineMap map)
      : buffer(compiler, memref),
        index(map ? map
                  : AffineMap::getMultiDimIdentityMap(indices.size(),
                                                      memref.getContext()),
              compiler.indices(indices)) {}

  bool open(Machine &machine, View &view) const {
    Sizes at;
    if (!buffer.open(machine, view) || !index.read(machine, at) ||
        !requireIndex(machine, at, view.sizes))
      return false;
    view.origin = view.offsetOf(at);
    return true;
  }

  Shaped buffer;
  Formula index;
};

bool overlap(const View &a, const View &b) {
  auto endOf = [](const View &view) {
    return view.offsetOf({view.sizes[0] - 1, view.sizes[1]});
  };
  return a.storage == b.storage && a.origin < endOf(b) && b.origin < endOf(a);
}

/// The maps are those of the source, the destination and the tag.
template <typename Op>
void emitDma(Compiler &compiler, Op op, std::array<AffineMap, 3> maps) {
  auto source = cast<MemRefType>(op.getSrcMemRef().getType());
  auto dest = cast<MemRefType>(op.getDstMemRef().getType());
  for (MemRefType type : {source, dest})
    if (!type.getLayout().isIdentity() ||
        type.getElementType() != source.getElementType() ||
        (type.getMemorySpace() && !isa<IntegerAttr>(type.getMemorySpace())))
      return compiler.refuse("a DMA with " + textOf(type));
  if (op.isStrided() &&
      source.getMemorySpaceAsInt() == dest.getMemorySpaceAsInt())
    return compiler.refuse("a strided DMA within one memory space");
  SmallVector<Value> amounts = {op.getNumElements()};
  if (op.isStrided())
    amounts.append({op.getStride(), op.getNumElementsPerStride()});
  compiler.emit(
      [from =
           DmaPlace(compiler, op.getSrcMemRef(), op.getSrcIndices(), maps[0]),
       to = DmaPlace(compiler, op.getDstMemRef(), op.getDstIndices(), maps[1]),
       tag = DmaPlace(compiler, op.getTagMemRef(), op.getTagIndices(), maps[2]),
       amounts = compiler.indices(ValueRange(amounts)),
       isSourceSlower = source.getMemorySpaceAsInt() <
                        dest.getMemorySpaceAsInt()](Machine &machine) {
        View in, out, flag;
        Sizes given;
        if (!amounts.read(machine, given) || !requireSizes(machine, given) ||
            !from.open(machine, in) || !to.open(machine, out) ||
            !tag.open(machine, flag))
          return false;
        int64_t count = given.front(), chunk = given.back();
        if (count == 0)
          return true;
        if (chunk == 0 || count % chunk != 0)
          return machine.unsupported(
              "a DMA of part of a chunk is not supported");
        auto bytes = static_cast<int64_t>(in.element->bytes);
        in.sizes = out.sizes = {count / chunk, chunk};
        in.strides = out.strides = {times(chunk, bytes), bytes};
        if (given.size() > 1)
          (isSourceSlower ? in : out).strides[0] = times(given[1], bytes);
        if (overlap(in, out))
          return machine.fail(Fault::InvalidOperand,
                              "its source and its destination overlap");
        return in.copyTo(machine, out);
      });
}

} // namespace

void addDma(Handlers &handlers) {
  handlers.ignore({"memref.dma_wait", "affine.dma_wait"});
  handlers.on<memref::DmaStartOp>(
      [](Compiler &compiler, memref::DmaStartOp op) {
        emitDma(compiler, op, {});
      });
  handlers.on<affine::AffineDmaStartOp>(
      [](Compiler &compiler, affine::AffineDmaStartOp op) {
        emitDma(compiler, op, {op.getSrcMap(), op.getDstMap(), op.getTagMap()});
      });
}

} // namespace explorer::evaluate
