// The text of an argument. Generated inputs are written in it too, so that any
// of them fits in a link and can be run again.

#include "check/Fills.h"
#include "evaluate/Layout.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;

namespace explorer::check {

/// In a tensor or memref. Few of them are stored: see Fills.h.
constexpr uint64_t mostFilled = uint64_t{1} << 36;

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
  name = name.trim();
  size_t comma = inside.rfind(',');
  StringRef last = inside.substr(comma + 1).trim();
  StringRef sizes = comma == StringRef::npos ? "" : inside.take_front(comma);
  Datum palette{scalarOf(value.type)};
  if (name == "among") {
    StringRef list = sizes.substr(sizes.find('['));
    sizes = sizes.drop_back(list.size()).rtrim(", ");
    Shape length{ShapedType::kDynamic};
    if (Error error = parseList(list, 0, length, palette))
      return error;
    if (palette.size() == 0 || !list.trim().empty())
      return createStringError("Expected among(SIZES, [NUMBERS], SEED)");
  }
  if (Error error = parseSizes(sizes, value.shape))
    return error;
  uint64_t count = evaluate::countOf(withLanes(value.shape, value.type));
  uint64_t most =
      isa<TensorType, MemRefType>(value.type) ? mostFilled : maxElements;
  if (count > most)
    return createStringError("It has more than the limit of " + Twine(most) +
                             " elements");
  value.type = heldAs(value.type, value.shape);

  uint64_t seed = 0;
  const auto *found = llvm::find(fillNames, name);
  if (name == "splat") {
    if (Error error = parseNumber(last, palette.type)
                          .moveInto(palette.elements.emplace_back()))
      return error;
  } else if (found == std::end(fillNames) && name != "among") {
    return createStringError("Expected splat, among, " +
                             llvm::join(ArrayRef(fillNames), ", ") +
                             " or a list");
  } else if (last.getAsInteger(10, seed)) {
    return createStringError("The seed must be a whole number");
  }
  if (found == std::end(fillNames))
    fill(value, count, palette.elements, seed);
  else
    fill(value, count, static_cast<Fill>(found - fillNames), seed);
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
  if (!text.starts_with("[")) {
    if (Error error = parseRecipe(text, value))
      return error;
    return value;
  }
  Shape shape = withLanes(value.shape, type);
  if (Error error = parseList(text, 0, shape, value))
    return error;
  if (!text.empty())
    return createStringError("Expected nothing after the last ']'");
  for (auto [size, found] : llvm::zip(value.shape, shape))
    size = std::max<int64_t>(found, 0);
  value.type = heldAs(type, value.shape);
  if (isa<TensorType>(value.type)) {
    value.array = evaluate::Array(bitsOf(scalarOf(type)), value.size());
    for (auto [nth, element] : llvm::enumerate(value.elements))
      value.array.set(nth, element);
    value.elements = {};
  }
  return value;
}

} // namespace explorer::check
