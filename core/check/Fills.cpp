#include "check/Fills.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>
#include <cstring>

using namespace mlir;

namespace explorer::check {

/// A prime, so that no stride or tile size is a multiple of it.
constexpr uint64_t period = 16381;
/// How many numbers a fill makes up, where it has no fixed ones.
constexpr int madeUp = 64;

std::optional<Element> floatOf(APFloat number, FloatType type) {
  const llvm::fltSemantics &format = type.getFloatSemantics();
  if ((number.isNegative() && !APFloat::semanticsHasSignedRepr(format)) ||
      (number.isNaN() && !APFloat::semanticsHasNaN(format)) ||
      (number.isInfinity() && !APFloat::semanticsHasInf(format)))
    return std::nullopt;
  bool losesInfo = false;
  number.convert(format, APFloat::rmTowardZero, &losesInfo);
  return Element{number.bitcastToAPInt()};
}

/// Most have few digits, so that sums and products are exact in any order.
/// Zeros are kept for the special ones: in a long product, a zero and an
/// overflow would race to give 0 or NaN.
static std::vector<Element> floatPalette(Fill fill, FloatType type,
                                         Random random) {
  std::vector<Element> palette;
  auto add = [&](double number) {
    if (std::optional<Element> element = floatOf(APFloat(number), type))
      palette.push_back(*element);
  };
  auto addSteps = [&](int least, int most, double step) {
    for (int number = least; number <= most; ++number)
      if (number != 0)
        add(number * step);
  };
  auto addMadeUp = [&](int reach, int digits) {
    for (int nth = 0; nth < madeUp; ++nth) {
      double fraction = 0;
      for (int left = digits; left > 0; left -= 26)
        fraction =
            (fraction + static_cast<double>(random.below(1 << 26))) / (1 << 26);
      int exponent = static_cast<int>(random.below((2 * reach) + 1)) - reach;
      add(std::ldexp(nth % 2 ? 1 + fraction : -1 - fraction, exponent));
    }
  };
  const llvm::fltSemantics &format = type.getFloatSemantics();
  bool isNarrow = type.getWidth() < 32;
  int most = isNarrow ? 2 : 9;
  switch (fill) {
  case Fill::Random:
  case Fill::Extreme:
  case Fill::Positive:
    addSteps(fill == Fill::Positive ? 1 : -most, most, isNarrow ? 1 : 0.5);
    break;
  case Fill::Bits:
    add(0);
    add(1);
    break;
  case Fill::Fractions:
  case Fill::Spiked:
  case Fill::Small:
    addSteps(-11, 11, fill == Fill::Small ? 1.0 / 256 : 0.25);
    break;
  case Fill::Negative:
    addSteps(-19, -1, 0.25);
    break;
  case Fill::Any:
    addMadeUp(3, 52);
    break;
  case Fill::Large:
    addMadeUp(std::min(APFloat::semanticsMaxExponent(format) * 2 / 3, 36), 26);
    break;
  case Fill::Special:
    for (double sign : {1, -1}) {
      for (double number : {0.0, 1.0, 0.5, 2.5, double{INFINITY}})
        add(sign * number);
      for (const APFloat &edge :
           {APFloat::getLargest(format), APFloat::getSmallest(format)})
        if (sign > 0 || APFloat::semanticsHasSignedRepr(format))
          palette.push_back({(sign > 0 ? edge : -edge).bitcastToAPInt()});
      add(NAN);
    }
    break;
  }
  if (palette.empty())
    add(1);
  return palette;
}

/// An index is likely to be used as one, so it is small and never negative.
static std::vector<Element> integerPalette(Fill fill, Type scalar,
                                           Random random) {
  std::vector<Element> palette;
  unsigned width = bitsOf(scalar);
  auto addRange = [&](int least, int most) {
    for (int number = scalar.isIndex() ? std::max(least, 0) : least;
         number <= most; ++number)
      palette.push_back({APInt(64, number, true).sextOrTrunc(width)});
  };
  bool isWide = !scalar.isIndex() && width > 1;
  if (fill == Fill::Positive) {
    addRange(1, 9);
  } else if (fill == Fill::Bits) {
    addRange(0, 1);
  } else if (isWide && fill == Fill::Negative) {
    addRange(-9, -1);
  } else if (isWide && (fill == Fill::Extreme || fill == Fill::Special)) {
    palette = {{APInt::getSignedMinValue(width)},
               {APInt::getSignedMaxValue(width)}};
    addRange(-1, 1);
  } else if (isWide && (fill == Fill::Any || fill == Fill::Large)) {
    for (int nth = 0; nth < madeUp; ++nth) {
      APInt bits(width, 0);
      for (unsigned bit = 0; bit < width; ++bit)
        bits.setBitVal(bit, random.below(2));
      // Of every magnitude, where the others are all near the greatest.
      palette.push_back(
          {fill == Fill::Large ? bits.ashr(random.below(width)) : bits});
    }
  } else {
    addRange(-9, 9);
  }
  return palette;
}

std::vector<Element> paletteOf(Fill fill, Type scalar, uint64_t seed) {
  auto type = dyn_cast<FloatType>(scalar);
  return type ? floatPalette(fill, type, Random(~seed))
              : integerPalette(fill, scalar, Random(~seed));
}

static void draw(Datum &value, uint64_t count, uint64_t distinct,
                 ArrayRef<Element> palette, uint64_t seed) {
  Random random(seed);
  if (!isa<TensorType>(value.type)) {
    while (count-- > 0)
      value.elements.push_back(palette[random.below(palette.size())]);
    return;
  }
  unsigned width = bitsOf(scalarOf(value.type));
  evaluate::Array choices(width, palette.size());
  for (auto [nth, element] : llvm::enumerate(palette))
    choices.set(nth, element);
  value.array =
      evaluate::Array(width, count, count > distinct ? period : distinct);
  size_t stride = choices.stride();
  const auto &from = choices.planes();
  auto &to = value.array.planes();
  to.marks.resize(from.marks.empty() ? 0 : to.data.size());
  for (size_t at = 0; at < to.data.size(); at += stride) {
    size_t chosen = random.below(palette.size()) * stride;
    std::memcpy(&to.data[at], &from.data[chosen], stride);
    if (!to.marks.empty())
      std::memcpy(&to.marks[at], &from.marks[chosen], stride);
  }
}

void fill(Datum &value, uint64_t count, ArrayRef<Element> palette,
          uint64_t seed) {
  draw(value, count, mostDistinct, palette, seed);
}

void fill(Datum &value, uint64_t count, Fill fill, uint64_t seed) {
  Type scalar = scalarOf(value.type);
  draw(value, count, fill <= Fill::Extreme ? maxElements : mostDistinct,
       paletteOf(fill, scalar, seed), seed);
  auto type = dyn_cast<FloatType>(scalar);
  if (fill != Fill::Spiked || !type || count == 0)
    return;
  // So few that most rows and columns of a matrix have none.
  Random random(seed + 1);
  uint64_t stored = value.isPacked() ? value.array.period() : count;
  for (double spike :
       {-0.0, -double{INFINITY}, double{INFINITY}, double{NAN}}) {
    std::optional<Element> element = floatOf(APFloat(spike), type);
    size_t nth = random.below(stored);
    if (!element || (stored < 64 && random.below(2)))
      continue;
    if (value.isPacked())
      value.array.set(nth, *element);
    else
      value.elements[nth] = *element;
  }
}

Filling Filling::of(Fill fill, uint64_t seed) {
  return {fillNames[static_cast<size_t>(fill)], std::to_string(seed)};
}

Filling Filling::among(ArrayRef<Element> palette, Type scalar, uint64_t seed) {
  auto texts = llvm::map_range(
      palette, [&](const Element &element) { return textOf(element, scalar); });
  return {"among",
          "[" + llvm::join(texts, ", ") + "], " + std::to_string(seed)};
}

std::string Filling::text(ArrayRef<int64_t> sizes) const {
  return (name + "(" + joinSizes(sizes) + (sizes.empty() ? "" : ", ") + rest +
          ")")
      .str();
}

std::string joinSizes(ArrayRef<int64_t> sizes) {
  auto texts = llvm::map_range(sizes, [](int64_t size) {
    return ShapedType::isDynamic(size) ? "?" : std::to_string(size);
  });
  return llvm::join(texts, "x");
}

} // namespace explorer::check
