// What the tensor and memref dialects ask alike about shapes.
#include "evaluate/Sparse.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// `answer` takes the machine, the shape, and the cell to write.
template <typename Answer>
void emitShapeQuestion(Compiler &compiler, Operation *op, Answer answer) {
  compiler.emit([answer, in = compiler.use(op->getOperand(0)),
                 type = op->getOperand(0).getType(),
                 out = compiler.define(op->getResult(0))](Machine &machine) {
    if (in.tensor)
      return answer(machine, in.tensor->shape, *out);
    Descriptor memref;
    return memref.read(machine, in.cells, type) &&
           answer(machine, memref.sizes, *out);
  });
}

} // namespace

Tensor *emitEmpty(Compiler &compiler, Value result, ValueRange dynamicSizes) {
  Tensor *out = compiler.define(result).tensor;
  compiler.emit([out, element = &compiler.elementOf(result),
                 sizes = compiler.sizes(cast<ShapedType>(result.getType()),
                                        dynamicSizes)](Machine &machine) {
    Sizes shape;
    return sizes.read(machine, shape) &&
           makeTensor(machine, shape, *element, *out);
  });
  if (isSparse(result.getType()))
    compiler.emit(
        [out, element = &compiler.elementOf(result)](Machine &machine) {
          return View(*out, *element)
              .fill(machine, std::vector<Cell>(element->cells).data());
        });
  return out;
}

void emitCopy(Compiler &compiler, const Shaped &source, const Shaped &target) {
  compiler.emit([=](Machine &machine) {
    View from, to;
    return source.open(machine, from) && target.open(machine, to) &&
           from.copyTo(machine, to);
  });
}

void emitDim(Compiler &compiler, Operation *op) {
  emitShapeQuestion(compiler, op,
                    [dim = compiler.use(op->getOperand(1))](
                        Machine &machine, const Sizes &shape, Cell &out) {
                      if (!machine.require(*dim))
                        return false;
                      if (dim->bits >= shape.size())
                        return machine.fail(Fault::OutOfBounds,
                                            "the shape " + listOf(shape) +
                                                " has no dimension " +
                                                Twine(dim->index()));
                      out = cellOf(shape[dim->bits]);
                      return true;
                    });
}

void emitRank(Compiler &compiler, Operation *op) {
  emitShapeQuestion(compiler, op, [](Machine &, const Sizes &shape, Cell &out) {
    out = {shape.size()};
    return true;
  });
}

bool readShape(Machine &machine, const Shaped &operand, unsigned width,
               Sizes &shape) {
  View view;
  if (!operand.open(machine, view))
    return false;
  if (width > 64)
    return machine.unsupported("so wide a size is not supported");
  return forEachIndex(machine, view.sizes,
                      [&](ArrayRef<int64_t> index) {
                        Cell size;
                        if (!view.load(machine, view.offsetOf(index), &size))
                          return false;
                        shape.push_back(llvm::SignExtend64(size.bits, width));
                        return machine.require(size);
                      }) &&
         requireSizes(machine, shape);
}

Sizes collapse(ArrayRef<int64_t> shape,
               ArrayRef<SmallVector<int64_t, 2>> groups) {
  Sizes sizes;
  for (const auto &group : groups)
    sizes.push_back(static_cast<int64_t>(
        countOf(shape.slice(group.front(), group.size()))));
  return sizes;
}

} // namespace explorer::evaluate
