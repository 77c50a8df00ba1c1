// Floats are computed as doubles and then rounded. A double has more than twice
// the digits of any smaller format, so for +, -, *, / and sqrt that gives the
// correctly rounded result.
#include "evaluate/Kernel.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/APSInt.h"

#include <cmath>

using namespace mlir;

namespace explorer::evaluate {
namespace {

constexpr auto toNearest = APFloat::rmNearestTiesToEven;

struct Formats {
  Format first, last, result;
};

/// What a precise run must know of an operation.
enum class Nature : uint8_t {
  Smooth,
  /// Whether these overflow may depend on the order of the terms.
  Product,
  Sum,
  Fused,
  /// It jumps, so it takes its operands rounded. Their last digits are noise.
  Stepped,
  /// Of two zeros it may give either.
  Choice,
};

/// Whether its flags let a step fuse it with its neighbours, or regroup them.
bool mayBeMerged(Operation *op) {
  using Flags = arith::FastMathFlags;
  auto math = dyn_cast_if_present<arith::ArithFastMathInterface>(op);
  arith::FastMathFlagsAttr flags = math ? math.getFastMathFlagsAttr() : nullptr;
  return flags &&
         bitEnumContainsAny(flags.getValue(),
                            Flags::contract | Flags::reassoc | Flags::arcp);
}

template <typename Operation>
struct FloatKernel final : Kernel {
  FloatKernel(Formats formats, Nature nature, Operation operation)
      : formats(formats), nature(nature), operation(operation) {}

  bool breaksPromise(double value) const {
    return (promises & NoNaN && std::isnan(value)) ||
           (promises & NoInfinity && std::isinf(value));
  }

  uint32_t marksAt(size_t i, uint64_t bits) const {
    const auto &[first, last, result] = formats;
    return a[i].undefined | b[i].undefined | c[i].undefined |
           (promises & (NoNaN | NoInfinity) &&
            (breaksPromise(first.read(a[i].bits)) ||
             breaksPromise(last.read(b[i].bits)) ||
             breaksPromise(first.read(c[i].bits)) ||
             breaksPromise(result.read(bits))));
  }

  /// An exponent has no third operand. Its parity is given instead, which a
  /// double may not keep.
  template <typename Real>
  Real thirdAt(size_t i, Real value) const {
    return formats.last.semantics ? value : b[i].bits & 1;
  }

  template <typename Real, typename Bits>
  void runNatively() {
    auto read = [](Cell cell) -> double {
      return llvm::bit_cast<Real>(static_cast<Bits>(cell.bits));
    };
    // Copies, which no store to a cell can change.
    const Cell *xs = a, *ys = b, *zs = c;
    Cell *results = out;
    for (size_t i = 0, count = lanes; i < count; ++i) {
      auto value = static_cast<Real>(
          operation(read(xs[i]), read(ys[i]), [&] { return read(zs[i]); }));
      results[i] = {llvm::bit_cast<Bits>(value),
                    xs[i].undefined | ys[i].undefined | zs[i].undefined};
    }
  }

  /// In a long sum, a term may be too small beside another even for the higher
  /// precision. If the large ones then cancel, what is left depends on their
  /// order, and is not known.
  void weighTerms(Cell &sum, double p, double q, bool hasLost) const {
    const Format &format = formats.result;
    double large = std::max(std::abs(p), std::abs(q)),
           small = std::min(std::abs(p), std::abs(q)),
           size = std::abs(format.read(sum.bits));
    // The LLVM dialect no longer shows which sums are reductions.
    if (!(promises & AnyZero) && !mayBeMerged(op) &&
        (!op || op->getName().getDialectNamespace() != "llvm"))
      return;
    double reach = format.reachOfDetail();
    if (hasLost && size < large * reach)
      sum.undefined = Cell::Poison;
    else if (size != 0 && std::isfinite(size) &&
             (hasLost ||
              (small != 0 && small < format.lastPlaceOf(large) * reach)))
      sum.detail |= Format::lostTerm;
  }

  template <typename Real>
  Cell precisely(Machine &machine, size_t i) const {
    const auto &[first, last, result] = formats;
    auto read = [&](const Format &format, Cell cell) -> Real {
      return nature == Nature::Stepped
                 ? format.read(cell.bits)
                 : format.template readPrecisely<Real>(cell);
    };
    Real x = read(first, a[i]), y = read(last, b[i]),
         z = thirdAt(i, read(first, c[i]));
    Real value = operation(x, y, [&] { return z; });
    Cell cell = result.writePrecisely(value);
    cell.undefined = marksAt(i, cell.bits);
    if (nature == Nature::Sum)
      weighTerms(cell, x, y, (a[i].detail | b[i].detail) & Format::lostTerm);
    if (nature == Nature::Fused)
      weighTerms(cell, x * y, z, c[i].detail & Format::lostTerm);
    machine.outcome.overflowed |=
        nature >= Nature::Product && nature <= Nature::Fused &&
        !std::isfinite(result.read(cell.bits)) && std::isfinite(x) &&
        std::isfinite(y) && std::isfinite(z) && !cell.undefined;
    // What leaves the format's range need not, once the op is merged.
    if (double rounded = result.read(cell.bits);
        (rounded == 0 || std::isinf(rounded)) && value != rounded &&
        result.semantics && mayBeMerged(op))
      cell.undefined = Cell::Poison;
    bool isOpen =
        promises & AnyZero || (nature == Nature::Choice && x == 0 && y == 0);
    // What depends on a sign that is open is open too.
    for (unsigned flips = 1; flips < 8 && (x == 0 || y == 0 || z == 0);
         ++flips) {
      if ((flips & 1 && !first.isAnyZero(a[i])) ||
          (flips & 2 && !last.isAnyZero(b[i])) ||
          (flips & 4 && !first.isAnyZero(c[i])))
        continue;
      Real other = operation(flips & 1 ? -x : x, flips & 2 ? -y : y,
                             [&] { return flips & 4 ? -z : z; });
      isOpen |= std::signbit(other) != std::signbit(value);
      cell.undefined |= other < value || other > value;
    }
    // So is the sign of what is too small for any precision.
    if ((isOpen || value != 0) && result.semantics && !cell.detail &&
        result.read(cell.bits) == 0)
      cell.detail = Format::anySign;
    return cell;
  }

  bool run(Machine &machine) override {
    const auto &[first, last, result] = formats;
    if (machine.isPrecise) {
      bool isWide = first.width == 64 || result.width == 64;
      for (size_t i = 0; i < lanes; ++i)
        out[i] = isWide ? precisely<long double>(machine, i)
                        : precisely<double>(machine, i);
      return machine.spend((isWide ? 48 : 8) * lanes);
    }
    if (!(promises & ~AnyZero) && first.width == last.width &&
        first.width == result.width && last.semantics) {
      if (first.width == 32)
        return runNatively<float, uint32_t>(), true;
      if (first.width == 64)
        return runNatively<double, uint64_t>(), true;
    }
    if (!machine.spend((first.isQuick() && result.isQuick() ? 2 : 32) * lanes))
      return false;
    for (size_t i = 0; i < lanes; ++i) {
      uint64_t bits = result.write(
          operation(first.read(a[i].bits), last.read(b[i].bits),
                    [&] { return thirdAt(i, formats.first.read(c[i].bits)); }));
      out[i] = {bits, marksAt(i, bits)};
    }
    return true;
  }

  Formats formats;
  Nature nature;
  Operation operation;
};

template <typename Operation>
Kernel *floatKernel(Formats formats, Nature nature, Operation operation) {
  return new FloatKernel<Operation>(formats, nature, operation);
}

struct Conversion final : Kernel {
  Conversion(const llvm::fltSemantics &semantics, bool toFloat, bool isSigned)
      : semantics(semantics), toFloat(toFloat), isSigned(isSigned) {}

  bool run(Machine &machine) override {
    WideScalars &wide = machine.layouts.wide;
    for (size_t i = 0; i < lanes; ++i) {
      APInt bits = wide.unpack(a[i].bits, from);
      bool isPoison = false;
      if (toFloat) {
        isPoison = promises & NonNegative && bits.isNegative();
        APFloat value(semantics);
        value.convertFromAPInt(bits, isSigned, toNearest);
        bits = value.bitcastToAPInt();
      } else {
        llvm::APSInt value(to, !isSigned);
        bool isExact = false;
        isPoison = APFloat(semantics, bits)
                       .convertToInteger(value, APFloat::rmTowardZero,
                                         &isExact) == APFloat::opInvalidOp;
        bits = value;
      }
      out[i] = {wide.pack(bits), a[i].undefined | isPoison};
    }
    return machine.spend(12 * lanes);
  }

  const llvm::fltSemantics &semantics;
  bool toFloat, isSigned;
};

/// A NaN wins, and +0 is greater than -0.
template <typename Real>
Real maximum(Real x, Real y) {
  if (std::isunordered(x, y))
    return x + y;
  return x > y || (x == y && std::signbit(y)) ? x : y;
}

template <typename Real>
Real minimum(Real x, Real y) {
  return -maximum(-x, -y);
}

/// As in LLVM, a predicate is the set of the relations that satisfy it.
std::optional<unsigned> relationsOf(StringRef predicate) {
  constexpr StringLiteral names[] = {"false", "oeq", "ogt", "oge", "olt", "ole",
                                     "one",   "ord", "uno", "ueq", "ugt", "uge",
                                     "ult",   "ule", "une", "true"};
  const auto *found = llvm::find(names, predicate.ltrim('_'));
  if (found == std::end(names))
    return std::nullopt;
  return found - names;
}

using Library = double (*)(double, double);

#define CALLS(name, ...)                                                       \
  Case(name, [](double x, [[maybe_unused]] double y) -> double {               \
    return __VA_ARGS__;                                                        \
  })
#define UNARY(name) CALLS(#name, std::name(x))

Library findInLibrary(StringRef name) {
  // clang-format off
  return llvm::StringSwitch<Library>(name)
      .UNARY(acos).UNARY(acosh).UNARY(asin).UNARY(asinh).UNARY(atan)
      .UNARY(atanh).UNARY(cbrt).UNARY(ceil).UNARY(cos).UNARY(cosh).UNARY(erf)
      .UNARY(erfc).UNARY(exp).UNARY(exp2).UNARY(expm1).UNARY(floor)
      .UNARY(log).UNARY(log10).UNARY(log1p).UNARY(log2).UNARY(nearbyint)
      .UNARY(rint).UNARY(round).UNARY(sin).UNARY(sinh).UNARY(sqrt).UNARY(tan)
      .UNARY(tanh).UNARY(trunc).UNARY(isnan).UNARY(isinf).UNARY(isfinite)
      .CALLS("roundeven", std::nearbyint(x))
      .CALLS("rsqrt", 1 / std::sqrt(x))
      .CALLS("exp10", std::pow(10, x))
      .CALLS("atan2", std::atan2(x, y))
      .CALLS("pow", std::pow(x, y))
      .CALLS("frem", std::fmod(x, y))
      .Default(nullptr);
  // clang-format on
}

#undef UNARY
#undef CALLS

/// Those that are exact in any precision, or that round once in it.
Kernel *makeBasicKernel(StringRef name, Formats formats) {
#define BASIC(wanted, nature, ...)                                             \
  if (name == (wanted))                                                        \
  return floatKernel(formats, Nature::nature,                                  \
                     [](auto x, [[maybe_unused]] auto y,                       \
                        [[maybe_unused]] auto z) { return __VA_ARGS__; })
  BASIC("fadd", Sum, x + y);
  BASIC("fsub", Sum, x - y);
  BASIC("fmul", Product, x * y);
  BASIC("fdiv", Smooth, x / y);
  BASIC("fneg", Smooth, -x);
  BASIC("fabs", Smooth, std::fabs(x));
  BASIC("fpext", Smooth, x);
  BASIC("copysign", Smooth, std::copysign(x, y));
  BASIC("maximum", Smooth, maximum(x, y));
  BASIC("minimum", Smooth, minimum(x, y));
  BASIC("maxnum", Choice,
        std::isnan(x)   ? y
        : std::isnan(y) ? x
                        : maximum(x, y));
  BASIC("minnum", Choice,
        std::isnan(x)   ? y
        : std::isnan(y) ? x
                        : minimum(x, y));
  BASIC("clampf", Smooth, maximum(minimum(x, z()), y));
#undef BASIC
  return nullptr;
}

/// The sum of an exact product and a number, with the last digit set if it is
/// inexact. Rounding that to a narrower format is as good as rounding once.
double addToOdd(double product, double addend) {
  double sum = product + addend, part = sum - product;
  double error = (product - (sum - part)) + (addend - part);
  auto bits = llvm::bit_cast<uint64_t>(sum);
  if (std::isfinite(sum) && error != 0 && !(bits & 1))
    bits += (error < 0) == (sum < 0) ? 1 : -1;
  return llvm::bit_cast<double>(bits);
}

} // namespace

Kernel *makeFloatKernel(StringRef name, Type first, Type last, Type result) {
  for (Type type : {first, last, result})
    if (isa<FloatType>(type) && !semanticsOf(type))
      return nullptr;
  Formats formats{Format(first), Format(last), Format(result)};
  const llvm::fltSemantics *semantics = formats.first.semantics;
  if (name == "sitofp" || name == "uitofp")
    return new Conversion(*formats.result.semantics, true, name == "sitofp");
  if (!semantics || formats.last.width > 64)
    return nullptr;
  if (name == "fptosi" || name == "fptoui")
    return new Conversion(*semantics, false, name == "fptosi");

  if (Kernel *basic =
          makeBasicKernel(name == "fptrunc" ? "fpext" : name, formats))
    return basic;
  if (name == "fma" || name == "fmuladd")
    return floatKernel(formats, Nature::Fused,
                       [isWide = first.isF64()](auto x, auto y, auto z) {
                         if constexpr (std::is_same_v<decltype(x), double>)
                           return isWide ? std::fma(x, y, z())
                                         : addToOdd(x * y, z());
                         else
                           return (x * y) + z();
                       });
  if (name == "powi")
    return floatKernel(
        formats, Nature::Smooth, [](double x, double y, auto isOdd) {
          return std::copysign(std::pow(std::fabs(x), y), isOdd() != 0 ? x : 1);
        });
  if (unsigned classes = llvm::fcNormal;
      name == "isnormal" ||
      (name.consume_front("fpclass.") && !name.getAsInteger(10, classes))) {
    // A double does not keep the difference between the two kinds of NaN.
    if (!(classes & llvm::fcQNan) != !(classes & llvm::fcSNan))
      return nullptr;
    return floatKernel(formats, Nature::Stepped, [=](double x, double, auto) {
      APInt bits(formats.first.width, formats.first.write(x));
      return (APFloat(*semantics, bits).classify() &
              llvm::FPClassTest(classes & llvm::fcAllFlags)) != 0;
    });
  }
  if (name.consume_front("fcmp.")) {
    std::optional<unsigned> relations = relationsOf(name);
    if (!relations)
      return nullptr;
    return floatKernel(
        formats, Nature::Stepped, [set = *relations](double x, double y, auto) {
          return (set & (x == y ? 1 : x > y ? 2 : x < y ? 4 : 8)) != 0;
        });
  }
  Library function = findInLibrary(name);
  if (!function)
    return nullptr;
  bool jumps = llvm::is_contained({"ceil", "floor", "frem", "nearbyint", "rint",
                                   "round", "roundeven", "trunc"},
                                  name);
  return floatKernel(
      formats, jumps ? Nature::Stepped : Nature::Smooth,
      [function](double x, double y, auto) { return function(x, y); });
}

} // namespace explorer::evaluate
