#pragma once

#include "llvm/Support/MathExtras.h"

namespace explorer::evaluate {

/// As much of APInt's interface as the common operations need, for up to 64
/// bits and all inline. An operation is written once, for both.
// NOLINTBEGIN(readability-identifier-naming)
class Word {
public:
  Word(unsigned width, uint64_t value)
      : bits(value & (~uint64_t{0} >> (64 - width))), width(width) {}

  unsigned getBitWidth() const { return width; }
  uint64_t getZExtValue() const { return bits; }
  int64_t getSExtValue() const {
    return static_cast<int64_t>(bits << (64 - width)) >> (64 - width);
  }
  bool isZero() const { return bits == 0; }
  bool isNegative() const { return getSExtValue() < 0; }
  bool isAllOnes() const { return getSExtValue() == -1; }
  bool isMinSignedValue() const { return bits == uint64_t{1} << (width - 1); }

  bool operator==(Word other) const { return bits == other.bits; }
  bool operator!=(Word other) const { return bits != other.bits; }
  bool ult(Word other) const { return bits < other.bits; }
  bool uge(uint64_t other) const { return bits >= other; }
  bool slt(Word other) const { return getSExtValue() < other.getSExtValue(); }

  Word operator+(Word other) const { return {width, bits + other.bits}; }
  Word operator-(Word other) const { return {width, bits - other.bits}; }
  Word operator*(Word other) const { return {width, bits * other.bits}; }
  Word operator&(Word other) const { return {width, bits & other.bits}; }
  Word operator|(Word other) const { return {width, bits | other.bits}; }
  Word operator^(Word other) const { return {width, bits ^ other.bits}; }
  Word udiv(Word other) const { return {width, bits / other.bits}; }
  Word urem(Word other) const { return {width, bits % other.bits}; }
  Word sdiv(Word other) const {
    return ofSigned(width, getSExtValue() / other.getSExtValue());
  }
  Word srem(Word other) const {
    return ofSigned(width, getSExtValue() % other.getSExtValue());
  }
  Word shl(Word other) const { return {width, bits << other.bits}; }
  Word lshr(Word other) const { return {width, bits >> other.bits}; }
  Word ashr(Word other) const {
    return ofSigned(width, getSExtValue() >> other.bits);
  }
  Word zextOrTrunc(unsigned to) const { return {to, bits}; }
  Word sextOrTrunc(unsigned to) const { return ofSigned(to, getSExtValue()); }

  Word smul_ov(Word other, bool &overflows) const {
    int64_t a = getSExtValue(), b = other.getSExtValue(), exact = 0;
    // The general test is a library call in wasm.
    overflows = false;
    if (llvm::isInt<32>(a) && llvm::isInt<32>(b))
      exact = a * b;
    else
      overflows = llvm::MulOverflow(a, b, exact);
    Word product = *this * other;
    overflows |= product.getSExtValue() != exact;
    return product;
  }
  Word umul_ov(Word other, bool &overflows) const {
    uint64_t exact = bits * other.bits;
    Word product(width, exact);
    overflows = product.bits != exact || ((bits | other.bits) >> 32 && bits &&
                                          exact / bits != other.bits);
    return product;
  }

private:
  static Word ofSigned(unsigned width, int64_t value) {
    return {width, static_cast<uint64_t>(value)};
  }

  uint64_t bits;
  unsigned width;
};
// NOLINTEND(readability-identifier-naming)

} // namespace explorer::evaluate
