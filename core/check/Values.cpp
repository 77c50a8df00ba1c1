#include "check/Values.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace mlir;

namespace explorer::check {

Type scalarOf(Type type) {
  type = getElementTypeOrSelf(getElementTypeOrSelf(type));
  if (type.getAbstractType().getName() == "gpu.async_token")
    return IntegerType::get(type.getContext(), 1);
  auto complex = dyn_cast<ComplexType>(type);
  return complex ? complex.getElementType() : type;
}

bool holdsNumbers(Type type) { return scalarOf(type).isIntOrIndexOrFloat(); }

unsigned bitsOf(Type scalar) {
  return scalar.isIntOrFloat() ? scalar.getIntOrFloatBitWidth() : 64;
}

double toDouble(const Element &element, FloatType type) {
  APFloat number(type.getFloatSemantics(), element.bits);
  // APFloat converts a NaN that has no digits to an infinity.
  if (number.isNaN())
    return NAN;
  bool losesInfo = false;
  number.convert(APFloat::IEEEdouble(), APFloat::rmNearestTiesToEven,
                 &losesInfo);
  return number.convertToDouble();
}

ArrayRef<int64_t> sizesOf(Type type) {
  return isa<RankedTensorType, MemRefType>(type)
             ? cast<ShapedType>(type).getShape()
             : ArrayRef<int64_t>();
}

Shape withLanes(ArrayRef<int64_t> sizes, Type type) {
  Shape shape(sizes);
  auto vector = dyn_cast<VectorType>(
      isa<VectorType>(type) ? type : getElementTypeOrSelf(type));
  if (vector)
    for (auto [size, scalable] :
         llvm::zip(vector.getShape(), vector.getScalableDims()))
      shape.push_back(scalable ? size * evaluate::vscale : size);
  if (isa<ComplexType>(getElementTypeOrSelf(type)))
    shape.push_back(2);
  return shape;
}

Type heldAs(Type type, ArrayRef<int64_t> sizes) {
  if (!isa<TensorType, BaseMemRefType>(type))
    return type;
  return RankedTensorType::get(sizes, getElementTypeOrSelf(type));
}

std::string textOf(Type type) { return llvm::formatv("{0}", type); }

/// With no more digits than it takes to tell it from its neighbours.
static std::string textOfFloat(const Element &element, FloatType type) {
  double number = toDouble(element, type);
  if (std::isnan(number))
    return "nan";
  char text[32];
  for (int digits = 6; digits <= 17; ++digits) {
    snprintf(text, sizeof text, "%.*g", digits, number);
    APFloat back(strtod(text, nullptr));
    bool losesInfo = false;
    back.convert(type.getFloatSemantics(), APFloat::rmNearestTiesToEven,
                 &losesInfo);
    if (back.bitcastToAPInt() == element.bits)
      break;
  }
  return text;
}

std::string textOf(const Element &element, Type scalar) {
  if (!element.defined)
    return "undefined";
  if (auto type = dyn_cast<FloatType>(scalar))
    return textOfFloat(element, type);
  if (scalar.isInteger(1))
    return element.bits.isZero() ? "false" : "true";
  return llvm::toString(element.bits, 10, !scalar.isUnsignedInteger());
}

std::string textOf(const Datum &value, size_t limit) {
  Shape shape = withLanes(value.shape, value.type);
  if (value.size() == 0)
    return "[]";
  Type scalar = scalarOf(value.type);
  std::string text(shape.size(), '[');
  for (size_t nth = 0; nth < value.size(); ++nth) {
    if (nth == limit)
      return text + "…";
    text += textOf(value[nth], scalar);
    size_t closed = 0;
    for (int64_t length = 1; closed < shape.size(); ++closed) {
      length *= shape[shape.size() - 1 - closed];
      if ((nth + 1) % length != 0)
        break;
    }
    text.append(closed, ']');
    if (closed == 0 && !shape.empty())
      text += ", ";
    else if (closed < shape.size())
      text.append(",\n").append(shape.size() - closed, ' ').append(closed, '[');
  }
  return text;
}

std::string positionIn(const Datum &value, size_t nth) {
  SmallVector<std::string> indices;
  Shape shape = withLanes(value.shape, value.type);
  for (int64_t size : llvm::reverse(shape)) {
    indices.insert(indices.begin(), std::to_string(nth % size));
    nth /= size;
  }
  return indices.empty() ? "" : "[" + llvm::join(indices, ", ") + "]";
}

uint64_t bytesOf(const Datum &value) {
  return value.isPacked() ? value.array.period() * value.array.stride()
                          : value.size() * sizeof(Element);
}

int64_t primeAbove(int64_t number) {
  for (int64_t divisor = 2, next = number + 1;; ++divisor) {
    if (divisor * divisor > next)
      return next;
    if (next % divisor == 0)
      std::tie(next, divisor) = std::pair(next + 1, 1);
  }
}

} // namespace explorer::check
