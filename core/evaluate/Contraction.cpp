#include "evaluate/Contraction.h"

#include "evaluate/Panel.h"
#include "evaluate/Plan.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

constexpr int64_t blockRows = 32, blockColumns = 256, blockDepth = 256;

/// Of an op that promises nothing of its values.
template <typename FloatOp, typename IntegerOp>
std::optional<std::pair<Value, Value>> operandsOf(Value result) {
  constexpr auto promises =
      arith::FastMathFlags::nnan | arith::FastMathFlags::ninf;
  if (auto op = result.getDefiningOp<FloatOp>();
      op && !bitEnumContainsAny(op.getFastmath(), promises))
    return std::pair<Value, Value>(op.getLhs(), op.getRhs());
  if (auto op = result.getDefiningOp<IntegerOp>();
      op && op.getOverflowFlags() == arith::IntegerOverflowFlags::none)
    return std::pair<Value, Value>(op.getLhs(), op.getRhs());
  return std::nullopt;
}

/// Whether all that the loops reach lies inside, and is defined.
bool isFit(const Strided &operand, int64_t size, ArrayRef<int64_t> ranges) {
  Storage *storage = operand.storage;
  auto begin = static_cast<int64_t>(operand.origin), end = begin + size;
  // The marks are looked at in rows, as long as they can be.
  Sizes rows(ranges);
  int64_t length = size;
  for (auto [range, stride] : llvm::reverse(llvm::zip(rows, operand.strides))) {
    if (!llvm::isInt<32>(range) || !llvm::isInt<28>(stride))
      return false;
    (stride < 0 ? begin : end) += (range - 1) * stride;
    if (stride >= 0 && stride <= length)
      length += (std::exchange(range, 1) - 1) * stride;
  }
  if (!storage || begin < 0 || !storage->contains(begin, end - begin))
    return false;
  if (storage->isKnownDefined(
          storage->repeats() ? storage->size : countOf(rows) * (length + 64)))
    return true;
  bool isDefined = !storage->repeats() && countOf(rows) < storage->size;
  if (isDefined)
    forEachLane(rows, [&](ArrayRef<int64_t> index) {
      isDefined &= areZero(storage->kept().marks + operand.origin +
                               dot(index, operand.strides),
                           length);
    });
  return isDefined;
}

/// The loops that a block of the product has. The others go around it.
struct Axes {
  /// `left` is the factor that has no columns.
  size_t left = 0;
  std::optional<size_t> row, column, depth;
};

Axes findAxes(ArrayRef<int64_t> ranges, ArrayRef<Strided> operands) {
  Axes axes;
  ArrayRef<int64_t> sums = operands[2].strides;
  for (size_t loop = 0; loop < ranges.size(); ++loop) {
    if (ranges[loop] > 1 && sums[loop] == 0)
      axes.depth = loop;
    for (size_t side : {0, 1})
      if (ranges[loop] > 1 && sums[loop] != 0 &&
          operands[side].strides[loop] == 0 &&
          (!axes.column ||
           ranges[loop] >= std::min<int64_t>(ranges[*axes.column], 8))) {
        axes.column = loop;
        axes.left = side;
      }
  }
  for (size_t loop = 0; loop < ranges.size(); ++loop)
    if (sums[loop] != 0 && loop != axes.column &&
        operands[1 - axes.left].strides[loop] == 0 &&
        (!axes.row || ranges[loop] >= ranges[*axes.row]))
      axes.row = loop;
  return axes;
}

} // namespace

std::optional<Contraction> Contraction::match(Block &block) {
  if (block.getNumArguments() != 3 || block.back().getNumOperands() != 1)
    return std::nullopt;
  Value sums = block.getArgument(2);
  auto terms =
      operandsOf<arith::AddFOp, arith::AddIOp>(block.back().getOperand(0));
  if (!terms || (terms->first != sums && terms->second != sums))
    return std::nullopt;
  auto factors = operandsOf<arith::MulFOp, arith::MulIOp>(
      terms->first == sums ? terms->second : terms->first);
  if (!factors)
    return std::nullopt;
  Contraction result;
  result.scalars[2] = {sums.getType()};
  size_t ops = 3;
  for (Value factor : {factors->first, factors->second}) {
    Operation *op = factor.getDefiningOp();
    if (isa_and_present<arith::ExtFOp, arith::ExtSIOp, arith::ExtUIOp>(op) &&
        op->getAttrs().empty()) {
      factor = op->getOperand(0);
      ++ops;
    }
    auto argument = dyn_cast<BlockArgument>(factor);
    if (!argument || argument.getOwner() != &block || argument == sums)
      return std::nullopt;
    result.scalars[argument.getArgNumber()] = {
        factor.getType(), isa_and_present<arith::ExtSIOp>(op)};
  }
  if (block.getOperations().size() != ops ||
      !llvm::all_of(result.scalars, [](const Scalar &scalar) {
        return scalar.type && Panel::canHold(scalar.type);
      }))
    return std::nullopt;
  return result;
}

std::optional<bool> Contraction::run(Machine &machine, ArrayRef<int64_t> ranges,
                                     ArrayRef<Strided> operands) const {
  std::optional<Panel::Lane> lane =
      Panel::laneFor(scalars[2].type, machine.isPrecise);
  Axes axes = findAxes(ranges, operands);
  uint64_t points = countOf(ranges);
  const Strided &sums = operands[2];
  if (!lane || !axes.column || !axes.depth || points < 512 || points >> 48 ||
      sums.storage == operands[0].storage ||
      sums.storage == operands[1].storage)
    return std::nullopt;
  auto sizeOf = [&](size_t side) { return widthOf(scalars[side].type) / 8; };
  for (size_t side : {0, 1, 2})
    if (!isFit(operands[side], sizeOf(side), ranges))
      return std::nullopt;
  if (sums.storage->isConstant)
    return std::nullopt;

  Sizes outer(ranges);
  auto take = [&](std::optional<size_t> loop) {
    return loop ? std::exchange(outer[*loop], 1) : 1;
  };
  int64_t rows = take(axes.row), columns = take(axes.column),
          depth = take(axes.depth);
  auto panelOf = [&](size_t side, std::optional<size_t> down, int64_t height,
                     size_t across, int64_t width) {
    const Strided &operand = operands[side];
    return Panel(*operand.storage, scalars[side].type, scalars[side].isSigned,
                 *lane, height, down ? operand.strides[*down] : 0, width,
                 operand.strides[across]);
  };
  int64_t height = std::min(rows, blockRows),
          width = std::min(columns, blockColumns),
          length = std::min(depth, blockDepth);
  Panel left = panelOf(axes.left, axes.row, height, *axes.depth, length),
        right = panelOf(1 - axes.left, axes.depth, length, *axes.column, width),
        result = panelOf(2, axes.row, height, *axes.column, width);
  uint64_t ticks = (points * (*lane == Panel::Lane::Double ? 14 : 7)) +
                   (points / width * left.ticks()) +
                   (points / rows * right.ticks()) +
                   (points / length * 2 * result.ticks());
  if (!machine.spend(64 + (ticks / ticksInStep)) ||
      !sums.storage->beginDefining())
    return false;
  for (size_t side : {0, 1, 2, 3}) {
    const Strided &operand = operands[std::min<size_t>(side, 2)];
    Sizes reached(ranges);
    for (auto [range, stride] : llvm::zip(reached, operand.strides))
      range = stride == 0 ? 1 : range;
    if (!operand.storage->touch(
            side < 3 ? Access::Read : Access::Write, operand.origin,
            sizeOf(std::min<size_t>(side, 2)), reached, operand.strides))
      return false;
  }

  return forEachIndex(machine, outer, [&](ArrayRef<int64_t> index) {
    auto originOf = [&](size_t side) {
      return static_cast<int64_t>(operands[side].origin +
                                  dot(index, operands[side].strides));
    };
    for (int64_t column = 0; column < columns; column += width)
      for (int64_t k = 0; k < depth; k += length) {
        int64_t across = std::min(width, columns - column),
                deep = std::min(length, depth - k);
        right.load(originOf(1 - axes.left), k, deep, column, across);
        for (int64_t row = 0; row < rows; row += height) {
          int64_t down = std::min(height, rows - row);
          left.load(originOf(axes.left), row, down, k, deep);
          result.load(originOf(2), row, down, column, across);
          result.addProduct(left, right);
          machine.outcome.overflowed |= !result.store();
        }
      }
    return machine.spend(32);
  });
}

} // namespace explorer::evaluate
