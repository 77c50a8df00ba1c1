#include "evaluate/Packed.h"

#include "evaluate/Simd.h"

namespace explorer::evaluate {
namespace simd {
namespace {

/// Two of the lanes, from `First` on.
template <int First>
EXPLORER_LANES Doubles widen(Floats floats) {
  using Pair [[gnu::vector_size(8)]] = float;
  if (First > 0) {
    floats = __builtin_shufflevector(floats, floats, 2, 3, 2, 3);
    EXPLORER_OPAQUE(floats);
  }
  return __builtin_convertvector((Pair{floats[0], floats[1]}), Doubles);
}

/// Into the first two lanes.
EXPLORER_LANES Floats narrow(Doubles doubles) {
  Floats floats = __builtin_convertvector(
      __builtin_shufflevector(doubles, Doubles{}, 0, 1, 2, 3), Floats);
  EXPLORER_OPAQUE(floats);
  return floats;
}

EXPLORER_LANES Floats narrow(Doubles low, Doubles high) {
  return __builtin_shufflevector(narrow(low), narrow(high), 0, 1, 4, 5);
}

/// With the last digit set if it is inexact.
EXPLORER_LANES Doubles sumToOdd(Doubles a, Doubles b) {
  Doubles sum = a + b, part = sum - a;
  Doubles error = (a - (sum - part)) + (b - part);
  auto bits = as<Wides>(sum);
  Wides odd = (bits - ((bits ^ as<Wides>(error)) >> 63)) | 1;
  return choose((error < 0) | (error > 0), as<Doubles>(odd), sum);
}

/// A product is exact as a double. Rounding the sum to a double first does harm
/// only if that moves it to halfway between two floats.
EXPLORER_LANES Floats fuse(Floats a, Floats b, Floats c) {
  Doubles low = widen<0>(a) * widen<0>(b), high = widen<2>(a) * widen<2>(b);
  Doubles lowSum = low + widen<0>(c), highSum = high + widen<2>(c);
  Floats sum = narrow(lowSum, highSum);
  Words ends = __builtin_shufflevector(as<Words>(lowSum), as<Words>(highSum), 0,
                                       2, 4, 6);
  // A subnormal has fewer digits, so its halfway points lie elsewhere.
  Signed isTiny = as<Signed>((as<Words>(sum) << 1) + 0x7fffffffU) <
                  static_cast<int32_t>(0x81000000U);
  if (__builtin_expect(any((ends << 3 == 0x80000000U) | isTiny), false))
    return narrow(sumToOdd(low, widen<0>(c)), sumToOdd(high, widen<2>(c)));
  return sum;
}

EXPLORER_LANES Signed isNan(Floats floats) {
  return as<Signed>(as<Words>(floats) & 0x7fffffffU) > 0x7f800000;
}

/// A NaN wins, and +0 is greater than -0.
EXPLORER_LANES Floats greater(Floats a, Floats b) {
  Floats either =
      choose(a == b, as<Floats>(as<Words>(a) & as<Words>(b)), a + b);
  return choose(a > b, a, choose(a < b, b, either));
}

EXPLORER_LANES Floats lesser(Floats a, Floats b) { return -greater(-a, -b); }

EXPLORER_LANES Floats unlessNan(Floats a, Floats b, Floats both) {
  return choose(isNan(a), b, choose(isNan(b), a, both));
}

EXPLORER_LANES Words compare(Floats a, Floats b, Words relations) {
  Words one = Words{} + 1;
  Words found = choose(a == b, one,
                       choose(a > b, one * 2, choose(a < b, one * 4, one * 8)));
  return as<Words>((found & relations) != 0) & one;
}

EXPLORER_LANES Words widenHalves(Words bits) {
  Words rest = (bits & 0x7fffU) << 13;
  return choose(rest >= 0x7c00U << 13, rest | 0x7f800000U,
                as<Words>(as<Floats>(rest) * 0x1p112F)) |
         (bits & 0x8000U) << 16;
}

EXPLORER_LANES Words roundToHalves(Words bits) {
  Words rest = bits & 0x7fffffffU, infinity = Words{} + 0x7c00U;
  // The last place of a half is then that of the sum.
  Words subnormal = as<Words>(as<Floats>(rest) + 0.5F) - 0x3f000000U;
  Words normal = (rest - (112U << 23) + 0xfffU + (rest >> 13 & 1U)) >> 13;
  return choose(isNan(as<Floats>(bits)), infinity | 0x200U,
                choose(rest >= 143U << 23, infinity,
                       choose(rest < 113U << 23, subnormal, normal))) |
         (bits >> 16 & 0x8000U);
}

EXPLORER_LANES Words roundToBFloats(Words bits) {
  return choose(isNan(as<Floats>(bits)), (bits >> 16 & 0x8000U) | 0x7fc0U,
                (bits + 0x7fffU + (bits >> 16 & 1U)) >> 16);
}

#define OPERATION(Name, Type, count, ...)                                      \
  struct Name {                                                                \
    using Vector = Type;                                                       \
    static constexpr int operands = count;                                     \
    EXPLORER_LANES static Vector of([[maybe_unused]] Vector a,                 \
                                    [[maybe_unused]] Vector b, Vector c) {     \
      return as<Vector>(__VA_ARGS__);                                          \
    }                                                                          \
  }
OPERATION(Copy, Words, 1, c);
OPERATION(Select, Words, 3, choose(a == 0, c, b));
OPERATION(FloatAdd, Floats, 2, a + c);
OPERATION(FloatSubtract, Floats, 2, a - c);
OPERATION(FloatMultiply, Floats, 2, a *c);
OPERATION(FloatDivide, Floats, 2, a / c);
OPERATION(FloatMultiplyAdd, Floats, 3, (a * b) + c);
OPERATION(FloatFused, Floats, 3, fuse(a, b, c));
OPERATION(Maximum, Floats, 2, greater(a, c));
OPERATION(Minimum, Floats, 2, lesser(a, c));
OPERATION(MaximumNumber, Floats, 2, unlessNan(a, c, greater(a, c)));
OPERATION(MinimumNumber, Floats, 2, unlessNan(a, c, lesser(a, c)));
OPERATION(Compare, Floats, 3, compare(a, c, as<Words>(b)));
OPERATION(Add, Words, 2, a + c);
OPERATION(Subtract, Words, 2, a - c);
OPERATION(Multiply, Words, 2, a *c);
OPERATION(And, Words, 2, a &c);
OPERATION(Or, Words, 2, a | c);
OPERATION(Xor, Words, 2, a ^ c);
OPERATION(SignedMaximum, Signed, 2, choose(a < c, c, a));
OPERATION(SignedMinimum, Signed, 2, choose(a < c, a, c));
OPERATION(FromHalf, Words, 1, widenHalves(c));
OPERATION(ToHalf, Words, 1, roundToHalves(c));
OPERATION(ToBFloat, Words, 1, roundToBFloats(c));
OPERATION(WideCopy, Wides, 1, c);
OPERATION(WideSelect, Wides, 3, choose(a == 0, c, b));
OPERATION(DoubleAdd, Doubles, 2, a + c);
OPERATION(DoubleSubtract, Doubles, 2, a - c);
OPERATION(DoubleMultiply, Doubles, 2, a *c);
OPERATION(DoubleDivide, Doubles, 2, a / c);
OPERATION(DoubleMultiplyAdd, Doubles, 3, (a * b) + c);
#undef OPERATION

/// An operand along one row.
template <typename Vector, bool IsUsed>
struct Reader {
  EXPLORER_LANES Reader(const Stripe &stripe, int64_t row)
      : next(IsUsed ? stripe.first + (row * stripe.across) : nullptr),
        stride(stripe.along) {
    if (IsUsed && stride == 0)
      same = splat<Vector>(next);
  }
  EXPLORER_LANES Vector whole() {
    if (!IsUsed || stride == 0)
      return same;
    next += sizeof(Vector);
    return load<Vector>(next - sizeof(Vector));
  }
  EXPLORER_LANES Vector single() {
    if (!IsUsed || stride == 0)
      return same;
    next += stride;
    return splat<Vector>(next - stride);
  }

  Vector same = {};
  const uint8_t *next;
  int64_t stride;
};

template <typename Operation>
EXPLORER_SIMD void sweep(const Sheet &sheet) {
  using Vector = typename Operation::Vector;
  constexpr int64_t size = laneSize<Vector>, lanes = sizeof(Vector) / size;
  bool isContiguous =
      !sheet.isSerial && sheet.out.along == size &&
      !((sheet.a.along | sheet.b.along | sheet.c.along) & ~size);
  int64_t length = sheet.length, stride = sheet.out.along;
  for (int64_t row = 0; row < sheet.rows; ++row) {
    Reader<Vector, (Operation::operands > 1)> a(sheet.a, row);
    Reader<Vector, (Operation::operands > 2)> b(sheet.b, row);
    Reader<Vector, true> c(sheet.c, row);
    uint8_t *out = sheet.out.first + (row * sheet.out.across);
    int64_t left = length;
    if (isContiguous) {
      for (; left >= lanes; left -= lanes, out += sizeof(Vector))
        store(out, Operation::of(a.whole(), b.whole(), c.whole()));
    } else if (sheet.isSerial) {
      for (Vector last = c.single(); left > 0; --left, out += stride)
        storeFirst(out, last = Operation::of(a.single(), b.single(), last));
    }
    for (; left > 0; --left, out += stride)
      storeFirst(out, Operation::of(a.single(), b.single(), c.single()));
  }
}

template <typename From, typename To>
void convert(const Sheet &sheet) {
  Stripe in = sheet.c, out = sheet.out;
  for (int64_t row = 0, length = sheet.length; row < sheet.rows; ++row) {
    const uint8_t *source = in.first + (row * in.across);
    uint8_t *target = out.first + (row * out.across);
    for (int64_t at = 0; at < length; ++at) {
      From from;
      std::memcpy(&from, source + (at * in.along), sizeof from);
      auto to = static_cast<To>(from);
      std::memcpy(target + (at * out.along), &to, sizeof to);
    }
  }
}

template <typename Operation>
constexpr PackedKernel swept(uint8_t time) {
  return {sweep<Operation>, laneSize<typename Operation::Vector>, time};
}

template <typename From, typename To>
constexpr PackedKernel converted = {convert<From, To>, sizeof(To), 0};

/// In the order of `Packed`.
constexpr PackedKernel packedKernels[] = {swept<Copy>(12),
                                          swept<Select>(20),
                                          swept<FloatAdd>(15),
                                          swept<FloatSubtract>(15),
                                          swept<FloatMultiply>(15),
                                          swept<FloatDivide>(25),
                                          swept<FloatMultiplyAdd>(20),
                                          swept<FloatFused>(60),
                                          swept<Maximum>(30),
                                          swept<Minimum>(30),
                                          swept<MaximumNumber>(45),
                                          swept<MinimumNumber>(45),
                                          swept<Compare>(35),
                                          swept<Add>(15),
                                          swept<Subtract>(15),
                                          swept<Multiply>(15),
                                          swept<And>(15),
                                          swept<Or>(15),
                                          swept<Xor>(15),
                                          swept<SignedMaximum>(15),
                                          swept<SignedMinimum>(15),
                                          swept<FromHalf>(30),
                                          swept<ToHalf>(50),
                                          swept<ToBFloat>(30),
                                          swept<WideCopy>(24),
                                          swept<WideSelect>(40),
                                          swept<DoubleAdd>(30),
                                          swept<DoubleSubtract>(30),
                                          swept<DoubleMultiply>(30),
                                          swept<DoubleDivide>(70),
                                          swept<DoubleMultiplyAdd>(40),
                                          converted<uint8_t, uint32_t>,
                                          converted<uint16_t, uint32_t>,
                                          converted<uint64_t, uint32_t>,
                                          converted<uint32_t, uint8_t>,
                                          converted<uint32_t, uint16_t>,
                                          converted<uint32_t, uint64_t>,
                                          converted<float, double>,
                                          converted<double, float>,
                                          converted<int32_t, float>};

} // namespace
} // namespace simd

const PackedKernel &packedKernel(Packed operation) {
  return simd::packedKernels[static_cast<int>(operation)];
}

} // namespace explorer::evaluate
