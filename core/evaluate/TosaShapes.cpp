// The ops on !tosa.shape, which has a cell for each size.
#include "evaluate/Tosa.h"

#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

using OnSizes = std::optional<int64_t> (*)(int64_t, int64_t);

void emitOnSizes(Compiler &compiler, Operation *op, OnSizes function) {
  Type index = IndexType::get(op->getContext());
  size_t rank = compiler.use(op->getOperand(0)).size;
  Recipe recipe(compiler, rank);
  SmallVector<Term> in;
  for (Value operand : op->getOperands())
    in.push_back({compiler.use(operand).cells, index});
  Term result = recipe.compute(index, in, [function](ArrayRef<int64_t> x) {
    return function(x.front(), x.back());
  });
  compiler.alias(op->getResult(0), {result.cells, rank});
  std::move(recipe).emit();
}

void compileSliceShape(Compiler &compiler, tosa::SliceShapeOp op) {
  emitTosa(compiler, op, [](TosaCall &call) {
    const Sizes &sizes = call.in[0].sizes;
    Register out = call.results.front();
    Cell start, count;
    if (!call.readScalar(1, start) || !call.readScalar(2, count) ||
        !call.machine.require(start) || !call.machine.require(count) ||
        !call.require(count.bits == out.size &&
                          start.bits + count.bits <= sizes.size(),
                      "the slice"))
      return false;
    llvm::transform(ArrayRef(sizes).slice(start.bits, out.size), out.cells,
                    cellOf);
    return true;
  });
}

} // namespace

// Names an expression in the sizes `a` and `b`, and what it requires of them.
#define SIZES(name, requirement, ...)                                          \
  handlers.on({"tosa." name "_shape"}, [](Compiler &compiler, Operation *op) { \
    emitOnSizes(                                                               \
        compiler, op,                                                          \
        [](int64_t a, [[maybe_unused]] int64_t b) -> std::optional<int64_t> {  \
          if (requirement)                                                     \
            return __VA_ARGS__;                                                \
          return std::nullopt;                                                 \
        });                                                                    \
  })

void addTosaShapes(Handlers &handlers) {
  SIZES("add", true, llvm::checkedAdd(a, b));
  SIZES("sub", true, llvm::checkedSub(a, b));
  SIZES("mul", true, llvm::checkedMul(a, b));
  SIZES("max", true, std::max(a, b));
  SIZES("min", true, std::min(a, b));
  SIZES("div_ceil", a >= 0 && b > 0, llvm::divideCeilSigned(a, b));
  SIZES("div_floor", a >= 0 && b > 0, a / b);
  SIZES("mod", a >= 0 && b > 0, a % b);
  SIZES("exp2", a >= 0 && a < 63, int64_t{1} << a);
  SIZES("log2_ceil", a > 0, llvm::Log2_64_Ceil(a));
  SIZES("log2_floor", a > 0, llvm::Log2_64(a));
  handlers.on<tosa::ConstShapeOp>(
      [](Compiler &compiler, tosa::ConstShapeOp op) {
        for (auto [cell, size] : llvm::zip(compiler.define(op), op.getValues()))
          cell = cellOf(size.getSExtValue());
      });
  handlers.on<tosa::SliceShapeOp>(compileSliceShape);
  handlers.on({"tosa.concat_shape"}, [](Compiler &compiler, Operation *op) {
    std::vector<const Cell *> sources;
    for (Value operand : op->getOperands())
      for (const Cell &size : compiler.use(operand))
        sources.push_back(&size);
    compiler.gather(op->getResult(0), std::move(sources));
  });
  handlers.on<tosa::DimOp>([](Compiler &compiler, tosa::DimOp op) {
    emitTosa(compiler, op, [axis = op.getAxis()](TosaCall &call) {
      if (!call.requireAxis(axis))
        return false;
      *call.results.front() = cellOf(call.in[0].sizes[axis]);
      return true;
    });
  });
}

#undef SIZES

} // namespace explorer::evaluate
