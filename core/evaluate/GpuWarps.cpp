// gpu.warp_execute_on_lane_0: the lanes give their parts of each operand to the
// first, which runs the region and shares out its results.
#include "evaluate/Gpu.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// For each lane, which of the whole values' cells its own cells are.
using Shares = std::vector<std::vector<size_t>>;

Shares findShares(Compiler &compiler, TypeRange parts, TypeRange wholes,
                  size_t lanes) {
  Shares shares(lanes);
  size_t first = 0;
  for (auto [part, whole] : llvm::zip(parts, wholes)) {
    Sizes partShape{static_cast<int64_t>(compiler.layoutOf(whole).cells)};
    Sizes wholeShape = partShape;
    if (part != whole) {
      partShape = shapeOf(cast<VectorType>(part));
      wholeShape = shapeOf(cast<VectorType>(whole));
    }
    Sizes strides = stridesOf(wholeShape);
    for (auto [lane, share] : llvm::enumerate(shares)) {
      uint64_t corner = first, rest = lane;
      for (size_t dim = strides.size(); dim-- > 0;) {
        uint64_t ways = wholeShape[dim] / partShape[dim];
        corner += rest % ways * partShape[dim] * strides[dim];
        rest /= ways;
      }
      forEachLane(partShape, [&, &cells = share](ArrayRef<int64_t> index) {
        cells.push_back(corner + dot(index, strides));
      });
    }
    first += countOf(wholeShape);
  }
  return shares;
}

/// Each lane offers its id last.
bool requireWarp(Machine &machine, ArrayRef<Thread *> lanes, size_t size) {
  bool isWhole = lanes.size() == size;
  for (auto [at, lane] : llvm::enumerate(lanes))
    isWhole &=
        lane && !lane->offer.back().undefined && lane->offer.back().bits == at;
  return isWhole || machine.unsupported("a warp that is not one whole subgroup "
                                        "of a launch is not supported");
}

void compileWarp(Compiler &compiler, gpu::WarpExecuteOnLane0Op op) {
  Region &region = op.getWarpRegion();
  TypeRange yielded = op.getTerminator()->getOperandTypes();
  size_t size = op.getWarpSize();
  auto isPlain = [&](Type type) { return compiler.machine.layouts.find(type); };
  if (size > subgroupSize || !llvm::all_of(yielded, isPlain) ||
      !llvm::all_of(region.getArgumentTypes(), isPlain))
    return compiler.refuse("a warp of this size or with these types");
  const Body *body = &compiler.body(region);
  Register id = compiler.use(op.getLaneid());
  Registers offer = compiler.take(op.getArgs());
  offer.push_back(id);
  auto collect = [size, shares = findShares(compiler, op.getArgs().getTypes(),
                                            region.getArgumentTypes(), size)](
                     Machine &machine, ArrayRef<Thread *> lanes) {
    if (!requireWarp(machine, lanes, size))
      return false;
    // The first lane comes last, as its own is the value that is not split.
    for (size_t lane = size; lane-- > 0;)
      for (auto [at, cell] : llvm::zip(shares[lane], lanes[lane]->offer))
        lanes.front()->reply[at] = cell;
    return true;
  };
  if (!body->takesArguments)
    return compiler.refuse("a warp with so many values");
  emitMeeting(compiler, {Meeting::Subgroup, false, collect}, offer,
              body->arguments);
  Registers results = llvm::map_to_vector<2>(
      yielded, [&](Type type) { return compiler.temporary(type); });
  compiler.emit([=, yield = Moves(body->results, results)](Machine &machine) {
    return id->bits != 0 || (machine.run(*body) && (yield.run(), true));
  });
  results.push_back(id);
  auto share =
      [size, shares = findShares(compiler, op.getResultTypes(), yielded, size)](
          Machine &machine, ArrayRef<Thread *> lanes) {
        if (!requireWarp(machine, lanes, size))
          return false;
        for (auto [lane, cells] : llvm::zip(lanes, shares))
          for (auto [cell, at] : llvm::zip(lane->reply, cells))
            cell = lanes.front()->offer[at];
        return true;
      };
  emitMeeting(compiler, {Meeting::Subgroup, false, share}, results,
              compiler.define(op.getResults()));
}

} // namespace

void addGpuWarps(Handlers &handlers) {
  handlers.on<gpu::WarpExecuteOnLane0Op>(compileWarp);
}

} // namespace explorer::evaluate
