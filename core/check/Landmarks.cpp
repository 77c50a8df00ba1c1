#include "check/Landmarks.h"

#include "check/Fills.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/ADT/APSInt.h"

using namespace mlir;

namespace explorer::check {

/// Of a larger constant, such as a table of weights, only the first count.
constexpr size_t notedElements = 16;

void Landmarks::addSize(int64_t size) {
  if (size > 1 && size <= largestSize)
    sizes.insert(size);
}

void Landmarks::addConstants(Operation *op) {
  auto note = [&](Attribute value) {
    auto integer = dyn_cast<IntegerAttr>(value);
    if (isa<FloatAttr>(value) || (integer && !integer.getType().isInteger(1)))
      constants.insert(value);
  };
  for (NamedAttribute named : op->getAttrDictionary()) {
    auto dense = dyn_cast<DenseIntOrFPElementsAttr>(named.getValue());
    // Other ops have their predicates and axes as integers of 32 and 64 bits.
    bool isData = op->hasTrait<OpTrait::ConstantLike>() ||
                  named.getName().getValue().ends_with("_val");
    if (dense)
      for (auto [nth, value] :
           llvm::zip(llvm::seq(notedElements), dense.getValues<Attribute>()))
        note(value);
    else if (isData || isa<FloatAttr>(named.getValue()))
      note(named.getValue());
  }
}

void Landmarks::addSizes(Operation *op) {
  for (Value value : llvm::concat<Value>(op->getOperands(), op->getResults())) {
    if (auto type = dyn_cast<ShapedType>(value.getType());
        type && type.hasRank())
      for (int64_t size : type.getShape())
        addSize(size);
    else if (value.getType().isIndex())
      addSize(getConstantIntValue(value).value_or(0));
  }
  if (auto loop = dyn_cast<LoopLikeOpInterface>(op))
    for (OpFoldResult step :
         loop.getLoopSteps().value_or(SmallVector<OpFoldResult>()))
      addSize(getConstantIntValue(step).value_or(0));
  for (NamedAttribute named : op->getAttrDictionary()) {
    ArrayRef<AffineExpr> expressions;
    if (auto map = dyn_cast<AffineMapAttr>(named.getValue()))
      expressions = map.getValue().getResults();
    if (auto set = dyn_cast<IntegerSetAttr>(named.getValue()))
      expressions = set.getValue().getConstraints();
    for (AffineExpr expression : expressions)
      expression.walk([&](AffineExpr part) {
        if (auto number = dyn_cast<AffineConstantExpr>(part))
          addSize(static_cast<int64_t>(llvm::AbsoluteValue(number.getValue())));
      });
    // Such as the offsets of a slice. Other lists hold axes.
    if (auto list = dyn_cast<DenseI64ArrayAttr>(named.getValue());
        list && (named.getName() == "cases" ||
                 named.getName().getValue().starts_with("static")))
      for (int64_t size : list.asArrayRef())
        addSize(size);
  }
}

void Landmarks::add(Operation *root) {
  root->walk([&](Operation *op) {
    addConstants(op);
    addSizes(op);
  });
}

void Landmarks::addConstantsAround(Operation *op) {
  if (!op->hasTrait<OpTrait::ConstantLike>())
    addConstants(op);
  for (Value operand : op->getOperands())
    if (Operation *source = operand.getDefiningOp();
        source && source->hasTrait<OpTrait::ConstantLike>() &&
        !operand.getType().isIndex())
      addConstants(source);
}

bool Landmarks::hasLargeNumbers() const {
  constexpr int64_t large = 32;
  return sizes.lower_bound(large) != sizes.end() ||
         llvm::any_of(constants, [](Attribute constant) {
           auto integer = dyn_cast<IntegerAttr>(constant);
           return integer && integer.getValue().sge(large);
         });
}

static void addFloatsAround(Attribute constant, FloatType type,
                            std::vector<Element> &palette) {
  APFloat number(APFloat::IEEEdouble());
  if (auto real = dyn_cast<FloatAttr>(constant))
    number = APFloat(real.getValueAsDouble());
  else
    number.convertFromAPInt(cast<IntegerAttr>(constant).getValue(), true,
                            APFloat::rmTowardZero);
  std::optional<Element> at = floatOf(number, type);
  if (!at || !number.isFinite())
    return;
  palette.push_back(*at);
  APFloat rounded(type.getFloatSemantics(), at->bits);
  for (bool down : {true, false}) {
    APFloat beside = rounded;
    beside.next(down);
    palette.push_back({beside.bitcastToAPInt()});
  }
  double value = number.convertToDouble();
  for (double other : {-value, value / 2, (2 * value) + 1, (2 * value) - 1})
    if (std::optional<Element> element = floatOf(APFloat(other), type))
      palette.push_back(*element);
}

static void addIntegersAround(Attribute constant, Type scalar,
                              std::vector<Element> &palette) {
  unsigned width = bitsOf(scalar);
  llvm::APSInt number(width, /*isUnsigned=*/false);
  bool isExact = false;
  if (auto real = dyn_cast<FloatAttr>(constant))
    real.getValue().convertToInteger(number, APFloat::rmTowardZero, &isExact);
  else
    number = cast<IntegerAttr>(constant).getValue().sextOrTrunc(width);
  const APInt &at = number;
  for (const APInt &bits : {at, at - 1, at + 1, -at, at.shl(1)})
    if (!scalar.isIndex() || !bits.isNegative())
      palette.push_back({bits});
}

std::vector<Element> Landmarks::around(ArrayRef<Attribute> some, Type scalar) {
  std::vector<Element> palette;
  for (Attribute constant : some)
    if (auto type = dyn_cast<FloatType>(scalar))
      addFloatsAround(constant, type, palette);
    else if (bitsOf(scalar) > 1)
      addIntegersAround(constant, scalar, palette);
  return palette;
}

} // namespace explorer::check
