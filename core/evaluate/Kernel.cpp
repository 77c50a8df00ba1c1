#include "evaluate/Kernel.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace explorer::evaluate {

std::unique_ptr<Kernel> makeKernel(StringRef name, TypeRange operands,
                                   Type result, unsigned promises) {
  auto scalarOf = [](Type type) {
    return getElementTypeOrSelf(getElementTypeOrSelf(type));
  };
  Type first = scalarOf(operands.front());
  result = scalarOf(result);
  unsigned from = widthOf(first), to = widthOf(result);
  if (from == 0 || to == 0)
    return nullptr;
  std::unique_ptr<Kernel> kernel(
      isa<FloatType>(first) || isa<FloatType>(result)
          ? makeFloatKernel(name, first, scalarOf(operands.back()), result)
          : makeIntegerKernel(name, std::max(from, to)));
  if (kernel) {
    kernel->from = from;
    kernel->to = to;
    kernel->promises |= promises;
  }
  return kernel;
}

void emitKernel(Compiler &compiler, StringRef name, ValueRange operands,
                Type type, Register result, unsigned promises) {
  std::unique_ptr<Kernel> kernel =
      makeKernel(name, operands.getTypes(), type, promises);
  if (!kernel)
    return compiler.refuse(name + " of " + textOf(operands.front().getType()));
  SmallVector<const Cell *, 3> inputs;
  for (Value operand : operands) {
    Register input = compiler.use(operand);
    if (input.size != result.size) {
      Register spread = compiler.temporary(result.size);
      compiler.emit([=](Machine &) { llvm::fill(spread, *input); });
      input = spread;
    }
    inputs.push_back(input.cells);
  }
  inputs.resize(3, inputs.front());
  kernel->out = result.cells;
  kernel->a = inputs[0];
  kernel->b = inputs[1];
  kernel->c = inputs[2];
  kernel->lanes = result.size;
  compiler.add(kernel.release());
}

void emitKernel(Compiler &compiler, StringRef name, Value result,
                unsigned promises) {
  emitKernel(compiler, name, result.getDefiningOp()->getOperands(),
             result.getType(), compiler.define(result), promises);
}

void emitChoice(Compiler &compiler, Value result, Register condition,
                Register yes, Register no) {
  Register out = compiler.define(result);
  if (out.tensor)
    return compiler.emit([=](Machine &machine) {
      *out.tensor = *(condition->bits ? yes : no).tensor;
      return machine.require(*condition);
    });
  compiler.emit([=, step = condition.size == 1 ? 0 : 1](Machine &) {
    for (size_t lane = 0; lane < out.size; ++lane) {
      Cell choice = condition[lane * step];
      out[lane] = (choice.bits ? yes : no)[lane];
      out[lane].undefined |= choice.undefined;
    }
  });
}

void emitSelect(Compiler &compiler, Operation *op) {
  Registers in = compiler.take(op->getOperands());
  emitChoice(compiler, op->getResult(0), in[0], in[1], in[2]);
}

void emitBitcast(Compiler &compiler, Operation *op) {
  Value source = op->getOperand(0), result = op->getResult(0);
  unsigned from = widthOf(source.getType()), to = widthOf(result.getType());
  Register in = compiler.use(source);
  if (from == 0 || to == 0 || isa<BaseMemRefType>(source.getType()))
    return compiler.refuse("a bitcast of " + textOf(source.getType()));
  if (from == to)
    return compiler.alias(result, in);
  Register out = compiler.define(result);
  if (in.size * from != out.size * to)
    return compiler.refuse("a bitcast to another size");
  Layout before = compiler.machine.layouts.packed(from, in.size);
  Layout after = compiler.machine.layouts.packed(to, out.size);
  compiler.emit(
      [=, room = std::vector<uint8_t>(2 * before.extent)](Machine &) mutable {
        Bytes bytes{room.data(), room.data() + before.extent};
        before.store(bytes, in.cells);
        after.load(bytes, out.cells);
      });
}

} // namespace explorer::evaluate
