#include "evaluate/Format.h"

#include "llvm/ADT/APFloat.h"

#include <cmath>

using namespace mlir;

namespace explorer::evaluate {
namespace {

constexpr int doubleFraction = 52, doubleBias = 1023;

uint64_t roundTo(APFloat value, const llvm::fltSemantics &semantics) {
  bool isInexact = false;
  value.convert(semantics, APFloat::rmNearestTiesToEven, &isInexact);
  return value.bitcastToAPInt().getZExtValue();
}

/// To an IEEE format of 16 bits, of which `fraction` follow the exponent.
uint16_t roundTo16Bits(double value, int fraction) {
  auto bits = llvm::bit_cast<uint64_t>(value);
  uint64_t sign = bits >> 63 << 15, infinity = 0x7fff >> fraction << fraction;
  if (std::isnan(value))
    return sign | infinity | 1 << (fraction - 1);
  int exponent = static_cast<int>(bits >> doubleFraction & 0x7ff) - doubleBias +
                 (0x3fff >> fraction);
  int dropped = doubleFraction - fraction + std::max(1 - exponent, 0);
  if (dropped > 60)
    return sign;
  uint64_t digits =
      (bits & llvm::maxUIntN(doubleFraction)) | uint64_t{1} << doubleFraction;
  digits += llvm::maxUIntN(dropped - 1) + (digits >> dropped & 1);
  // The leading digit adds the one that the exponent lacks.
  uint64_t magnitude =
      (static_cast<uint64_t>(std::max(exponent - 1, 0)) << fraction) +
      (digits >> dropped);
  return sign | std::min(magnitude, infinity);
}

double powerOfTwo(int exponent) {
  return exponent > -doubleBias
             ? llvm::bit_cast<double>(
                   static_cast<uint64_t>(exponent + doubleBias)
                   << doubleFraction)
             : std::ldexp(1.0, exponent);
}

} // namespace

const llvm::fltSemantics *semanticsOf(Type type) {
  auto real = dyn_cast<FloatType>(type);
  if (!real || real.getWidth() > 64)
    return nullptr;
  const llvm::fltSemantics &semantics = real.getFloatSemantics();
  return APFloat::semanticsHasNaN(semantics) &&
                 APFloat::semanticsHasZero(semantics)
             ? &semantics
             : nullptr;
}

double toDouble(uint64_t bits, const llvm::fltSemantics &semantics) {
  APFloat value(semantics, APInt(APFloat::getSizeInBits(semantics), bits));
  return llvm::bit_cast<double>(roundTo(value, APFloat::IEEEdouble()));
}

Format::Format(Type type)
    : semantics(semanticsOf(type)), width(widthOf(type)),
      kind(!semantics      ? Integer
           : type.isF32()  ? Single
           : type.isF64()  ? Double
           : type.isF16()  ? Half
           : type.isBF16() ? BFloat
                           : Other) {
  if (!semantics)
    return;
  precision = static_cast<int>(APFloat::semanticsPrecision(*semantics));
  leastExponent = APFloat::semanticsMinExponent(*semantics);
}

double Format::readOther(uint64_t bits) const {
  return semantics ? toDouble(bits, *semantics)
                   : static_cast<double>(llvm::SignExtend64(bits, width));
}

uint64_t Format::writeOther(double value) const {
  if (kind == Half || kind == BFloat)
    return roundTo16Bits(value, precision - 1);
  return semantics ? roundTo(APFloat(value), *semantics) : value != 0;
}

double Format::lastPlaceOf(double number) const {
  auto field = llvm::bit_cast<uint64_t>(number) >> doubleFraction & 0x7ff;
  int exponent = std::max(static_cast<int>(field) - doubleBias, leastExponent);
  return powerOfTwo(exponent + 1 - precision);
}

template <typename Real>
Real Format::readPrecisely(Cell cell) const {
  double rounded = read(cell.bits);
  if (!cell.detail || !semantics || !std::isfinite(rounded))
    return rounded;
  int digits = static_cast<int>(std::min(width, 32U));
  double fraction =
      llvm::SignExtend32(cell.detail & ~(anySign | lostTerm), digits) *
      powerOfTwo(1 - digits);
  return rounded + (static_cast<Real>(fraction) * lastPlaceOf(rounded));
}

template <typename Real>
Cell Format::writePrecisely(Real value) const {
  Cell cell{write(static_cast<double>(value))};
  double rounded = read(cell.bits);
  if (!semantics || !std::isfinite(rounded) || value == rounded)
    return cell;
  int digits = static_cast<int>(std::min(width, 32U));
  auto fraction = static_cast<double>((value - rounded) / lastPlaceOf(rounded));
  auto fourths =
      static_cast<int64_t>(std::nearbyint(fraction * powerOfTwo(digits - 3)));
  cell.detail = (fourths * 4) & llvm::maxUIntN(digits);
  return cell;
}

template double Format::readPrecisely(Cell) const;
template long double Format::readPrecisely(Cell) const;
template Cell Format::writePrecisely(double) const;
template Cell Format::writePrecisely(long double) const;

} // namespace explorer::evaluate
