#include "evaluate/Undefined.h"
#include "evaluate/Word.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// What an operation knows of one lane, and finds out about it.
struct Lane {
  bool promised(Promise promise) const { return promises & promise; }
  void poisonIf(Promise promise, bool broken) {
    isPoison |= promised(promise) && broken;
  }

  unsigned to;
  unsigned promises;
  uint64_t third;
  bool isPoison = false;
  Fault fault = Fault::None;
};

bool failDivision(Machine &machine, Fault fault, Cell divisor) {
  return machine.require(divisor) &&
         machine.fail(fault, fault == Fault::DivisionByZero
                                 ? "it divides by zero"
                                 : "it divides the least integer by -1");
}

template <typename Int, typename Operation>
struct IntegerKernel final : Kernel {
  explicit IntegerKernel(Operation operation) : operation(operation) {}

  bool run(Machine &machine) override {
    constexpr bool isWord = std::is_same_v<Int, Word>;
    if (!isWord && !machine.spend(lanes * (8 + from / 4)))
      return false;
    WideScalars &wide = machine.layouts.wide;
    for (size_t i = 0; i < lanes; ++i) {
      Lane lane{to, promises, c[i].bits};
      uint64_t bits = 0;
      if constexpr (isWord)
        bits = operation(Word(from, a[i].bits), Word(from, b[i].bits), lane)
                   .getZExtValue();
      else
        bits = wide.pack(operation(wide.unpack(a[i].bits, from),
                                   wide.unpack(b[i].bits, from), lane));
      if (lane.fault != Fault::None)
        return failDivision(machine, lane.fault, b[i]);
      uint32_t undefined = a[i].undefined | b[i].undefined | c[i].undefined;
      Cell computed{bits, undefined | lane.isPoison};
      if (LLVM_LIKELY(!undefined))
        out[i] = computed;
      else if (!finishUndefined(machine, *this, i, computed))
        return false;
    }
    return true;
  }

  Operation operation;
};

using General = APInt (*)(const APInt &, const APInt &, Lane &);

Kernel *general(General operation) {
  return new IntegerKernel<APInt, General>(operation);
}

template <typename Int>
Int truth(const Int &, bool value) {
  return Int(1, value);
}

template <typename Int>
Int add(const Int &a, const Int &b, Lane &lane) {
  Int sum = a + b;
  if (lane.promises) {
    lane.poisonIf(NoSignedWrap, ((sum ^ a) & (sum ^ b)).isNegative());
    lane.poisonIf(NoUnsignedWrap, sum.ult(a));
  }
  return sum;
}

template <typename Int>
Int subtract(const Int &a, const Int &b, Lane &lane) {
  Int difference = a - b;
  if (lane.promises) {
    lane.poisonIf(NoSignedWrap, ((a ^ b) & (a ^ difference)).isNegative());
    lane.poisonIf(NoUnsignedWrap, a.ult(b));
  }
  return difference;
}

template <typename Int>
Int multiply(const Int &a, const Int &b, Lane &lane) {
  bool asSigned = false, asUnsigned = false;
  if (lane.promised(NoSignedWrap))
    (void)a.smul_ov(b, asSigned);
  if (lane.promised(NoUnsignedWrap))
    (void)a.umul_ov(b, asUnsigned);
  lane.isPoison |= asSigned || asUnsigned;
  return a * b;
}

enum class Part : uint8_t { Quotient, Floor, Ceiling, Remainder };

template <bool IsSigned, Part Wanted, typename Int>
Int divide(const Int &a, const Int &b, Lane &lane) {
  if (b.isZero())
    lane.fault = Fault::DivisionByZero;
  else if (IsSigned && a.isMinSignedValue() && b.isAllOnes())
    lane.fault = Fault::DivisionOverflow;
  if (lane.fault != Fault::None)
    return a;
  Int quotient = IsSigned ? a.sdiv(b) : a.udiv(b);
  Int remainder = a - quotient * b;
  if (Wanted == Part::Remainder)
    return remainder;
  if (remainder.isZero())
    return quotient;
  lane.poisonIf(Exact, true);
  bool isNegative = IsSigned && a.isNegative() != b.isNegative();
  Int one(a.getBitWidth(), 1);
  if (Wanted == Part::Floor && isNegative)
    return quotient - one;
  return Wanted == Part::Ceiling && !isNegative ? quotient + one : quotient;
}

template <typename Int>
bool shiftsTooFar(const Int &amount, Lane &lane) {
  return lane.isPoison = amount.uge(amount.getBitWidth());
}

template <bool IsSigned, typename Int>
Int shiftRight(const Int &a, const Int &b, Lane &lane) {
  if (shiftsTooFar(b, lane))
    return a;
  Int result = IsSigned ? a.ashr(b) : a.lshr(b);
  lane.poisonIf(Exact, result.shl(b) != a);
  return result;
}

template <typename Int>
Int shiftLeft(const Int &a, const Int &b, Lane &lane) {
  if (shiftsTooFar(b, lane))
    return a;
  Int result = a.shl(b);
  lane.poisonIf(NoSignedWrap, result.ashr(b) != a);
  lane.poisonIf(NoUnsignedWrap, result.lshr(b) != a);
  return result;
}

template <typename Int>
Int resize(const Int &a, Lane &lane) {
  Int result = a.zextOrTrunc(lane.to);
  lane.poisonIf(NonNegative, a.isNegative());
  lane.poisonIf(NoSignedWrap, result.sextOrTrunc(a.getBitWidth()) != a);
  lane.poisonIf(NoUnsignedWrap, result.zextOrTrunc(a.getBitWidth()) != a);
  return result;
}

APInt power(const APInt &base, const APInt &exponent, Lane &lane) {
  APInt result(base.getBitWidth(), 1);
  if (exponent.isNegative()) {
    if (base.isZero())
      lane.fault = Fault::DivisionByZero;
    if (!base.abs().isOne())
      return result - 1;
    return exponent[0] ? base : result;
  }
  for (unsigned bit = exponent.getActiveBits(); bit-- > 0;)
    result = exponent[bit] ? result * result * base : result * result;
  return result;
}

APInt count(const APInt &a, unsigned number, Lane &lane) {
  lane.poisonIf(NoEdge, a.isZero());
  return APInt(a.getBitWidth(), number);
}

/// Whether an operation would break a promise.
APInt breaks(General operation, Promise promise, const APInt &a,
             const APInt &b) {
  Lane lane{a.getBitWidth(), promise, 0};
  (void)operation(a, b, lane);
  return APInt(1, lane.isPoison);
}

APInt funnel(const APInt &a, const APInt &b, const Lane &lane, bool left) {
  unsigned width = a.getBitWidth(), amount = lane.third % width;
  return a.concat(b).extractBits(width, left ? width - amount : amount);
}

} // namespace

// These name an expression in `a`, `b` and `lane`. A rare one is not worth the
// code of a quick version.
#define OPERATION(Int, expression)                                             \
  []([[maybe_unused]] const Int &a, [[maybe_unused]] const Int &b,             \
     [[maybe_unused]] Lane &lane) -> Int { return expression; }
#define RARE(wanted, ...)                                                      \
  if (name == (wanted))                                                        \
  return general(OPERATION(APInt, (__VA_ARGS__)))
#define COMMON(wanted, ...)                                                    \
  if (name == (wanted) && widest <= 64) {                                      \
    auto operation = OPERATION(Word, (__VA_ARGS__));                           \
    return new IntegerKernel<Word, decltype(operation)>(operation);            \
  }                                                                            \
  RARE(wanted, __VA_ARGS__)

Kernel *makeIntegerKernel(StringRef name, unsigned widest) {
  COMMON("add", add(a, b, lane));
  COMMON("sub", subtract(a, b, lane));
  COMMON("mul", multiply(a, b, lane));
  COMMON("and", a & b);
  COMMON("or", lane.poisonIf(Disjoint, !(a & b).isZero()), a | b);
  COMMON("xor", a ^ b);
  COMMON("icmp.eq", truth(a, a == b));
  COMMON("icmp.ne", truth(a, a != b));
  COMMON("icmp.slt", truth(a, a.slt(b)));
  COMMON("icmp.sle", truth(a, !b.slt(a)));
  COMMON("icmp.sgt", truth(a, b.slt(a)));
  COMMON("icmp.sge", truth(a, !a.slt(b)));
  COMMON("icmp.ult", truth(a, a.ult(b)));
  COMMON("icmp.ule", truth(a, !b.ult(a)));
  COMMON("icmp.ugt", truth(a, b.ult(a)));
  COMMON("icmp.uge", truth(a, !a.ult(b)));
  COMMON("smin", a.slt(b) ? a : b);
  COMMON("smax", a.slt(b) ? b : a);
  COMMON("umin", a.ult(b) ? a : b);
  COMMON("umax", a.ult(b) ? b : a);
  COMMON("sdiv", divide<true, Part::Quotient>(a, b, lane));
  COMMON("udiv", divide<false, Part::Quotient>(a, b, lane));
  COMMON("srem", divide<true, Part::Remainder>(a, b, lane));
  COMMON("urem", divide<false, Part::Remainder>(a, b, lane));
  COMMON("shl", shiftLeft(a, b, lane));
  COMMON("ashr", shiftRight<true>(a, b, lane));
  COMMON("lshr", shiftRight<false>(a, b, lane));
  COMMON("sext", a.sextOrTrunc(lane.to));
  if (name == "trunc")
    name = "zext";
  COMMON("zext", resize(a, lane));
  RARE("sdiv.floor", divide<true, Part::Floor>(a, b, lane));
  RARE("sdiv.ceil", divide<true, Part::Ceiling>(a, b, lane));
  RARE("udiv.ceil", divide<false, Part::Ceiling>(a, b, lane));
  RARE("smul.high", llvm::APIntOps::mulhs(a, b));
  RARE("umul.high", llvm::APIntOps::mulhu(a, b));
  RARE("sadd.overflow", breaks(add, NoSignedWrap, a, b));
  RARE("uadd.overflow", breaks(add, NoUnsignedWrap, a, b));
  RARE("ssub.overflow", breaks(subtract, NoSignedWrap, a, b));
  RARE("usub.overflow", breaks(subtract, NoUnsignedWrap, a, b));
  RARE("smul.overflow", breaks(multiply, NoSignedWrap, a, b));
  RARE("umul.overflow", breaks(multiply, NoUnsignedWrap, a, b));
  RARE("sadd.sat", a.sadd_sat(b));
  RARE("uadd.sat", a.uadd_sat(b));
  RARE("ssub.sat", a.ssub_sat(b));
  RARE("usub.sat", a.usub_sat(b));
  RARE("abs", lane.poisonIf(NoEdge, a.isMinSignedValue()), a.abs());
  RARE("ctlz", count(a, a.countl_zero(), lane));
  RARE("cttz", count(a, a.countr_zero(), lane));
  RARE("ctpop", count(a, a.popcount(), lane));
  RARE("bitreverse", a.reverseBits());
  RARE("ipowi", power(a, b, lane));
  if (widest > 64)
    return nullptr;
  RARE("fshl", funnel(a, b, lane, true));
  RARE("fshr", funnel(a, b, lane, false));
  if (widest % 16 != 0)
    return nullptr;
  RARE("bswap", a.byteSwap());
  return nullptr;
}

#undef COMMON
#undef RARE
#undef OPERATION

} // namespace explorer::evaluate
