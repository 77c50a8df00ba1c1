// The text of an argument. Generated inputs are written in it too, so that any
// of them fits in a link and can be run again.

#include "check/Values.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;

namespace explorer::check {

constexpr StringLiteral fillNames[] = {"random", "positive", "bits", "extreme"};

static std::string joinSizes(ArrayRef<int64_t> sizes) {
  return llvm::join(llvm::map_range(sizes,
                                    [](int64_t size) {
                                      return ShapedType::isDynamic(size)
                                                 ? "?"
                                                 : std::to_string(size);
                                    }),
                    "x");
}

std::string recipe(Fill fill, ArrayRef<int64_t> sizes, uint64_t seed) {
  return (fillNames[static_cast<size_t>(fill)] + "(" + joinSizes(sizes) +
          (sizes.empty() ? "" : ", ") + Twine(seed) + ")")
      .str();
}

/// Floats are small halves, so that most sums and products are exact in any
/// order. An index is likely to be used as one, so it is never negative.
static std::vector<Element> paletteOf(Fill fill, Type scalar) {
  std::vector<Element> palette;
  auto type = dyn_cast<FloatType>(scalar);
  unsigned width = bitsOf(scalar);
  auto add = [&](int number) {
    if (!type)
      return palette.push_back({APInt(64, number, true).sextOrTrunc(width)});
    APFloat half(type.getWidth() < 32 || fill == Fill::Bits ? number
                                                            : number / 2.0);
    bool losesInfo = false;
    half.convert(type.getFloatSemantics(), APFloat::rmTowardZero, &losesInfo);
    palette.push_back({half.bitcastToAPInt()});
  };
  int most = fill == Fill::Bits ? 1 : type && width < 32 ? 2 : 9;
  bool negatives =
      (fill == Fill::Random || fill == Fill::Extreme) && !scalar.isIndex() &&
      (!type || APFloat::semanticsHasSignedRepr(type.getFloatSemantics()));
  if (fill == Fill::Extreme && isa<IntegerType>(scalar) && width > 1) {
    palette = {{APInt::getSignedMinValue(width)},
               {APInt::getSignedMaxValue(width)}};
    most = 1;
  }
  for (int number = negatives ? -most : 0; number <= most; ++number)
    // In a long product, a zero and an overflow would race to give 0 or NaN.
    if (number != 0 || fill == Fill::Bits || (fill != Fill::Positive && !type))
      add(number);
  return palette;
}

static Expected<Element> parseNumber(StringRef text, Type scalar) {
  if (text == "undefined")
    return Element{APInt::getZero(bitsOf(scalar)), false};
  auto refuse = [&] {
    return createStringError("'" + text.take_front(40) +
                             "' is not a value of type " + textOf(scalar));
  };
  if (auto type = dyn_cast<FloatType>(scalar)) {
    // Not every format has signs, infinities or NaN to parse into.
    APFloat number(APFloat::IEEEquad());
    if (llvm::errorToBool(
            number.convertFromString(text, APFloat::rmNearestTiesToEven)
                .takeError()))
      return refuse();
    const llvm::fltSemantics &format = type.getFloatSemantics();
    if ((number.isNegative() && !APFloat::semanticsHasSignedRepr(format)) ||
        (!number.isFinite() && !APFloat::semanticsHasNaN(format)))
      return refuse();
    bool losesInfo = false;
    number.convert(format, APFloat::rmNearestTiesToEven, &losesInfo);
    return Element{number.bitcastToAPInt()};
  }
  unsigned width = bitsOf(scalar);
  if (width == 1 && (text == "true" || text == "false"))
    return Element{APInt(1, text == "true")};
  StringRef digits = text;
  bool negative = digits.consume_front("-");
  unsigned radix = digits.consume_front("0x") ? 16 : 10;
  APInt number;
  if (digits.size() > width + 20 || digits.getAsInteger(radix, number) ||
      number.getActiveBits() > width)
    return refuse();
  number = number.zextOrTrunc(width);
  if (negative && !number.isZero() && !(-number).isNegative())
    return refuse();
  return Element{negative ? -number : number};
}

/// Reads the list or the number at the front, noting the sizes on first sight.
static Error parseList(StringRef &text, size_t depth, Shape &shape,
                       Datum &value) {
  text = text.ltrim();
  if (depth == shape.size()) {
    if (text.starts_with("["))
      return createStringError("The lists are nested too deeply");
    StringRef word = text.take_front(text.find_first_of(",]"));
    text = text.drop_front(word.size());
    return parseNumber(word.rtrim(), scalarOf(value.type))
        .moveInto(value.elements.emplace_back());
  }
  if (!text.consume_front("["))
    return createStringError("Expected lists nested " + Twine(shape.size()) +
                             " deep");
  int64_t count = 0;
  for (; !(text = text.ltrim()).consume_front("]"); ++count) {
    if (count > 0 && !text.consume_front(","))
      return createStringError("Expected ',' or ']'");
    if (Error error = parseList(text, depth + 1, shape, value))
      return error;
  }
  if (ShapedType::isStatic(shape[depth]) && shape[depth] != count)
    return createStringError("Expected a list of " + Twine(shape[depth]) +
                             ", not of " + Twine(count));
  shape[depth] = count;
  return Error::success();
}

/// Fills in the dynamic ones of `sizes` from a text such as "7x5".
static Error parseSizes(StringRef text, MutableArrayRef<int64_t> sizes) {
  SmallVector<StringRef> parts;
  text.split(parts, 'x', -1, /*KeepEmpty=*/false);
  Shape wanted(sizes.begin(), sizes.end());
  bool fits = parts.empty() || parts.size() == sizes.size();
  for (auto [part, size] : llvm::zip(parts, sizes)) {
    uint32_t given = 0;
    fits &= !part.trim().getAsInteger(10, given) &&
            (ShapedType::isDynamic(size) || size == given);
    size = given;
  }
  if (fits && ShapedType::isStaticShape(sizes))
    return Error::success();
  if (wanted.empty())
    return createStringError("It takes no sizes");
  return createStringError("It needs sizes that fit " + joinSizes(wanted) +
                           ", as in random(SIZES, SEED) or splat(SIZES, 1)");
}

static Error parseRecipe(StringRef text, Datum &value) {
  auto [name, inside] = text.split('(');
  if (inside.empty())
    std::tie(name, inside) = std::pair("splat", text);
  else if (!inside.consume_back(")"))
    return createStringError("Expected ')'");
  size_t comma = inside.rfind(',');
  StringRef last = inside.substr(comma + 1).trim();
  if (Error error =
          parseSizes(comma == StringRef::npos ? "" : inside.take_front(comma),
                     value.shape))
    return error;
  uint64_t count = 1;
  for (int64_t size : withLanes(value.shape, value.type))
    count = llvm::SaturatingMultiply<uint64_t>(count, size);
  if (count > maxElements)
    return createStringError("It has more than the limit of " +
                             Twine(maxElements) + " elements");

  Type scalar = scalarOf(value.type);
  std::vector<Element> palette(1);
  uint64_t seed = 0;
  const auto *fill = llvm::find(fillNames, name.trim());
  if (name.trim() == "splat") {
    if (Error error = parseNumber(last, scalar).moveInto(palette[0]))
      return error;
  } else if (fill == std::end(fillNames)) {
    return createStringError("Expected splat, " +
                             llvm::join(ArrayRef(fillNames), ", ") +
                             " or a list");
  } else if (last.getAsInteger(10, seed)) {
    return createStringError("The seed must be a whole number");
  } else {
    palette = paletteOf(static_cast<Fill>(fill - fillNames), scalar);
  }
  Random random(seed);
  value.elements.reserve(count);
  while (count-- > 0)
    value.elements.push_back(palette[random.below(palette.size())]);
  return Error::success();
}

Expected<Datum> parseValue(StringRef text, Type type) {
  if (!holdsNumbers(type) || isa<UnrankedTensorType, UnrankedMemRefType>(type))
    return createStringError("No value of type " + textOf(type) +
                             " can be made");
  text = text.trim();
  // As copied from an arith.constant.
  if (text.consume_front("dense<"))
    text = text.split('>').first;
  text = text.split(':').first.trim();
  Datum value{type, {}, Shape(sizesOf(type))};
  if (text.starts_with("[")) {
    Shape shape = withLanes(value.shape, type);
    if (Error error = parseList(text, 0, shape, value))
      return error;
    if (!text.empty())
      return createStringError("Expected nothing after the last ']'");
    for (auto [size, found] : llvm::zip(value.shape, shape))
      size = std::max<int64_t>(found, 0);
  } else if (Error error = parseRecipe(text, value)) {
    return error;
  }
  value.type = heldAs(type, value.shape);
  if (isa<TensorType>(value.type)) {
    value.array =
        evaluate::Array(bitsOf(scalarOf(type)), value.elements.size());
    for (auto [nth, element] : llvm::enumerate(value.elements))
      value.array.set(nth, element);
    value.elements = {};
  }
  return value;
}

} // namespace explorer::check
