#include "evaluate/Concat.h"

#include "evaluate/View.h"

using namespace mlir;

namespace explorer::evaluate {

void emitConcat(Compiler &compiler, Operation *op, uint64_t dim) {
  Value result = op->getResult(0);
  compiler.emit([inputs = compiler.take(op->getOperands()), dim,
                 element = &compiler.elementOf(result), type = result.getType(),
                 out = compiler.define(result).tensor](Machine &machine) {
    Sizes shape = inputs.front().tensor->shape;
    if (dim >= shape.size())
      return machine.fail(Fault::InvalidOperand, "the shape " + listOf(shape) +
                                                     " has no dimension " +
                                                     Twine(dim));
    shape[dim] = ShapedType::kDynamic;
    uint64_t total = 0;
    for (Register input : inputs) {
      if (!requireShape(machine, input.tensor->shape, shape))
        return false;
      total = llvm::SaturatingAdd<uint64_t>(total, input.tensor->shape[dim]);
    }
    shape[dim] = static_cast<int64_t>(total);
    if (!requireShape(machine, shape, type) ||
        !makeTensor(machine, shape, *element, *out))
      return false;
    View to(*out, *element);
    for (Register input : inputs) {
      to.sizes[dim] = input.tensor->shape[dim];
      if (!View(*input.tensor, *element).copyTo(machine, to))
        return false;
      to.origin += times(to.sizes[dim], to.strides[dim]);
    }
    return true;
  });
}

} // namespace explorer::evaluate
