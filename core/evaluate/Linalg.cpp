// Every structured op is run from its indexing maps and its region.
#include "evaluate/Formula.h"
#include "evaluate/Kernel.h"
#include "evaluate/View.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

struct Operand {
  Shaped shaped;
  AffineMap map;
  /// Over the cells of the point.
  Formula formula;
  /// A sum of multiples of the loops, so that its offset moves by strides.
  bool isLinear;
  /// Null if the region does not read it, or if it is not written.
  Cell *argument;
  const Cell *yielded;
};

/// An operand while the op runs.
struct Cursor {
  View view;
  uint64_t origin = 0;
  Sizes strides;
  uint64_t offset = 0;
};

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

class StructuredOp {
public:
  StructuredOp(Compiler &compiler, linalg::LinalgOp op)
      : point(compiler.temporary(op.getNumLoops())) {
    llvm::SaveAndRestore inOp(compiler.point, point);
    body = &compiler.body(op->getRegion(0));
    Indices loops;
    for (const Cell &cell : point)
      loops.cells.push_back(&cell);
    for (auto [operand, map] :
         llvm::zip(op->getOpOperands(), op.getIndexingMapsArray())) {
      unsigned at = operand.getOperandNumber();
      Value value = operand.get();
      // linalg.map has no arguments for its output in some of its forms.
      bool isRead = at < body->arguments.size() &&
                    !op.getBlock()->getArgument(at).use_empty();
      if (!isa<TensorType, BaseMemRefType>(value.getType())) {
        if (isRead)
          compiler.move(compiler.use(value), body->arguments[at]);
        continue;
      }
      bool isOutput = op.isDpsInit(&operand);
      operands.push_back(
          {isOutput ? Shaped(compiler, value,
                             isa<TensorType>(value.getType())
                                 ? Value(op.getTiedOpResult(&operand))
                                 : Value())
                    : Shaped(compiler, value),
           map, Formula(map, loops), isLinear(map),
           isRead ? body->arguments[at].cells : nullptr,
           isOutput ? body->results[at - op.getNumDpsInputs()].cells
                    : nullptr});
    }
  }

  bool run(Machine &machine) const {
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

    int64_t length = ranges.empty() ? 1 : ranges.pop_back_val();
    return forEachIndex(machine, ranges, [&](ArrayRef<int64_t> row) {
      llvm::transform(row, point.cells, cellOf);
      for (auto [operand, cursor] : llvm::zip(operands, cursors))
        if (operand.isLinear)
          cursor.offset = cursor.origin + dot(row, cursor.strides);
      return runRow(machine, cursors, length);
    });
  }

private:
  static bool findRanges(Machine &machine, AffineMap map, const Sizes &shape,
                         Sizes &ranges) {
    Sizes expected = shape;
    for (auto [result, size] : llvm::zip(map.getResults(), expected))
      if (auto loop = dyn_cast<AffineDimExpr>(result)) {
        int64_t &range = ranges[loop.getPosition()];
        size = range = ShapedType::isDynamic(range) ? size : range;
      }
    return requireShape(machine, shape, expected);
  }

  /// Also sees that the least and the greatest indices are inside.
  bool findStrides(Machine &machine, const Operand &operand,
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
    // An op without loops still has a row, of one point.
    if (ranges.empty())
      cursor.strides.push_back(0);
    return requireIndex(machine, least, cursor.view.sizes) &&
           requireIndex(machine, greatest, cursor.view.sizes);
  }

  bool locate(Machine &machine, const Operand &operand, Cursor &cursor) const {
    Sizes index;
    if (!operand.formula.read(machine, index))
      return false;
    cursor.offset = cursor.view.offsetOf(index);
    return requireIndex(machine, index, cursor.view.sizes);
  }

  bool runRow(Machine &machine, MutableArrayRef<Cursor> cursors,
              int64_t length) const {
    for (int64_t at = 0; at < length; ++at) {
      if (point.size > 0)
        point[point.size - 1] = cellOf(at);
      for (auto [operand, cursor] : llvm::zip(operands, cursors))
        if ((!operand.isLinear && !locate(machine, operand, cursor)) ||
            (operand.argument &&
             !cursor.view.load(machine, cursor.offset, operand.argument)))
          return false;
      if (!machine.spend(operands.size()) || !machine.run(*body))
        return false;
      for (auto [operand, cursor] : llvm::zip(operands, cursors)) {
        if (operand.yielded &&
            !cursor.view.store(machine, cursor.offset, operand.yielded))
          return false;
        if (operand.isLinear)
          cursor.offset += cursor.strides.back();
      }
    }
    return true;
  }

  Register point;
  const Body *body;
  std::vector<Operand> operands;
};

void compileStructured(Compiler &compiler, Operation *op) {
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  if (!structured)
    return compiler.refuse(op->getName().getStringRef());
  for (AffineMap map : structured.getIndexingMapsArray())
    if (map.getNumSymbols() > 0)
      return compiler.refuse("an indexing map with symbols");
  for (OpOperand &operand : op->getOpOperands())
    if (structured.isDpsInit(&operand) &&
        !isa<RankedTensorType, MemRefType>(operand.get().getType()))
      return compiler.refuse("an output that is no ranked tensor or memref");
  compiler.emit([code = StructuredOp(compiler, structured)](Machine &machine) {
    return code.run(machine);
  });
}

void compileSoftmax(Compiler &compiler, linalg::SoftmaxOp op) {
  Type type = op.getInputOperandType().getElementType();
  std::array<std::unique_ptr<Kernel>, 5> kernels;
  for (auto [kernel, name] :
       llvm::zip(kernels,
                 ArrayRef<StringRef>{"maxnum", "fsub", "exp", "fadd", "fdiv"}))
    if (!isa<FloatType>(type) ||
        type != op.getOutputOperandType().getElementType() ||
        !(kernel = makeKernel(name, {type, type}, type)))
      return compiler.refuse("a softmax of " + textOf(type));
  compiler.emit([kernels = std::move(kernels), dim = op.getDimension(),
                 input = Shaped(compiler, op.getInput()),
                 output = Shaped(compiler, op.getOutput(), op.getOperation())](
                    Machine &machine) {
    View from, to;
    if (!input.open(machine, from) || !output.open(machine, to) ||
        !requireShape(machine, to.sizes, from.sizes))
      return false;
    Sizes rows = from.sizes;
    int64_t length = std::exchange(rows[dim], from.sizes[dim] > 0);
    return forEachIndex(machine, rows, [&](ArrayRef<int64_t> row) {
      const auto &[maximum, subtract, exponential, add, divide] = kernels;
      std::vector<Cell> cells;
      bool ok = machine.spend(llvm::SaturatingMultiply<uint64_t>(length, 32));
      for (int64_t at = 0; ok && at < length; ++at)
        ok = from.load(machine,
                       from.offsetOf(row) + times(at, from.strides[dim]),
                       &cells.emplace_back());
      if (!ok)
        return false;
      Cell greatest = cells.front(), sum;
      for (Cell &cell : cells)
        ok = ok && maximum->apply(machine, &greatest, &greatest, &cell);
      for (Cell &cell : cells)
        ok = ok && subtract->apply(machine, &cell, &cell, &greatest) &&
             exponential->apply(machine, &cell, &cell, &cell) &&
             add->apply(machine, &sum, &sum, &cell);
      for (auto [at, cell] : llvm::enumerate(cells))
        ok = ok && divide->apply(machine, &cell, &cell, &sum) &&
             to.store(machine, to.offsetOf(row) + at * to.strides[dim], &cell);
      return ok;
    });
  });
}

} // namespace

void addLinalg(Handlers &handlers) {
  handlers.exits({"linalg.yield"});
  handlers.on({"linalg"}, compileStructured);
  handlers.on<linalg::SoftmaxOp>(compileSoftmax);
  handlers.on<linalg::IndexOp>([](Compiler &compiler, linalg::IndexOp op) {
    compiler.alias(op, compiler.point.slice(op.getDim(), 1));
  });
}

} // namespace explorer::evaluate
