#include "evaluate/Kernel.h"

#include "evaluate/Trace.h"
#include "evaluate/Undefined.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

Type kernelScalarOf(Type type) {
  return getElementTypeOrSelf(getElementTypeOrSelf(type));
}

void addKernel(Compiler &compiler, std::unique_ptr<Kernel> kernel,
               SmallVector<const Cell *, 3> inputs, Register result) {
  inputs.resize(3, inputs.front());
  kernel->out = result.cells;
  kernel->a = inputs[0];
  kernel->b = inputs[1];
  kernel->c = inputs[2];
  kernel->lanes = result.size;
  Kernel *added = kernel.release();
  compiler.add(added);
  compiler.describe([=](Trace &trace) {
    trace.apply(*added, result.cells, added->a, added->b, result.size,
                added->c);
  });
}

} // namespace

std::unique_ptr<Kernel> makeKernel(StringRef name, TypeRange operands,
                                   Type result, unsigned promises) {
  Type first = kernelScalarOf(operands.front());
  result = kernelScalarOf(result);
  unsigned from = widthOf(first), to = widthOf(result);
  if (from == 0 || to == 0)
    return nullptr;
  std::unique_ptr<Kernel> kernel(
      isa<FloatType>(first) || isa<FloatType>(result)
          ? makeFloatKernel(name, first, kernelScalarOf(operands.back()),
                            result)
          : makeIntegerKernel(name, std::max(from, to)));
  if (kernel) {
    kernel->from = from;
    kernel->to = to;
    kernel->promises |= promises;
    kernel->rule = bitRuleOf(name);
    kernel->name = name;
    kernel->operand = first;
    kernel->last = kernelScalarOf(operands.back());
    kernel->result = result;
  }
  return kernel;
}

void emitKernel(Compiler &compiler, StringRef name, ValueRange operands,
                Type type, Register result, unsigned promises) {
  // A narrow index is computed with as the integer that it is lowered to.
  unsigned indexWidth = compiler.machine.indexWidth;
  auto lowered = [&](Type any) -> Type {
    if (indexWidth == 64 || !kernelScalarOf(any).isIndex())
      return any;
    return IntegerType::get(any.getContext(), indexWidth);
  };
  std::unique_ptr<Kernel> kernel =
      makeKernel(name, llvm::map_to_vector(operands.getTypes(), lowered),
                 lowered(type), promises);
  if (!kernel)
    return compiler.refuse(name + " of " + textOf(operands.front().getType()));
  SmallVector<const Cell *, 3> inputs;
  for (Value operand : operands) {
    Register input = compiler.use(operand);
    if (input.size != result.size) {
      Register spread = compiler.temporary(result.size);
      compiler.emit([=](Machine &) { llvm::fill(spread, *input); });
      compiler.describe([=](Trace &trace) {
        for (const Cell &cell : spread)
          trace.copy(input.cells, 1, &cell);
      });
      input = spread;
    }
    if (lowered(operand.getType()) != operand.getType()) {
      Register wide = std::exchange(input, compiler.temporary(result.size));
      emitResize(compiler, wide, 64, input, indexWidth);
    }
    inputs.push_back(input.cells);
  }
  addKernel(compiler, std::move(kernel), inputs, result);
  if (lowered(type) != type)
    emitResize(compiler, result, indexWidth, result, 64);
}

void emitResize(Compiler &compiler, Register in, unsigned from, Register out,
                unsigned to) {
  std::unique_ptr<Kernel> kernel(makeIntegerKernel("sext", std::max(from, to)));
  kernel->from = from;
  kernel->to = to;
  kernel->rule = bitRuleOf("sext");
  addKernel(compiler, std::move(kernel), {in.cells}, out);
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
    return compiler.emit(
        [=, element = &compiler.elementOf(result)](Machine &machine) {
          if (condition->undefined && !condition->isFrozen() &&
              yes.tensor->shape == no.tensor->shape)
            return makePoison(machine, Sizes(yes.tensor->shape), *element,
                              *out.tensor);
          *out.tensor = *(condition->bits ? yes : no).tensor;
          return machine.require(*condition);
        });
  unsigned width =
      isa<BaseMemRefType>(result.getType()) ? 0 : widthOf(result.getType());
  bool isFloat = isa<FloatType>(getElementTypeOrSelf(result));
  size_t step = condition.size == 1 ? 0 : 1;
  compiler.emit([=](Machine &machine) {
    for (size_t lane = 0; lane < out.size; ++lane) {
      Cell choice = condition[lane * step];
      out[lane] =
          LLVM_UNLIKELY(choice.undefined)
              ? chooseBlindly(machine, choice, yes[lane], no[lane], width)
              : (choice.bits ? yes : no)[lane];
    }
  });
  compiler.describe([=](Trace &trace) {
    for (size_t lane = 0; lane < out.size; ++lane)
      trace.select(&out[lane], &condition[lane * step], &yes[lane], &no[lane],
                   width, isFloat);
  });
}

void emitSelect(Compiler &compiler, Operation *op) {
  Registers in = compiler.take(op->getOperands());
  emitChoice(compiler, op->getResult(0), in[0], in[1], in[2]);
}

void emitBitcast(Compiler &compiler, Operation *op) {
  Value source = op->getOperand(0), result = op->getResult(0);
  unsigned from = widthOf(partOf(source.getType())),
           to = widthOf(partOf(result.getType()));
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
