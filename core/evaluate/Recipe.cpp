#include "evaluate/Recipe.h"

using namespace mlir;

namespace explorer::evaluate {

Term Recipe::variable(Type type) {
  return {compiler->temporary(lanes).cells, type};
}

Term Recipe::constant(Type type, uint64_t bits) {
  Term term = variable(type);
  if (widthOf(type) > 64)
    compiler->refuse("this op on " + textOf(type));
  else
    std::fill_n(term.cells, lanes, Cell{bits & llvm::maxUIntN(widthOf(type))});
  return term;
}

Term Recipe::number(Type type, double value) {
  auto real = dyn_cast<FloatType>(type);
  if (!real)
    return constant(type, static_cast<int64_t>(value));
  const llvm::fltSemantics &semantics = real.getFloatSemantics();
  if (!semanticsOf(type)) {
    compiler->refuse("arithmetic on " + textOf(type));
    return variable(type);
  }
  APFloat rounded(value);
  bool isInexact = false;
  if (rounded.isInfinity() && !APFloat::semanticsHasInf(semantics))
    rounded = APFloat::getLargest(semantics, value < 0);
  rounded.convert(semantics, APFloat::rmNearestTiesToEven, &isInexact);
  return constant(type, rounded.bitcastToAPInt().getZExtValue());
}

Term Recipe::apply(StringRef name, ArrayRef<Term> operands, unsigned promises,
                   Type type) {
  Term result = variable(type ? type : operands.front().type);
  std::shared_ptr<Kernel> kernel = makeKernel(
      name, llvm::map_to_vector<3>(operands, [](Term in) { return in.type; }),
      result.type, promises);
  if (!kernel)
    compiler->refuse(name + " of " + textOf(operands.front().type));
  add([kernel, out = result.cells, a = operands.front().cells,
       b = operands[operands.size() > 1].cells,
       c = operands.back().cells](Machine &machine, size_t count) {
    return kernel->apply(machine, out, a, b, count, c);
  });
  return result;
}

Term Recipe::test(StringRef kernel, ArrayRef<Term> operands) {
  return apply(kernel, operands, 0,
               IntegerType::get(operands.front().type.getContext(), 1));
}

Term Recipe::select(Term condition, Term yes, Term no) {
  Term result = variable(yes.type);
  add([=](Machine &, size_t count) {
    for (size_t lane = 0; lane < count; ++lane) {
      Cell choice = condition.cells[lane];
      result.cells[lane] =
          choice.undefined ? poison : (choice.bits ? yes : no).cells[lane];
    }
    return true;
  });
  return result;
}

Term Recipe::provided(Term condition, Term value) {
  Term none = variable(value.type);
  std::fill_n(none.cells, lanes, poison);
  return select(condition, value, none);
}

Term Recipe::certainIf(Term condition, Term value) {
  Term result = variable(value.type);
  add([=](Machine &machine, size_t count) {
    for (size_t lane = 0; lane < count; ++lane)
      result.cells[lane] = machine.isPrecise && !condition.cells[lane].bits
                               ? poison
                               : value.cells[lane];
    return true;
  });
  return result;
}

Term Recipe::convert(Term value, Type type) {
  Term wanted{nullptr, type};
  if (value.type == type)
    return value;
  StringRef kernel = value.isUnsigned() ? "zext" : "sext";
  if (value.isFloat() && wanted.isFloat())
    kernel = widthOf(type) > widthOf(value.type) ? "fpext" : "fptrunc";
  else if (value.isFloat())
    kernel = wanted.isUnsigned() ? "fptoui" : "fptosi";
  else if (wanted.isFloat())
    kernel = value.isUnsigned() ? "uitofp" : "sitofp";
  return apply(kernel, value, 0, type);
}

Term Recipe::compute(Type type, ArrayRef<Term> operands, OnIntegers function) {
  Term result = variable(type);
  // Each operand's cells, and the width from which it is sign-extended.
  SmallVector<std::pair<const Cell *, unsigned>> inputs;
  for (Term term : llvm::concat<const Term>(operands, ArrayRef(result))) {
    if (!term.type.isIntOrIndex() || widthOf(term.type) > 64) {
      compiler->refuse("this op on " + textOf(term.type));
      return result;
    }
    inputs.emplace_back(term.cells,
                        term.isUnsigned() ? 64 : widthOf(term.type));
  }
  inputs.pop_back();
  add([inputs, function = std::move(function), out = result.cells,
       mask = llvm::maxUIntN(widthOf(type))](Machine &machine, size_t count) {
    Sizes values(inputs.size());
    for (size_t lane = 0; lane < count; ++lane) {
      bool isDefined = true;
      for (auto [input, value] : llvm::zip(inputs, values)) {
        value = llvm::SignExtend64(input.first[lane].bits, input.second);
        isDefined &= !input.first[lane].undefined;
      }
      std::optional<int64_t> answer =
          isDefined ? function(values) : std::nullopt;
      out[lane] = answer ? Cell{*answer & mask} : poison;
    }
    return machine.spend(count * inputs.size());
  });
  return result;
}

bool Recipe::run(Machine &machine, size_t count) const {
  return machine.spend(steps.size() * (2 + count / 2)) &&
         llvm::all_of(steps,
                      [&](const Step &step) { return step(machine, count); });
}

void Recipe::emit() && {
  Compiler &target = *compiler;
  target.emit([recipe = std::move(*this)](Machine &machine) {
    return recipe.run(machine, recipe.lanes);
  });
}

} // namespace explorer::evaluate
