#include "evaluate/Complex.h"

#include "evaluate/Recipe.h"

#include "mlir/Dialect/LLVMIR/LLVMTypes.h"

#include <cmath>

using namespace mlir;

namespace explorer::evaluate {
namespace {

Type partTypeOf(Value value) { return partOf(value.getType()); }

/// The real and the imaginary part.
std::array<Term, 2> partsOf(Compiler &compiler, Value value) {
  Cell *cells = compiler.use(value).cells;
  return {Term{cells, partTypeOf(value)}, Term{cells + 1, partTypeOf(value)}};
}

/// `formula` gives a term for each cell of the result.
template <typename Formula>
void emitParts(Compiler &compiler, Operation *op, Formula formula) {
  Recipe recipe(compiler, 1);
  auto [a, b] = partsOf(compiler, op->getOperands().front());
  auto [c, d] = partsOf(compiler, op->getOperands().back());
  std::vector<const Cell *> cells;
  for (Term term : formula(recipe, arithPromises(op), a, b, c, d))
    cells.push_back(term.cells);
  std::move(recipe).emit();
  compiler.gather(op->getResult(0), std::move(cells));
}

std::shared_ptr<Kernel> findFunction(Compiler &compiler, Operation *op,
                                     StringRef name, Type part) {
  std::shared_ptr<Kernel> kernel =
      makeComplexKernel(name, part, arithPromises(op));
  if (!kernel)
    compiler.refuse("the complex " + name + " of " + textOf(part));
  return kernel;
}

/// A result that is a float is the real part of the function's.
void emitFunction(Compiler &compiler, Operation *op, StringRef name, Type part,
                  Register first, Register second) {
  Register out = compiler.temporary(2);
  Value result = op->getResult(0);
  compiler.alias(result,
                 out.slice(0, compiler.layoutOf(result.getType()).cells));
  compiler.emit(
      [=, kernel = findFunction(compiler, op, name, part)](Machine &machine) {
        return kernel->apply(machine, out.cells, first.cells, second.cells);
      });
}

void compileFunction(Compiler &compiler, Operation *op) {
  emitFunction(compiler, op, op->getName().stripDialect(),
               partTypeOf(op->getOperand(0)),
               compiler.use(op->getOperands().front()),
               compiler.use(op->getOperands().back()));
}

void compilePowi(Compiler &compiler, Operation *op) {
  Value base = op->getOperand(0), power = op->getOperand(1);
  Register exponent = compiler.temporary(2);
  exponent[1] = {};
  auto part = cast<FloatType>(partTypeOf(base));
  compiler.emit([count = compiler.use(power), width = widthOf(power.getType()),
                 digits = part.getFPMantissaWidth()](Machine &machine) {
    return count->undefined ||
           machine.layouts.wide.unpack(count->bits, width)
                   .abs()
                   .getActiveBits() <= digits ||
           machine.unsupported("an exponent with more digits than its base is "
                               "not supported");
  });
  emitKernel(compiler, "sitofp", power, part, exponent.slice(0, 1));
  emitFunction(compiler, op, "powi", part, compiler.use(base), exponent);
}

/// Each product and sum is rounded, as in C. If that loses an infinity, the
/// function of the same name recovers it.
void compileProduct(Compiler &compiler, Operation *op) {
  emitParts(
      compiler, op,
      [&](Recipe &recipe, unsigned flags, Term a, Term b, Term c, Term d) {
        auto apply = [&](StringRef kernel, Term x, Term y) {
          return recipe.apply(kernel, {x, y}, flags | AnyZero);
        };
        Term real = apply("fsub", apply("fmul", a, c), apply("fmul", b, d));
        Term imaginary =
            apply("fadd", apply("fmul", a, d), apply("fmul", b, c));
        recipe.add([=, format = Format(a.type),
                    kernel = findFunction(compiler, op, "mul", a.type)](
                       Machine &machine, size_t) {
          double x = format.read(real.cells->bits),
                 y = format.read(imaginary.cells->bits);
          if (machine.isPrecise ? std::isfinite(x) && std::isfinite(y)
                                : !std::isnan(x) || !std::isnan(y))
            return true;
          std::array<Cell, 2> again;
          bool ok = kernel->apply(machine, again.data(), a.cells, c.cells);
          *real.cells = again[0];
          *imaginary.cells = again[1];
          return ok;
        });
        return std::array{real, imaginary};
      });
}

} // namespace

Type loweredPartOf(Type type) {
  auto record = dyn_cast<LLVM::LLVMStructType>(type);
  return record && record.getBody().size() == 2 &&
                 llvm::all_equal(record.getBody())
             ? record.getBody().front()
             : partOf(type);
}

bool callComplex(Compiler &compiler, Operation *op, StringRef name,
                 ValueRange arguments) {
  if (arguments.empty())
    return false;
  Type type = arguments.front().getType(), part = loweredPartOf(type);
  if (part == type || op->getNumResults() != 1 || !name.consume_front("c") ||
      !(part.isF64() || (part.isF32() && name.consume_back("f"))) ||
      !llvm::is_contained(
          {"abs", "cos", "exp", "log", "pow", "sin", "sqrt", "tan", "tanh"},
          name) ||
      arguments.size() != (name == "pow" ? 2U : 1U) ||
      !llvm::all_equal(arguments.getTypes()) ||
      op->getResult(0).getType() != (name == "abs" ? part : type))
    return false;
  emitFunction(compiler, op, name, part, compiler.use(arguments.front()),
               compiler.use(arguments.back()));
  return true;
}

// Lists the result's cells, for the operands `a + bi` and `c + di`.
#define PARTS(name, ...)                                                       \
  handlers.on({"complex." name}, [](Compiler &compiler, Operation *op) {       \
    emitParts(                                                                 \
        compiler, op,                                                          \
        []([[maybe_unused]] Recipe &recipe, [[maybe_unused]] unsigned flags,   \
           [[maybe_unused]] Term a, [[maybe_unused]] Term b,                   \
           [[maybe_unused]] Term c,                                            \
           [[maybe_unused]] Term d) { return std::array{__VA_ARGS__}; });      \
  })

void addComplex(Handlers &handlers) {
  handlers.on({"complex"}, compileFunction);
  handlers.on({"complex.bitcast"}, emitBitcast);
  handlers.on({"complex.mul"}, compileProduct);
  handlers.on({"complex.powi"}, compilePowi);
  handlers.on({"complex.constant"}, [](Compiler &compiler, Operation *op) {
    emitConstant(compiler, op->getResult(0), op->getAttr("value"));
  });
  handlers.on({"complex.create"}, [](Compiler &compiler, Operation *op) {
    compiler.gather(op->getResult(0), {compiler.use(op->getOperand(0)).cells,
                                       compiler.use(op->getOperand(1)).cells});
  });
  PARTS("re", a);
  PARTS("im", b);
  PARTS("add", recipe.apply("fadd", {a, c}, flags),
        recipe.apply("fadd", {b, d}, flags));
  PARTS("sub", recipe.apply("fsub", {a, c}, flags),
        recipe.apply("fsub", {b, d}, flags));
  PARTS("neg", recipe.apply("fneg", a, flags), recipe.apply("fneg", b, flags));
  PARTS("conj", a, recipe.apply("fneg", b, flags));
  PARTS("angle", recipe.apply("atan2", {b, a}, flags));
  PARTS("eq", recipe.apply("and", {recipe.test("fcmp.oeq", {a, c}),
                                   recipe.test("fcmp.oeq", {b, d})}));
  PARTS("neq", recipe.apply("or", {recipe.test("fcmp.une", {a, c}),
                                   recipe.test("fcmp.une", {b, d})}));
}

#undef PARTS

} // namespace explorer::evaluate
