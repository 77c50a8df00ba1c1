// Functions of complex numbers are computed in f64 and rounded.
//
// The dialect's documents say nothing of infinities, NaNs or the sign of a
// zero, and its lowerings do not follow Annex G. So a precise run, by which
// Check decides whether a difference counts, leaves those cases open.
#include "evaluate/Complex.h"

#include <cmath>

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// C's own type, whose library has the special cases of Annex G.
using Number = _Complex double;
/// Nothing stands for a case that neither Annex G nor the op defines.
using ComplexFunction = std::optional<Number> (*)(Number, Number);

constexpr double noise = 0x1p-45;

Number numberOf(double real, double imaginary) {
  return __builtin_complex(real, imaginary);
}
double realOf(Number z) { return __builtin_creal(z); }
double imaginaryOf(Number z) { return __builtin_cimag(z); }
bool isFinite(Number z) {
  return std::isfinite(realOf(z)) && std::isfinite(imaginaryOf(z));
}

std::optional<Number> raise(Number base, Number exponent) {
  if (!isFinite(base) || !isFinite(exponent))
    return std::nullopt;
  if (exponent == 0)
    return numberOf(1, 0);
  if (base != 0)
    return __builtin_cexp(exponent * __builtin_clog(base));
  if (realOf(exponent) > 0 && imaginaryOf(exponent) == 0)
    return numberOf(0, 0);
  return std::nullopt;
}

/// By squaring, which is exact where the products are.
std::optional<Number> raiseWhole(Number base, Number exponent) {
  double count = std::fabs(realOf(exponent));
  if (!isFinite(base) || base == 0 || count > 64)
    return raise(base, exponent);
  Number result = numberOf(1, 0);
  for (auto bits = static_cast<unsigned>(count); bits; bits /= 2, base *= base)
    result = bits % 2 ? result * base : result;
  return realOf(exponent) < 0 ? numberOf(1, 0) / result : result;
}

std::optional<Number> expMinusOne(Number z, Number) {
  double x = realOf(z), y = imaginaryOf(z), half = std::sin(y / 2);
  if (!isFinite(z) || std::fabs(x) > 1)
    return __builtin_cexp(z) - 1.0;
  return numberOf((std::expm1(x) * std::cos(y)) - (2 * half * half),
                  std::exp(x) * std::sin(y));
}

std::optional<Number> logOfOnePlus(Number z, Number) {
  double x = realOf(z), y = imaginaryOf(z);
  if (!(std::hypot(x, y) < 0.5))
    return __builtin_clog(numberOf(1 + x, y));
  return numberOf(std::log1p((x * (2 + x)) + (y * y)) / 2,
                  std::atan2(y, 1 + x));
}

std::optional<Number> angleBetween(Number y, Number x) {
  Number i = numberOf(0, 1), radius = __builtin_csqrt((x * x) + (y * y));
  if (!isFinite(radius) || radius == 0)
    return std::nullopt;
  Number angle = -i * __builtin_clog((x + (i * y)) / radius);
  // Rounding decides the side of the cut.
  if (llvm::numbers::pi - std::fabs(realOf(angle)) < 1e-6)
    return std::nullopt;
  return angle;
}

std::optional<Number> signOf(Number z, Number) {
  double size = __builtin_cabs(z);
  return size == 0 ? z : numberOf(realOf(z) / size, imaginaryOf(z) / size);
}

#define CALLS(name, ...)                                                       \
  Case(name,                                                                   \
       [](Number a, [[maybe_unused]] Number b) -> std::optional<Number> {      \
         return __VA_ARGS__;                                                   \
       })

ComplexFunction findComplexFunction(StringRef name) {
  // clang-format off
  return llvm::StringSwitch<ComplexFunction>(name)
      .CALLS("abs", numberOf(__builtin_cabs(a), 0))
      .CALLS("mul", a * b).CALLS("div", a / b)
      .CALLS("cos", __builtin_ccos(a)).CALLS("sin", __builtin_csin(a))
      .CALLS("tan", __builtin_ctan(a)).CALLS("tanh", __builtin_ctanh(a))
      .CALLS("exp", __builtin_cexp(a)).CALLS("log", __builtin_clog(a))
      .CALLS("sqrt", __builtin_csqrt(a))
      .CALLS("rsqrt", numberOf(1, 0) / __builtin_csqrt(a))
      .Case("atan2", angleBetween).Case("sign", signOf)
      .Case("expm1", expMinusOne).Case("log1p", logOfOnePlus)
      .Case("pow", raise).Case("powi", raiseWhole)
      .Default(nullptr);
  // clang-format on
}

#undef CALLS

struct ComplexKernel final : Kernel {
  using Parts = std::array<double, 4>;

  ComplexKernel(Type part, ComplexFunction function)
      : format(part), function(function) {}

  std::optional<Number> evaluate(const Parts &x) const {
    return function(numberOf(x[0], x[1]), numberOf(x[2], x[3]));
  }
  bool isNormal(double value) const {
    int exponent = std::ilogb(value);
    return exponent >= APFloat::semanticsMinExponent(*format.semantics) &&
           exponent < APFloat::semanticsMaxExponent(*format.semantics);
  }
  bool isExcluded(double value) const {
    return (promises & NoNaN && std::isnan(value)) ||
           (promises & NoInfinity && std::isinf(value));
  }

  /// Whether an operand or the result is not finite, or the result depends on
  /// the side of a branch cut that a negative zero lies on.
  bool isSpecial(const std::array<Cell, 4> &cells, Parts parts,
                 Number result) const {
    if (!isFinite(result) || !isFinite(numberOf(parts[0], parts[1])) ||
        !isFinite(numberOf(parts[2], parts[3])))
      return true;
    return llvm::any_of(llvm::seq(parts.size()), [&](size_t at) {
      // The documented formula of atan2 squares its operands.
      if (function == angleBetween && parts[at] != 0 &&
          !isNormal(parts[at] * parts[at]))
        return true;
      Parts other = parts;
      other[at] = -other[at];
      return other[at] == 0 &&
             (std::signbit(parts[at]) || format.isAnyZero(cells[at])) &&
             evaluate(other) != result;
    });
  }

  bool run(Machine &machine) override {
    std::array<Cell, 4> cells = {a[0], a[1], b[0], b[1]};
    Parts parts{};
    bool isPoison = false;
    for (auto [cell, part] : llvm::zip(cells, parts)) {
      part = format.readPrecisely<double>(cell);
      isPoison |= cell.undefined || isExcluded(part);
    }
    std::optional<Number> result = evaluate(parts);
    Number z = result.value_or(0);
    for (auto [at, value] :
         llvm::enumerate(std::array{realOf(z), imaginaryOf(z)})) {
      out[at] = machine.isPrecise ? format.writePrecisely(value)
                                  : Cell{format.write(value)};
      double rounded = format.read(out[at].bits);
      if (machine.isPrecise && rounded == 0)
        out[at].detail = Format::anySign;
      // A part so far below the other may be mere noise of the computation.
      if (machine.isPrecise && std::fabs(value) < __builtin_cabs(z) * noise &&
          value != 0)
        out[at] = poison;
      isPoison |=
          isExcluded(rounded) || (machine.isPrecise && std::isinf(rounded));
    }
    if (isPoison || !result ||
        ((machine.isPrecise || promises & NoNaN) && isSpecial(cells, parts, z)))
      out[0] = out[1] = poison;
    return machine.spend(32);
  }

  Format format;
  ComplexFunction function;
};

} // namespace

std::unique_ptr<Kernel> makeComplexKernel(StringRef name, Type part,
                                          unsigned promises) {
  ComplexFunction function = findComplexFunction(name);
  if (!function || !semanticsOf(part))
    return nullptr;
  auto kernel = std::make_unique<ComplexKernel>(part, function);
  kernel->promises = promises;
  return kernel;
}

} // namespace explorer::evaluate
