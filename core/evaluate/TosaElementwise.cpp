#include "evaluate/Tosa.h"

#include <cmath>

using namespace mlir;

namespace explorer::evaluate {
namespace {

bool ignoresNaN(Operation *op) {
  auto mode = op->getAttrOfType<tosa::NanPropagationModeAttr>("nan_mode");
  return mode && mode.getValue() == tosa::NanPropagationMode::IGNORE;
}

/// An integer sum or difference must fit its type.
unsigned fitting(Term term) {
  return term.isUnsigned() ? NoUnsignedWrap : NoSignedWrap;
}

/// The least or the greatest value of an integer type.
Term limitOf(Recipe &recipe, Type type, bool isGreatest) {
  unsigned width = std::min(widthOf(type), 64U);
  if (Term{nullptr, type}.isUnsigned())
    return recipe.constant(type, isGreatest ? llvm::maxUIntN(width) : 0);
  return recipe.constant(type, isGreatest ? llvm::maxIntN(width)
                                          : llvm::minIntN(width));
}

/// The kernel of an op that takes only one, for floats, for signed integers and
/// for unsigned ones.
using Kernels = std::array<StringRef, 3>;

const llvm::StringMap<Kernels> &simpleOps() {
  // clang-format off
  static const llvm::StringMap<Kernels> kernels = {
      {"ceil", {"ceil"}}, {"floor", {"floor"}}, {"cos", {"cos"}},
      {"sin", {"sin"}}, {"exp", {"exp"}}, {"log", {"log"}}, {"erf", {"erf"}},
      {"tanh", {"tanh"}}, {"rsqrt", {"rsqrt"}},
      {"clz", {"", "ctlz", "ctlz"}}, {"intdiv", {"", "sdiv"}},
      {"bitwise_and", {"", "and", "and"}}, {"logical_and", {"", "", "and"}},
      {"bitwise_or", {"", "or", "or"}}, {"logical_or", {"", "", "or"}},
      {"bitwise_xor", {"", "xor", "xor"}}, {"logical_xor", {"", "", "xor"}},
      {"logical_left_shift", {"", "shl", "shl"}},
      {"logical_right_shift", {"", "lshr", "lshr"}},
      {"equal", {"fcmp.oeq", "icmp.eq", "icmp.eq"}},
      {"greater", {"fcmp.ogt", "icmp.sgt", "icmp.ugt"}},
      {"greater_equal", {"fcmp.oge", "icmp.sge", "icmp.uge"}}};
  // clang-format on
  return kernels;
}

void compileSimple(Compiler &compiler, Operation *op) {
  auto entry = simpleOps().find(op->getName().stripDialect());
  if (entry == simpleOps().end())
    return compiler.refuse(op->getName().getStringRef());
  Term first{nullptr, scalarOf(op->getOperand(0))};
  StringRef kernel =
      entry->second[first.isFloat() ? 0 : 1 + first.isUnsigned()];
  if (kernel.empty())
    return compiler.refuse(op->getName().getStringRef() + " of " +
                           textOf(first.type));
  emitElementwise(compiler, op, [&](Recipe &recipe, ArrayRef<Term> in) {
    return recipe.apply(kernel, in, 0, scalarOf(op->getResult(0)));
  });
}

Term castTo(Recipe &recipe, Term value, Type type) {
  if (type.isInteger(1))
    return recipe.test(value.isFloat() ? "fcmp.une" : "icmp.ne",
                       {value, recipe.number(value.type, 0)});
  if (!value.isFloat() || isa<FloatType>(type))
    return recipe.convert(value, type);
  // To the nearest integer, which saturates. A NaN gives poison.
  Type real = Float64Type::get(type.getContext());
  Term whole = recipe.apply("roundeven", recipe.convert(value, real));
  bool isSigned = !type.isUnsignedInteger();
  double end = std::ldexp(1, static_cast<int>(widthOf(type)) - isSigned);
  Term result =
      recipe.select(recipe.test("fcmp.oge", {whole, recipe.number(real, end)}),
                    limitOf(recipe, type, true), recipe.convert(whole, type));
  return recipe.select(
      recipe.test("fcmp.olt",
                  {whole, recipe.number(real, isSigned ? -end : 0)}),
      limitOf(recipe, type, false), result);
}

Term clampOf(Recipe &recipe, Operation *op, ArrayRef<Term> in) {
  auto bound = [&](StringRef name) {
    if (auto real = op->getAttrOfType<FloatAttr>(name))
      return recipe.number(in[0].type, real.getValueAsDouble());
    APInt bits = op->getAttrOfType<IntegerAttr>(name).getValue();
    return recipe.constant(in[0].type, bits.sextOrTrunc(64).getZExtValue());
  };
  Term raised = combine(recipe, op, Combiner::Maximum, in[0], bound("min_val"));
  return combine(recipe, op, Combiner::Minimum, raised, bound("max_val"));
}

Term powerOf(Recipe &recipe, Operation *, ArrayRef<Term> in) {
  Term zero = recipe.number(in[0].type, 0);
  Term isValid = recipe.select(recipe.test("fcmp.oeq", {in[0], zero}),
                               recipe.test("fcmp.ogt", {in[1], zero}),
                               recipe.test("fcmp.ogt", {in[0], zero}));
  for (Term operand : in)
    isValid = recipe.apply("and", {isValid, recipe.test("isfinite", operand)});
  return recipe.provided(isValid, recipe.apply("pow", in));
}

Term shiftRightOf(Recipe &recipe, Operation *op, ArrayRef<Term> in) {
  Term shifted = recipe.apply("ashr", in);
  if (!cast<tosa::ArithmeticRightShiftOp>(op).getRound())
    return shifted;
  Term lastOut = recipe.compute(in[0].type, in, [](ArrayRef<int64_t> x) {
    return x[1] > 0 && x[1] < 64 ? x[0] >> (x[1] - 1) & 1 : 0;
  });
  return recipe.apply("add", {shifted, lastOut});
}

Term reciprocalOf(Recipe &recipe, Term value) {
  return recipe.apply("fdiv", {recipe.number(value.type, 1), value});
}

template <Term (*Formula)(Recipe &, Operation *, ArrayRef<Term>)>
void compileFormula(Compiler &compiler, Operation *op) {
  emitElementwise(compiler, op, [&](Recipe &recipe, ArrayRef<Term> in) {
    return Formula(recipe, op, in);
  });
}

} // namespace

Term combine(Recipe &recipe, Operation *op, Combiner how, Term a, Term b) {
  bool isMaximum = how == Combiner::Maximum;
  switch (how) {
  case Combiner::Sum:
    return a.isFloat() ? recipe.apply("fadd", {a, b}, AnyZero)
                       : recipe.apply("add", {a, b}, fitting(a));
  case Combiner::Product:
    return recipe.apply(a.isFloat() ? "fmul" : "mul", {a, b});
  case Combiner::All:
    return recipe.apply("and", {a, b});
  case Combiner::Any:
    return recipe.apply("or", {a, b});
  case Combiner::Maximum:
  case Combiner::Minimum:
    break;
  }
  if (a.isUnsigned())
    return recipe.apply(isMaximum ? "umax" : "umin", {a, b});
  if (!a.isFloat())
    return recipe.apply(isMaximum ? "smax" : "smin", {a, b});
  // TOSA does not order the two zeros.
  if (ignoresNaN(op))
    return recipe.apply(isMaximum ? "maxnum" : "minnum", {a, b}, AnyZero);
  return recipe.apply(isMaximum ? "maximum" : "minimum", {a, b}, AnyZero);
}

Term identityOf(Recipe &recipe, Operation *op, Combiner how, Type type) {
  if (how != Combiner::Maximum && how != Combiner::Minimum)
    return recipe.number(type,
                         how == Combiner::Product || how == Combiner::All);
  if (!isa<FloatType>(type))
    return limitOf(recipe, type, how == Combiner::Minimum);
  if (ignoresNaN(op))
    return recipe.number(type, NAN);
  return recipe.number(type, how == Combiner::Minimum ? HUGE_VAL : -HUGE_VAL);
}

Term centre(Recipe &recipe, Term value, Term zeroPoint, Type type) {
  Term converted = recipe.convert(value, type);
  if (value.isFloat())
    return recipe.provided(
        recipe.test("fcmp.oeq", {zeroPoint, recipe.number(zeroPoint.type, 0)}),
        converted);
  return recipe.apply(converted.isFloat() ? "fsub" : "sub",
                      {converted, recipe.convert(zeroPoint, type)},
                      converted.isFloat() ? 0 : NoSignedWrap);
}

void emitElementwise(Compiler &compiler, Operation *op,
                     function_ref<Term(Recipe &, ArrayRef<Term>)> formula) {
  Sweep sweep(compiler);
  SmallVector<Term> in;
  for (Value operand : op->getOperands())
    in.push_back(sweep.read(scalarOf(operand)));
  Term result = formula(sweep, in);
  if (widthOf(result.type) != widthOf(op->getResult(0).getType()))
    return compiler.refuse("this op with a result of another type");
  sweep.write(result);
  emitTosa(compiler, op, [sweep = std::move(sweep)](TosaCall &call) {
    Sizes shape(call.in.front().sizes.size(), 1);
    for (View &view : call.in) {
      if (countOf(view.sizes) == 1)
        view.sizes.clear();
      if (view.sizes.size() > shape.size())
        return requireShape(call.machine, view.sizes, shape);
      view = broadcast(view, shape.size());
      for (auto [size, own] : llvm::zip(shape, view.sizes)) {
        if (size != 1 && own != 1 && own != size)
          return requireShape(call.machine, view.sizes, shape);
        size = std::max(size, own);
      }
    }
    return call.make(shape, call.in.emplace_back()) &&
           sweep.run(call.machine, shape, call.in);
  });
}

// Names an expression in `recipe`, `op` and the operands `in`.
#define FORMULA(name, ...)                                                     \
  handlers.on({"tosa." name}, [](Compiler &compiler, Operation *op) {          \
    emitElementwise(compiler, op, [&](Recipe &recipe, ArrayRef<Term> in) {     \
      return __VA_ARGS__;                                                      \
    });                                                                        \
  })

void addTosaElementwise(Handlers &handlers) {
  handlers.on({"tosa"}, compileSimple);
  handlers.on({"tosa.clamp"}, compileFormula<clampOf>);
  handlers.on({"tosa.pow"}, compileFormula<powerOf>);
  handlers.on({"tosa.arithmetic_right_shift"}, compileFormula<shiftRightOf>);
  FORMULA("add", in[0].isFloat() ? recipe.apply("fadd", in)
                                 : recipe.apply("add", in, fitting(in[0])));
  FORMULA("sub", in[0].isFloat() ? recipe.apply("fsub", in)
                                 : recipe.apply("sub", in, fitting(in[0])));
  FORMULA("maximum", combine(recipe, op, Combiner::Maximum, in[0], in[1]));
  FORMULA("minimum", combine(recipe, op, Combiner::Minimum, in[0], in[1]));
  FORMULA("abs", in[0].isFloat()      ? recipe.apply("fabs", in)
                 : in[0].isUnsigned() ? in[0]
                                      : recipe.apply("abs", in, NoEdge));
  FORMULA("bitwise_not",
          recipe.apply("xor", {in[0], recipe.number(in[0].type, -1)}));
  FORMULA("logical_not",
          recipe.apply("xor", {in[0], recipe.number(in[0].type, 1)}));
  FORMULA("reciprocal", reciprocalOf(recipe, in[0]));
  FORMULA(
      "sigmoid",
      reciprocalOf(
          recipe,
          recipe.apply("fadd", {recipe.apply("exp", recipe.apply("fneg", in)),
                                recipe.number(in[0].type, 1)})));
  FORMULA("select", recipe.select(in[0], in[1], in[2]));
  FORMULA("cast", castTo(recipe, in[0], scalarOf(op->getResult(0))));
}

#undef FORMULA

} // namespace explorer::evaluate
