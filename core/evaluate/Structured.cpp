#include "evaluate/Structured.h"

#include "evaluate/HotLoop.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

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
  Registers variables;
  for (Cell &cell : point) {
    loops.cells.push_back(&cell);
    variables.push_back({&cell, 1});
  }
  SmallVector<Type> types(point.size, IndexType::get(op.getContext()));
  while (hotLoops.size() < point.size)
    hotLoops.push_back(&HotLoop::make(compiler.machine, variables, types));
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
  // A probe has no trace.
  if (operands.size() == 3 && op.getNumDpsInits() == 1 &&
      operands.back().map.isProjectedPermutation() &&
      llvm::all_of(operands, [](const Operand &one) { return one.isLinear; }) &&
      llvm::all_of(body->entry.instructions,
                   [](const auto &one) { return bool(one->trace); }))
    contraction = Contraction::match(*op.getBlock());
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
  if (contraction)
    if (std::optional<bool> isDone = contraction->run(
            machine, ranges,
            llvm::map_to_vector<3>(cursors, [](const Cursor &cursor) {
              return Strided{cursor.view.storage.get(), cursor.origin,
                             cursor.strides};
            }))) {
      body->entry.hasRun = true;
      return *isDone;
    }
  if (ranges.empty())
    return runPoint(machine, cursors, {});
  std::optional<size_t> loop = findBatchLoop(cursors, ranges);
  // Loops of one iteration have no order.
  size_t last = ranges.size() - 1;
  while (last > 0 && ranges[last] == 1)
    --last;
  return runRows(machine, cursors, ranges, loop.value_or(last), bool(loop));
}

bool StructuredOp::findRanges(Machine &machine, AffineMap map,
                              const Sizes &shape, Sizes &ranges) {
  Sizes expected = shape;
  for (auto [result, size] : llvm::zip(map.getResults(), expected))
    if (auto loop = dyn_cast<AffineDimExpr>(result)) {
      int64_t &range = ranges[loop.getPosition()];
      size = range = ShapedType::isDynamic(range) ? size : range;
    }
  return requireShape(machine, shape, expected);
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

} // namespace explorer::evaluate
