#include "evaluate/FloatCasts.h"

#include "evaluate/Recipe.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

constexpr auto nearestEven = llvm::RoundingMode::NearestTiesToEven;

llvm::RoundingMode roundingOf(Operation *op) {
  auto mode = op->getAttrOfType<arith::RoundingModeAttr>("roundingmode");
  switch (mode ? mode.getValue() : arith::RoundingMode::to_nearest_even) {
  case arith::RoundingMode::downward:
    return llvm::RoundingMode::TowardNegative;
  case arith::RoundingMode::upward:
    return llvm::RoundingMode::TowardPositive;
  case arith::RoundingMode::toward_zero:
    return llvm::RoundingMode::TowardZero;
  case arith::RoundingMode::to_nearest_away:
    return llvm::RoundingMode::NearestTiesToAway;
  default:
    return nearestEven;
  }
}

/// Poison if the format has nothing of the number's kind.
Cell roundInto(APFloat value, const llvm::fltSemantics &format,
               llvm::RoundingMode mode, bool isPrecise) {
  if (value.isNaN()
          ? !APFloat::semanticsHasNaN(format)
          : (value.isInfinity() && !APFloat::semanticsHasNaN(format)) ||
                (value.isZero() && !APFloat::semanticsHasZero(format)) ||
                (value.isNegative() &&
                 !APFloat::semanticsHasSignedRepr(format)))
    return poison;
  // APFloat converts a NaN that has no digits to an infinity.
  if (value.isNaN())
    value = APFloat::getQNaN(format, value.isNegative());
  bool isInexact = false;
  value.convert(format, mode, &isInexact);
  // For a bare exponent, the scaling ops' documents take that of the number,
  // and arith.truncf's the nearest. So a precise run leaves it open.
  if (isPrecise && isInexact && APFloat::semanticsPrecision(format) == 1)
    return poison;
  return {value.bitcastToAPInt().getZExtValue()};
}

Term castFloat(Recipe &recipe, Term value, Type type, unsigned promises,
               llvm::RoundingMode mode = nearestEven) {
  if (value.type == type)
    return value;
  if (mode == nearestEven && semanticsOf(value.type) && semanticsOf(type))
    return recipe.apply("fptrunc", value, promises, type);
  Term result = recipe.variable(type);
  recipe.add([=, from = &cast<FloatType>(value.type).getFloatSemantics(),
              to = &cast<FloatType>(type).getFloatSemantics()](Machine &machine,
                                                               size_t count) {
    for (size_t lane = 0; lane < count; ++lane) {
      Cell in = value.cells[lane];
      APFloat number(*from, APInt(APFloat::getSizeInBits(*from), in.bits));
      result.cells[lane] =
          in.undefined || (promises & NoNaN && number.isNaN()) ||
                  (promises & NoInfinity && number.isInfinity())
              ? poison
              : roundInto(number, *to, mode, machine.isPrecise);
    }
    return machine.spend(32 * count);
  });
  return result;
}

} // namespace

bool emitRareFloatCast(Compiler &compiler, Operation *op) {
  bool scales = isa<arith::ScalingExtFOp, arith::ScalingTruncFOp>(op);
  if (!scales && !isa<arith::ExtFOp, arith::TruncFOp>(op))
    return false;
  Register in = compiler.use(op->getOperand(0));
  Term value{in.cells, getElementTypeOrSelf(op->getOperand(0))};
  Term scale{compiler.use(op->getOperands().back()).cells,
             getElementTypeOrSelf(op->getOperands().back())};
  Type type = getElementTypeOrSelf(op->getResult(0));
  llvm::RoundingMode mode = roundingOf(op);
  if (!scales && mode == nearestEven && semanticsOf(value.type) &&
      semanticsOf(type))
    return false;
  if (std::max({widthOf(value.type), widthOf(scale.type), widthOf(type)}) > 64)
    return compiler.refuse("a cast of so wide a float"), true;

  Recipe recipe(compiler, in.size);
  unsigned promises = arithPromises(op);
  if (scales) {
    bool extends = isa<arith::ScalingExtFOp>(op);
    Type wide = extends ? type : value.type;
    scale =
        castFloat(recipe, scale, Float8E8M0FNUType::get(op->getContext()), 0);
    value = recipe.apply(extends ? "fmul" : "fdiv",
                         {castFloat(recipe, value, wide, promises),
                          castFloat(recipe, scale, wide, promises)},
                         promises);
  }
  compiler.alias(
      op->getResult(0),
      {castFloat(recipe, value, type, promises, mode).cells, in.size});
  std::move(recipe).emit();
  return true;
}

} // namespace explorer::evaluate
