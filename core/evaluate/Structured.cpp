#include "evaluate/Structured.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

constexpr int64_t batchLanes = 64;

bool isLinear(AffineMap map) {
  bool linear = true;
  for (AffineExpr result : map.getResults())
    result.walk([&](AffineExpr part) {
      if (auto binary = dyn_cast<AffineBinaryOpExpr>(part))
        linear &= part.getKind() == AffineExprKind::Add ||
                  (part.getKind() == AffineExprKind::Mul &&
                   isa<AffineConstantExpr>(binary.getRHS()));
    });
  return linear;
}

bool findRanges(Machine &machine, AffineMap map, const Sizes &shape,
                Sizes &ranges) {
  Sizes expected = shape;
  for (auto [result, size] : llvm::zip(map.getResults(), expected))
    if (auto loop = dyn_cast<AffineDimExpr>(result)) {
      int64_t &range = ranges[loop.getPosition()];
      size = range = ShapedType::isDynamic(range) ? size : range;
    }
  return requireShape(machine, shape, expected);
}

bool isScalarArithmetic(Block &block) {
  auto areScalars = [](TypeRange types) {
    return llvm::all_of(types,
                        [](Type type) { return type.isIntOrIndexOrFloat(); });
  };
  return areScalars(block.getArgumentTypes()) &&
         llvm::all_of(block, [&](Operation &op) {
           StringRef dialect = op.getName().getDialectNamespace();
           return (dialect == "arith" || dialect == "math" ||
                   isa<linalg::IndexOp, linalg::YieldOp>(op)) &&
                  areScalars(op.getOperandTypes()) &&
                  areScalars(op.getResultTypes());
         });
}

} // namespace

StructuredOp::StructuredOp(Compiler &compiler, linalg::LinalgOp op)
    : point(compiler.temporary(op.getNumLoops())) {
  llvm::SaveAndRestore inOp(compiler.point, point);
  body = &compiler.body(op->getRegion(0));
  if (isScalarArithmetic(*op.getBlock()))
    compileBatch(compiler, op);
  Indices loops;
  for (const Cell &cell : point)
    loops.cells.push_back(&cell);
  for (auto [use, map] :
       llvm::zip(op->getOpOperands(), op.getIndexingMapsArray())) {
    unsigned at = use.getOperandNumber();
    Value value = use.get();
    bool isRead = at < body->arguments.size() &&
                  !op.getBlock()->getArgument(at).use_empty();
    if (!isa<TensorType, BaseMemRefType>(value.getType())) {
      if (isRead)
        compiler.move(compiler.use(value), body->arguments[at]);
      if (isRead && batch.body)
        batch.spread.emplace_back(compiler.use(value).cells,
                                  batch.body->arguments[at]);
      continue;
    }
    bool isOutput = op.isDpsInit(&use);
    operands.push_back({isOutput && isa<TensorType>(value.getType())
                            ? Shaped(compiler, value, op.getTiedOpResult(&use))
                            : Shaped(compiler, value),
                        map, Formula(map, loops), isLinear(map),
                        isRead ? std::optional(at) : std::nullopt,
                        isOutput
                            ? std::optional<unsigned>(at - op.getNumDpsInputs())
                            : std::nullopt});
  }
}

void StructuredOp::compileBatch(Compiler &compiler, linalg::LinalgOp op) {
  Block &block = *op.getBlock();
  llvm::SmallMapVector<Value, Register, 4> outside;
  for (Operation &inner : block)
    for (Value value : inner.getOperands())
      if (value.getParentBlock() != &block &&
          outside.insert({value, compiler.use(value)}).second) {
        batch.spread.emplace_back(compiler.use(value).cells,
                                  compiler.temporary(batchLanes));
        compiler.alias(value, batch.spread.back().second);
      }
  batch.points = compiler.temporary(point.size * batchLanes);
  batch.readsPoint = op.hasIndexSemantics();
  llvm::SaveAndRestore inOp(compiler.point, batch.points);
  llvm::SaveAndRestore<size_t> widened(compiler.lanes, batchLanes);
  batch.body = &compiler.body(op->getRegion(0));
  for (auto [value, place] : outside)
    compiler.alias(value, place);
  // So it is if the registers ran out.
  if (llvm::any_of(llvm::concat<const Register>(batch.body->arguments,
                                                batch.body->results),
                   [](Register place) { return place.size != batchLanes; }))
    batch.body = nullptr;
}

bool StructuredOp::run(Machine &machine) const {
  SmallVector<Cursor, 0> cursors(operands.size());
  Sizes ranges(point.size, ShapedType::kDynamic);
  for (auto [operand, cursor] : llvm::zip(operands, cursors))
    if (!operand.shaped.open(machine, cursor.view) ||
        !findRanges(machine, operand.map, cursor.view.sizes, ranges))
      return false;
  if (llvm::is_contained(ranges, ShapedType::kDynamic))
    return machine.unsupported(
        "a loop whose range is no operand's size is not supported");
  if (llvm::is_contained(ranges, 0))
    return true;
  for (auto [operand, cursor] : llvm::zip(operands, cursors))
    if (operand.isLinear && !findStrides(machine, operand, ranges, cursor))
      return false;
  if (std::optional<size_t> loop = findBatchLoop(cursors, ranges))
    return runBatches(machine, cursors, ranges, *loop);
  return forEachIndex(machine, ranges, [&](ArrayRef<int64_t> index) {
    return runPoint(machine, cursors, index);
  });
}

/// Also sees that the least and the greatest indices are inside.
bool StructuredOp::findStrides(Machine &machine, const Operand &operand,
                               const Sizes &ranges, Cursor &cursor) const {
  Sizes first, moved;
  llvm::fill(point, Cell());
  if (!operand.formula.read(machine, first))
    return false;
  cursor.origin = cursor.view.offsetOf(first);
  Sizes least = first, greatest = first;
  for (auto [cell, range] : llvm::zip(point, ranges)) {
    cell = {1};
    if (!operand.formula.read(machine, moved))
      return false;
    cursor.strides.push_back(
        static_cast<int64_t>(cursor.view.offsetOf(moved) - cursor.origin));
    cell = {0};
    for (size_t dim = 0; dim < first.size(); ++dim) {
      uint64_t slope = static_cast<uint64_t>(moved[dim]) - first[dim];
      int64_t &end = (moved[dim] < first[dim] ? least : greatest)[dim];
      end = static_cast<int64_t>(end + slope * (range - 1));
    }
  }
  return requireIndex(machine, least, cursor.view.sizes) &&
         requireIndex(machine, greatest, cursor.view.sizes);
}

std::optional<size_t> StructuredOp::findBatchLoop(ArrayRef<Cursor> cursors,
                                                  const Sizes &ranges) const {
  if (!batch.body)
    return std::nullopt;
  // The loops that each output has as a dimension of its own.
  Sizes free = ranges;
  for (auto [operand, cursor] : llvm::zip(operands, cursors)) {
    if (!operand.isLinear)
      return std::nullopt;
    if (!operand.result)
      continue;
    for (const Cursor &other : cursors)
      if (other.view.storage == cursor.view.storage &&
          (other.origin != cursor.origin || other.strides != cursor.strides))
        return std::nullopt;
    for (auto [loop, range] : llvm::enumerate(free))
      if (cursor.strides[loop] == 0 ||
          !operand.map.getResultPosition(
              getAffineDimExpr(loop, operand.map.getContext())))
        range = 0;
  }
  std::optional<size_t> best;
  for (size_t loop = 0; loop < free.size(); ++loop)
    if (free[loop] > 1 &&
        (!best || free[loop] >= std::min(free[*best], batchLanes)))
      best = loop;
  return best;
}

bool StructuredOp::runBatches(Machine &machine, MutableArrayRef<Cursor> cursors,
                              Sizes ranges, size_t loop) const {
  for (const auto &[value, lanes] : batch.spread)
    llvm::fill(lanes, *value);
  const Sequence &code = batch.body->entry;
  int64_t length = ranges[loop];
  ranges[loop] = llvm::divideCeilSigned(length, batchLanes);
  return forEachIndex(machine, ranges, [&](ArrayRef<int64_t> block) {
    int64_t first = block[loop] * batchLanes,
            count = std::min(length - first, batchLanes);
    for (size_t dim = 0; batch.readsPoint && dim < block.size(); ++dim)
      for (int64_t lane = 0; lane < count; ++lane)
        batch.points[dim * batchLanes + lane] =
            cellOf(dim == loop ? first + lane : block[dim]);
    for (auto [operand, cursor] : llvm::zip(operands, cursors)) {
      int64_t stride = cursor.strides[loop];
      cursor.offset = cursor.origin + dot(block, cursor.strides) +
                      times(first - block[loop], stride);
      if (operand.argument &&
          !cursor.view.accessRow(
              machine, Access::Read, cursor.offset, stride,
              batch.body->arguments[*operand.argument].slice(0, count)))
        return false;
    }
    for (const auto &instruction : code.instructions)
      instruction->narrow(count);
    if (!machine.spend((code.instructions.size() + operands.size()) *
                       (2 + count / 2)) ||
        !machine.run(code))
      return false;
    for (auto [operand, cursor] : llvm::zip(operands, cursors))
      if (operand.result &&
          !cursor.view.accessRow(
              machine, Access::Write, cursor.offset, cursor.strides[loop],
              batch.body->results[*operand.result].slice(0, count)))
        return false;
    return true;
  });
}

bool StructuredOp::runPoint(Machine &machine, MutableArrayRef<Cursor> cursors,
                            ArrayRef<int64_t> index) const {
  llvm::transform(index, point.cells, cellOf);
  for (auto [operand, cursor] : llvm::zip(operands, cursors)) {
    if (operand.isLinear) {
      cursor.offset = cursor.origin + dot(index, cursor.strides);
    } else {
      Sizes element;
      if (!operand.formula.read(machine, element) ||
          !requireIndex(machine, element, cursor.view.sizes))
        return false;
      cursor.offset = cursor.view.offsetOf(element);
    }
    if (operand.argument &&
        !cursor.view.load(machine, cursor.offset,
                          body->arguments[*operand.argument].cells))
      return false;
  }
  if (!machine.spend(2 * operands.size()) || !machine.run(*body))
    return false;
  for (auto [operand, cursor] : llvm::zip(operands, cursors))
    if (operand.result &&
        !cursor.view.store(machine, cursor.offset,
                           body->results[*operand.result].cells))
      return false;
  return true;
}

} // namespace explorer::evaluate
