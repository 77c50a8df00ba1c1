// Neither op computes with the outermost size of its basis, which may be left
// out. That size and `disjoint` are promises.
#include "evaluate/Basis.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

bool readBasis(Machine &machine, const Indices &basis, size_t rank,
               Sizes &sizes) {
  if (!basis.read(machine, sizes))
    return false;
  if (sizes.size() < rank)
    sizes.insert(sizes.begin(), INT64_MAX);
  return true;
}

/// Lowerings assume that it does not overflow, so one that does gives poison.
Cell multiplyAdd(Machine &machine, Cell sum, int64_t size, Cell term) {
  int64_t product = 0, next = 0;
  bool overflows = llvm::MulOverflow(sum.index(), size, product);
  overflows |= llvm::AddOverflow(product, term.index(), next) != 0;
  overflows |= !machine.fitsIndex(product) || !machine.fitsIndex(next);
  return {static_cast<uint64_t>(next),
          sum.undefined | term.undefined | overflows};
}

} // namespace

void emitDelinearize(Compiler &compiler, Operation *op) {
  auto delinearize = cast<affine::AffineDelinearizeIndexOp>(op);
  compiler.emit([basis = compiler.indices(delinearize.getMixedBasis()),
                 hasBound = delinearize.hasOuterBound(),
                 linear = compiler.use(delinearize.getLinearIndex()),
                 out = compiler.define(op->getResults())](Machine &machine) {
    Sizes sizes;
    if (!readBasis(machine, basis, out.size(), sizes))
      return false;
    if (llvm::any_of(sizes, [](int64_t size) { return size <= 0; }))
      return machine.fail(Fault::InvalidOperand, "the basis is not positive");
    Cell stride{1};
    for (int64_t size : llvm::drop_begin(sizes))
      stride = multiplyAdd(machine, stride, size, {});
    uint32_t undefined = linear->undefined | stride.undefined;
    int64_t rest = linear->index();
    for (size_t dim = out.size(); dim-- > 1;) {
      *out[dim] = {static_cast<uint64_t>(llvm::mod(rest, sizes[dim])),
                   undefined};
      rest = llvm::divideFloorSigned(rest, sizes[dim]);
    }
    *out.front() = {static_cast<uint64_t>(rest), undefined};
    if (hasBound && !undefined && (rest < 0 || rest >= sizes.front()))
      machine.breakPromise("the index lies within the product of its basis");
    return true;
  });
}

void emitLinearize(Compiler &compiler, Operation *op) {
  auto linearize = cast<affine::AffineLinearizeIndexOp>(op);
  compiler.emit([index = compiler.indices(linearize.getMultiIndex()),
                 basis = compiler.indices(linearize.getMixedBasis()),
                 hasBound = linearize.hasOuterBound(),
                 isDisjoint = linearize.getDisjoint(),
                 out = compiler.define(op->getResult(0))](Machine &machine) {
    Sizes sizes;
    if (!readBasis(machine, basis, index.cells.size(), sizes))
      return false;
    Cell sum;
    for (auto [dim, at, size] : llvm::enumerate(index.cells, sizes)) {
      // The outermost may be negative, and an empty buffer still has an origin.
      bool isAbove = at->index() >= size && (at->bits != 0 || size < 0);
      if (!at->undefined && dim == 0 && hasBound && isAbove)
        machine.breakPromise("the first index is below its bound");
      if (!at->undefined && dim > 0 && isDisjoint &&
          (isAbove || at->index() < 0))
        machine.breakPromise("each index lies within its size in the basis");
      sum = multiplyAdd(machine, sum, size, *at);
    }
    *out = sum;
    return true;
  });
}

} // namespace explorer::evaluate
