// Functions of complex numbers are computed in f64 and rounded.
#include "evaluate/Complex.h"

#include <cmath>

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// C's own type, whose library has the special cases of Annex G.
using Number = _Complex double;
/// Nothing stands for a case that neither Annex G nor the op defines.
using ComplexFunction = std::optional<Number> (*)(Number, Number);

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
  return -i * __builtin_clog((x + (i * y)) / radius);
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

/// Those that say which sign a zero in their result has.
ComplexFunction findSigned(StringRef name) {
  // clang-format off
  return llvm::StringSwitch<ComplexFunction>(name)
      .CALLS("abs", numberOf(__builtin_cabs(a), 0))
      .CALLS("mul", a * b)
      .CALLS("cos", __builtin_ccos(a)).CALLS("sin", __builtin_csin(a))
      .CALLS("tan", __builtin_ctan(a)).CALLS("tanh", __builtin_ctanh(a))
      .CALLS("exp", __builtin_cexp(a)).CALLS("log", __builtin_clog(a))
      .CALLS("sqrt", __builtin_csqrt(a))
      .Default(nullptr);
  // clang-format on
}

ComplexFunction findUnsigned(StringRef name) {
  return llvm::StringSwitch<ComplexFunction>(name)
      .CALLS("div", a / b)
      .CALLS("rsqrt", numberOf(1, 0) / __builtin_csqrt(a))
      .Case("atan2", angleBetween)
      .Case("expm1", expMinusOne)
      .Case("log1p", logOfOnePlus)
      .Case("pow", raise)
      .Case("powi", raiseWhole)
      .Case("sign", signOf)
      .Default(nullptr);
}

#undef CALLS

struct ComplexKernel final : Kernel {
  using Parts = std::array<double, 4>;

  ComplexKernel(Type part, ComplexFunction function)
      : format(part), function(function) {}

  std::optional<Number> evaluate(const Parts &x) const {
    return function(numberOf(x[0], x[1]), numberOf(x[2], x[3]));
  }
  bool isExcluded(double value) const {
    return (promises & NoNaN && std::isnan(value)) ||
           (promises & NoInfinity && std::isinf(value));
  }

  bool run(Machine &machine) override {
    std::array<Cell, 4> cells = {a[0], a[1], b[0], b[1]};
    Parts parts{};
    bool isPoison = false, isOpen = promises & AnyZero;
    for (auto [cell, part] : llvm::zip(cells, parts)) {
      part = format.readPrecisely<double>(cell);
      isPoison |= cell.undefined || isExcluded(part);
    }
    std::optional<Number> result = evaluate(parts);
    // A zero whose sign is open may lie on either side of a branch cut.
    for (size_t at = 0; result && at < parts.size(); ++at)
      if (format.isAnyZero(cells[at])) {
        Parts other = parts;
        other[at] = -other[at];
        isOpen = true;
        isPoison |= isFinite(*result) && evaluate(other) != result;
      }
    Number z = result.value_or(0);
    for (auto [at, value] :
         llvm::enumerate(std::array{realOf(z), imaginaryOf(z)})) {
      out[at] = machine.isPrecise ? format.writePrecisely(value)
                                  : Cell{format.write(value)};
      if (machine.isPrecise && isOpen && value == 0)
        out[at].detail = Format::anySign;
      isPoison |= isExcluded(format.read(out[at].bits));
    }
    if (isPoison || !result)
      out[0] = out[1] = poison;
    return machine.spend(32);
  }

  Format format;
  ComplexFunction function;
};

} // namespace

std::unique_ptr<Kernel> makeComplexKernel(StringRef name, Type part,
                                          unsigned promises) {
  ComplexFunction function = findSigned(name);
  if (!function) {
    function = findUnsigned(name);
    promises |= AnyZero;
  }
  if (!function || !semanticsOf(part))
    return nullptr;
  auto kernel = std::make_unique<ComplexKernel>(part, function);
  kernel->promises = promises;
  return kernel;
}

} // namespace explorer::evaluate
