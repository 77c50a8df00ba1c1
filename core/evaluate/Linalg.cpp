#include "evaluate/Kernel.h"
#include "evaluate/Structured.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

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
  auto code = std::make_shared<StructuredOp>(compiler, structured);
  compiler.emit([=](Machine &machine) { return code->run(machine); });
  compiler.describe([=](Trace &trace) { code->trace(trace); });
}

void compileSoftmax(Compiler &compiler, linalg::SoftmaxOp op) {
  Type type = op.getInputOperandType().getElementType();
  std::array<std::unique_ptr<Kernel>, 5> kernels;
  for (auto [kernel, name] :
       llvm::zip(kernels, std::array{"maxnum", "fsub", "exp", "fadd", "fdiv"}))
    kernel = makeKernel(name, {type, type}, type);
  if (!kernels.front() || !isa<FloatType>(type) ||
      type != op.getOutputOperandType().getElementType())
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
    compiler.alias(
        op, compiler.point.slice(op.getDim() * compiler.lanes, compiler.lanes));
  });
}

} // namespace explorer::evaluate
