#pragma once

#include "evaluate/Layout.h"

namespace explorer::evaluate {

/// Null unless it is a float that a double holds exactly, and that has a sign,
/// a zero and a NaN.
const llvm::fltSemantics *semanticsOf(mlir::Type type);
double toDouble(uint64_t bits, const llvm::fltSemantics &semantics);

inline float fromBFloat(uint16_t bits) {
  return llvm::bit_cast<float>(uint32_t{bits} << 16);
}

inline float fromHalf(uint16_t bits) {
  uint32_t rest = (bits & 0x7fffU) << 13;
  // The product moves the exponent to its new bias, and mends a subnormal.
  uint32_t magnitude =
      rest >= 0x7c00U << 13
          ? rest | 0x7f800000U
          : llvm::bit_cast<uint32_t>(llvm::bit_cast<float>(rest) * 0x1p112F);
  return llvm::bit_cast<float>(magnitude | (bits & 0x8000U) << 16);
}

/// How the cells of one type are read as numbers, and written from them.
///
/// In a precise run a float's bits are its value rounded as ever, and its
/// `detail` is what the rounding took away: a signed fraction of the last
/// place, in as many bits as the float has, or 32. Its last two bits are flags.
class Format {
public:
  /// An integer type stands for an exponent or a truth value.
  explicit Format(mlir::Type type);

  double read(uint64_t bits) const {
    switch (kind) {
    case Single:
      return llvm::bit_cast<float>(static_cast<uint32_t>(bits));
    case Double:
      return llvm::bit_cast<double>(bits);
    case Half:
      return fromHalf(bits);
    case BFloat:
      return fromBFloat(bits);
    default:
      return readOther(bits);
    }
  }
  uint64_t write(double value) const {
    if (kind == Single)
      return llvm::bit_cast<uint32_t>(static_cast<float>(value));
    return kind == Double ? llvm::bit_cast<uint64_t>(value) : writeOther(value);
  }
  /// Whether `read` and `write` take a few nanoseconds, and not tens.
  bool isQuick() const { return kind != Other; }

  /// `Real` is double, or for a format of 64 bits, long double.
  template <typename Real>
  Real readPrecisely(Cell cell) const;
  template <typename Real>
  Cell writePrecisely(Real value) const;
  /// The distance from a finite number of this format to the next larger one.
  double lastPlaceOf(double number) const;

  /// The `detail` of a zero that might as well have had the other sign.
  static constexpr uint32_t anySign = 1;
  /// In the `detail` of a sum that has lost a term altogether.
  static constexpr uint32_t lostTerm = 2;
  /// The least part of a last place that a `detail` holds to a few digits.
  double reachOfDetail() const {
    return width >= 32 ? 0x1p-22 : width >= 16 ? 0x1p-8 : 0.5;
  }
  bool isAnyZero(Cell cell) const {
    return semantics && cell.detail == anySign && read(cell.bits) == 0;
  }

  /// Null for an integer.
  const llvm::fltSemantics *semantics;
  unsigned width;

private:
  double readOther(uint64_t bits) const;
  uint64_t writeOther(double value) const;

  enum Kind : uint8_t { Single, Double, Half, BFloat, Integer, Other } kind;
  int precision = 0, leastExponent = 0;
};

} // namespace explorer::evaluate
