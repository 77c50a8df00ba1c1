// linalg.pack and linalg.unpack.
#include "evaluate/View.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// How the indices of a packed tensor map to those of the plain one.
struct Tiling {
  template <typename Op>
  Tiling(Compiler &compiler, Op op)
      : tiles(compiler.indices(op.getMixedTiles())),
        tiled(op.getInnerDimsPos()), order(op.getOuterDimsPerm()) {}

  /// Copies between each element of the packed one and its place in the other.
  /// `outside` is given the offset of one that has no place.
  bool copy(Machine &machine, const View &plain, const View &packed, bool packs,
            function_ref<bool(uint64_t)> outside) const {
    Sizes sizes;
    if (!tiles.read(machine, sizes))
      return false;
    size_t rank = plain.sizes.size();
    Sizes factors(rank, 1), expected;
    for (auto [dim, size] : llvm::zip(tiled, sizes)) {
      if (size <= 0)
        return machine.fail(Fault::InvalidOperand,
                            "a tile's size is not positive");
      factors[dim] = size;
    }
    auto plainDim = [&](size_t dim) {
      return order.empty() ? dim : order[dim];
    };
    for (size_t dim = 0; dim < rank; ++dim)
      expected.push_back(llvm::divideCeilSigned(plain.sizes[plainDim(dim)],
                                                factors[plainDim(dim)]));
    // An unpack may leave out whole tiles, though its verifier would not let
    // it.
    for (size_t dim = 0; dim < rank && !packs; ++dim)
      if (packed.sizes[dim] > expected[dim] &&
          llvm::is_contained(tiled, static_cast<int64_t>(plainDim(dim)))) {
        machine.breakPromise(
            "the source has no more tiles than the result needs");
        expected[dim] = packed.sizes[dim];
      }
    expected.append(sizes);
    if (!requireShape(machine, packed.sizes, expected))
      return false;

    Sizes at(rank);
    SmallVector<Cell, 1> element(plain.element->cells);
    return forEachIndex(machine, packed.sizes, [&](ArrayRef<int64_t> index) {
      for (size_t dim = 0; dim < rank; ++dim)
        at[plainDim(dim)] = index[dim] * factors[plainDim(dim)];
      bool isInside = true;
      for (auto [dim, inner] : llvm::zip(tiled, index.drop_front(rank)))
        isInside &= (at[dim] += inner) < plain.sizes[dim];
      uint64_t here = packed.offsetOf(index), there = plain.offsetOf(at);
      if (!machine.spend(4 + element.size()))
        return false;
      if (!isInside)
        return outside(here);
      return packs ? plain.load(machine, there, element.data()) &&
                         packed.store(machine, here, element.data())
                   : packed.load(machine, here, element.data()) &&
                         plain.store(machine, there, element.data());
    });
  }

  Indices tiles;
  ArrayRef<int64_t> tiled, order;
};

template <typename Op>
void emitRelayout(Compiler &compiler, Op op, Value padding) {
  compiler.emit([tiling = Tiling(compiler, op),
                 source = Shaped(compiler, op.getSource()),
                 dest = Shaped(compiler, op.getDest(), op.getOperation()),
                 padding = padding ? compiler.use(padding).cells
                                   : nullptr](Machine &machine) {
    View from, to;
    if (!source.open(machine, from) || !dest.open(machine, to))
      return false;
    if constexpr (std::is_same_v<Op, linalg::UnPackOp>)
      return (void)padding, tiling.copy(machine, to, from, false,
                                        [](uint64_t) { return true; });
    else
      return tiling.copy(machine, from, to, true, [&](uint64_t offset) {
        return padding ? to.store(machine, offset, padding)
                       : machine.fail(Fault::ShapeMismatch,
                                      "the tiles do not divide " +
                                          listOf(from.sizes) +
                                          ", and there is no padding value");
      });
  });
}

} // namespace

void addRelayout(Handlers &handlers) {
  handlers.on<linalg::PackOp>([](Compiler &compiler, linalg::PackOp op) {
    emitRelayout(compiler, op, op.getPaddingValue());
  });
  handlers.on<linalg::UnPackOp>([](Compiler &compiler, linalg::UnPackOp op) {
    emitRelayout(compiler, op, {});
  });
}

} // namespace explorer::evaluate
