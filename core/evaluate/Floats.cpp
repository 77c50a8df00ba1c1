// Floats are computed as doubles and then rounded. A double has more than twice
// the digits of any smaller format, so for +, -, *, / and sqrt that gives the
// correctly rounded result.
#include "evaluate/Kernel.h"

#include "llvm/ADT/APSInt.h"

#include <cmath>

using namespace mlir;

namespace explorer::evaluate {
namespace {

constexpr auto toNearest = APFloat::rmNearestTiesToEven;

uint64_t roundTo(APFloat value, const llvm::fltSemantics &semantics) {
  bool isInexact = false;
  value.convert(semantics, toNearest, &isInexact);
  return value.bitcastToAPInt().getZExtValue();
}

/// How the cells of one type are read as doubles, and written from them.
struct Format {
  explicit Format(Type type)
      : semantics(semanticsOf(type)), width(widthOf(type)) {}

  double read(uint64_t bits) const {
    if (semantics && width == 32)
      return llvm::bit_cast<float>(static_cast<uint32_t>(bits));
    if (semantics && width == 64)
      return llvm::bit_cast<double>(bits);
    return readOther(bits);
  }
  LLVM_ATTRIBUTE_NOINLINE double readOther(uint64_t bits) const {
    return semantics ? toDouble(bits, *semantics)
                     : static_cast<double>(llvm::SignExtend64(bits, width));
  }
  uint64_t write(double value) const {
    if (width == 32)
      return llvm::bit_cast<uint32_t>(static_cast<float>(value));
    return width == 64 ? llvm::bit_cast<uint64_t>(value) : writeOther(value);
  }
  LLVM_ATTRIBUTE_NOINLINE uint64_t writeOther(double value) const {
    return semantics ? roundTo(APFloat(value), *semantics) : value != 0;
  }

  /// Null for an exponent or a truth value.
  const llvm::fltSemantics *semantics;
  unsigned width;
};

struct Formats {
  Format first, last, result;
};

template <typename Operation>
struct FloatKernel final : Kernel {
  FloatKernel(Formats formats, Operation operation)
      : formats(formats), operation(operation) {}

  bool breaksPromise(double value) const {
    return (promises & NoNaN && std::isnan(value)) ||
           (promises & NoInfinity && std::isinf(value));
  }

  template <typename Real, typename Bits>
  void runNatively() {
    auto read = [](Cell cell) {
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

  bool run(Machine &machine) override {
    const auto &[first, last, result] = formats;
    if (!promises && first.width == last.width && first.width == result.width &&
        last.semantics) {
      if (first.width == 32)
        return runNatively<float, uint32_t>(), true;
      if (first.width == 64)
        return runNatively<double, uint64_t>(), true;
    }
    if (first.width < 32 && !machine.spend(32 * lanes))
      return false;
    for (size_t i = 0; i < lanes; ++i) {
      double x = first.read(a[i].bits), y = last.read(b[i].bits);
      auto z = [&, &first = first] { return first.read(c[i].bits); };
      Cell cell{result.write(operation(x, y, z)),
                a[i].undefined | b[i].undefined | c[i].undefined};
      if (promises)
        cell.undefined |= breaksPromise(x) || breaksPromise(y) ||
                          breaksPromise(result.read(cell.bits));
      out[i] = cell;
    }
    return true;
  }

  Formats formats;
  Operation operation;
};

template <typename Operation>
Kernel *floatKernel(Formats formats, Operation operation) {
  return new FloatKernel<Operation>(formats, operation);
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
double maximum(double x, double y) {
  if (std::isunordered(x, y))
    return x + y;
  return x > y || (x == y && std::signbit(y)) ? x : y;
}

double minimum(double x, double y) { return -maximum(-x, -y); }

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
      .UNARY(erfc).UNARY(exp).UNARY(exp2).UNARY(expm1).UNARY(fabs).UNARY(floor)
      .UNARY(log).UNARY(log10).UNARY(log1p).UNARY(log2).UNARY(nearbyint)
      .UNARY(rint).UNARY(round).UNARY(sin).UNARY(sinh).UNARY(sqrt).UNARY(tan)
      .UNARY(tanh).UNARY(trunc).UNARY(isnan).UNARY(isinf).UNARY(isfinite)
      .CALLS("roundeven", std::nearbyint(x))
      .CALLS("rsqrt", 1 / std::sqrt(x))
      .CALLS("exp10", std::pow(10, x))
      .CALLS("atan2", std::atan2(x, y))
      .CALLS("copysign", std::copysign(x, y))
      .CALLS("pow", std::pow(x, y))
      .CALLS("powi", std::pow(x, y))
      .CALLS("frem", std::fmod(x, y))
      .CALLS("fneg", -x)
      .CALLS("fpext", x)
      .CALLS("fptrunc", x)
      .CALLS("maximum", maximum(x, y))
      .CALLS("minimum", minimum(x, y))
      .CALLS("maxnum", std::isnan(x) ? y : std::isnan(y) ? x : maximum(x, y))
      .CALLS("minnum", std::isnan(x) ? y : std::isnan(y) ? x : minimum(x, y))
      .Default(nullptr);
  // clang-format on
}

#undef UNARY
#undef CALLS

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

  if (name == "fadd")
    return floatKernel(formats, [](double x, double y, auto) { return x + y; });
  if (name == "fsub")
    return floatKernel(formats, [](double x, double y, auto) { return x - y; });
  if (name == "fmul")
    return floatKernel(formats, [](double x, double y, auto) { return x * y; });
  if (name == "fdiv")
    return floatKernel(formats, [](double x, double y, auto) { return x / y; });
  if (name == "fma" || name == "fmuladd")
    return floatKernel(
        formats,
        [single = first.isF32()](double x, double y, auto z) -> double {
          if (single)
            return std::fma(static_cast<float>(x), static_cast<float>(y),
                            static_cast<float>(z()));
          return std::fma(x, y, z());
        });
  if (name == "clampf")
    return floatKernel(formats, [](double x, double low, auto high) {
      return maximum(minimum(x, high()), low);
    });
  if (unsigned classes = llvm::fcNormal;
      name == "isnormal" ||
      (name.consume_front("fpclass.") && !name.getAsInteger(10, classes))) {
    // A double does not keep the difference between the two kinds of NaN.
    if (!(classes & llvm::fcQNan) != !(classes & llvm::fcSNan))
      return nullptr;
    return floatKernel(formats, [=](double x, double, auto) {
      APInt bits(formats.first.width, formats.first.write(x));
      return (APFloat(*semantics, bits).classify() &
              llvm::FPClassTest(classes & llvm::fcAllFlags)) != 0;
    });
  }
  if (name.consume_front("fcmp.")) {
    std::optional<unsigned> relations = relationsOf(name);
    if (!relations)
      return nullptr;
    return floatKernel(formats, [set = *relations](double x, double y, auto) {
      return (set & (x == y ? 1 : x > y ? 2 : x < y ? 4 : 8)) != 0;
    });
  }
  Library function = findInLibrary(name);
  if (!function)
    return nullptr;
  return floatKernel(
      formats, [function](double x, double y, auto) { return function(x, y); });
}

} // namespace explorer::evaluate
