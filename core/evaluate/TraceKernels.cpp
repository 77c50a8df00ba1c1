// The part of a trace that computes. An integer stays linear if it can, and
// data is computed by a packed operation if there is one.
#include "evaluate/Kernel.h"
#include "evaluate/Trace.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

bool compareLinear(Forms &forms, StringRef predicate, Linear a, Linear b) {
  if (predicate == "eq" || predicate == "ne")
    return (forms.less(a, b) || forms.less(b, a)) == (predicate == "ne");
  predicate = predicate.drop_front();
  if (predicate == "gt" || predicate == "le")
    std::swap(a, b);
  return forms.less(a, b) == predicate.ends_with("t");
}

/// `a` is not negative, and `b` is positive.
std::optional<Linear> divideLinear(Forms &forms, StringRef name, Linear a,
                                   int64_t b, bool isExact) {
  if (name == "sdiv.ceil" || name == "udiv.ceil")
    return forms.divide(forms.add(a, b - 1), b);
  Linear quotient = forms.divide(a, b), remainder = forms.add(a, quotient, -b);
  if (isExact)
    forms.require(remainder, 0, 0);
  return name.ends_with("rem") ? remainder : quotient;
}

/// The result as a number, which must then fit its type.
std::optional<Linear> computeLinear(Forms &forms, const Kernel &kernel,
                                    Linear a, Linear b) {
  StringRef name = kernel.name;
  auto areNatural = [&] { return !forms.less(a, 0) && !forms.less(b, 0); };
  bool isUnsigned = name.starts_with("u") || name.starts_with("icmp.u") ||
                    (name == "zext" && kernel.to > kernel.from) ||
                    kernel.promises & (NoUnsignedWrap | NonNegative);
  if (isUnsigned && !areNatural())
    return std::nullopt;
  bool isShift = b.isConstant() && b.offset >= 0 &&
                 b.offset < std::min<int64_t>(kernel.from - 1, 32);
  bool isExact = kernel.promises & Exact;
  if (name.consume_front("icmp."))
    return -static_cast<int64_t>(compareLinear(forms, name, a, b));
  if (name == "add")
    return forms.add(a, b);
  if (name == "sub" && !(isUnsigned && forms.less(a, b)))
    return forms.add(a, b, -1);
  if (name == "mul")
    return forms.multiply(a, b);
  if (name == "shl" && isShift)
    return forms.scale(a, int64_t{1} << b.offset);
  if (name == "sext" || name == "zext" || name == "trunc")
    return a;
  if (llvm::is_contained({"smin", "umin", "smax", "umax"}, name))
    return forms.less(a, b) == name.ends_with("min") ? a : b;
  if (!b.isConstant() || b.offset <= 0 || !areNatural())
    return std::nullopt;
  if ((name == "lshr" || name == "ashr") && isShift)
    return divideLinear(forms, "udiv", a, int64_t{1} << b.offset, isExact);
  if (name == "and" && llvm::isMask_64(b.offset) && b.offset < INT64_MAX)
    return divideLinear(forms, "urem", a, b.offset + 1, false);
  if (name.contains("div") || name.ends_with("rem"))
    return divideLinear(forms, name, a, b.offset, isExact);
  return std::nullopt;
}

std::optional<Packed>
findPacked(StringRef name,
           std::initializer_list<std::pair<StringRef, Packed>> operations) {
  for (auto [known, operation] : operations)
    if (name == known)
      return operation;
  return std::nullopt;
}

/// Which of equal, greater, less and unordered satisfy a comparison.
unsigned findRelations(Machine &machine, Kernel &kernel) {
  Format format(kernel.operand);
  std::array<Cell, 4> left, right, holds;
  left[1] = right[2] = {format.write(1)};
  left[3] = {format.write(std::numeric_limits<double>::quiet_NaN())};
  kernel.attempt(machine, holds.data(), left.data(), right.data(), right.data(),
                 holds.size());
  unsigned relations = 0;
  for (auto [nth, cell] : llvm::enumerate(holds))
    relations |= cell.bits << nth;
  return relations;
}

/// A float holds all its values.
bool fitsSingle(Type type) {
  return type.isF32() || type.isF16() || type.isBF16();
}

} // namespace

void Trace::apply(Kernel &kernel, Cell *out, const Cell *a, const Cell *b,
                  size_t count, const Cell *c) {
  if (!kernel.operand || std::max(kernel.from, kernel.to) > 64)
    return fail();
  unsigned secondWidth = a == b ? kernel.from : widthOf(kernel.last);
  for (size_t at = 0; at < count && !hasFailed(); ++at)
    write(out + at,
          compute(kernel, {resolve(read(a + at)), resolve(read(b + at)),
                           resolve(read((c ? c : b) + at)), secondWidth}));
}

Symbol Trace::compute(Kernel &kernel, const Operands &in) {
  bool isFloat = isa<FloatType>(kernel.operand);
  auto marked = [](const Symbol &symbol) {
    return Cell{0, symbol.kind == Symbol::Undefined ? symbol.number : 0};
  };
  // Such are the lanes that a mask has turned off.
  if (Cell a = marked(in.a), b = marked(in.b), c = marked(in.c), result;
      a.undefined | b.undefined | c.undefined) {
    if (!isFloat || !kernel.attempt(machine, &result, &a, &b, &c, 1) ||
        !result.undefined || result.detail)
      fail();
    return {Symbol::Undefined, result.undefined};
  }
  if (!isFloat && !isa<FloatType>(kernel.result) && isInteger(in.a) &&
      isInteger(in.b) && isInteger(in.c))
    if (std::optional<Symbol> result = computeInteger(kernel, in))
      return *result;

  // Without a third operand, `c` is one of the other two.
  uint32_t a = nodeOf(in.a, kernel.from, isFloat);
  bool isUniform =
      in.secondWidth == kernel.from && isa<FloatType>(kernel.last) == isFloat;
  uint32_t b = nodeOf(in.b, in.secondWidth, isUniform && isFloat),
           c = isUniform ? nodeOf(in.c, kernel.from, isFloat) : a;
  bool isDouble = isPrecise(kernel.to, isa<FloatType>(kernel.result));
  flow.opensZeros |= isDouble && kernel.promises & AnyZero;
  uint32_t packed = isDouble && isFloat ? packPrecise(kernel, a, b, c)
                    : isDouble || (isFloat && machine.isPrecise) ? 0
                    : isFloat ? packFloat(kernel, a, b, c)
                              : packInteger(kernel, a, b);
  if (packed)
    return {Symbol::Data, packed};
  Node node{Node::General,
            Packed::Copy,
            static_cast<uint8_t>(kernel.to > 32 || isDouble ? 8 : 4),
            {a, b, c}};
  node.kernel = &kernel;
  return {Symbol::Data, add(node)};
}

std::optional<Symbol> Trace::computeInteger(Kernel &kernel,
                                            const Operands &in) {
  Linear a = integerOf(in.a, kernel.from), b = integerOf(in.b, kernel.from),
         c = integerOf(in.c, kernel.from);
  if (a.isConstant() && b.isConstant() && c.isConstant()) {
    uint64_t mask = llvm::maxUIntN(kernel.from);
    Cell x{a.offset & mask}, y{b.offset & mask}, z{c.offset & mask}, result;
    if (!kernel.attempt(machine, &result, &x, &y, &z, 1) || result.undefined)
      fail();
    return symbolOf(llvm::SignExtend64(result.bits, kernel.to), kernel.to);
  }
  // Arithmetic on large numbers is meant to wrap around, as in a hash.
  auto isSmall = [&](Linear value) {
    return llvm::isInt<32>(forms.valueOf(value));
  };
  if (kernel.name == "mul" && (!isSmall(a) || !isSmall(b)))
    return std::nullopt;
  std::optional<Linear> result = computeLinear(forms, kernel, a, b);
  if (!result || !llvm::isIntN(kernel.to, forms.valueOf(*result)))
    return std::nullopt;
  if (kernel.promises & NoUnsignedWrap)
    forms.require(*result, 0, INT64_MAX);
  return symbolOf(*result, kernel.to);
}

uint32_t Trace::simd(Packed operation, uint32_t a, uint32_t b, uint32_t c) {
  auto [entry, isNew] =
      computed.try_emplace({static_cast<unsigned>(operation), a, b, c});
  if (isNew)
    entry->second =
        add({Node::Simd, operation, packedKernel(operation).size, {a, b, c}});
  return entry->second;
}

uint32_t Trace::toSingle(uint32_t node, Type type) {
  if (type.isBF16())
    return simd(Packed::Multiply, constant(1 << 16), 0, node);
  return type.isF16() ? simd(Packed::FromHalf, 0, 0, node) : node;
}

uint32_t Trace::fromSingle(uint32_t node, Type type) {
  return type.isF32() ? node
                      : simd(type.isF16() ? Packed::ToHalf : Packed::ToBFloat,
                             0, 0, node);
}

/// Floats of 16 bits are computed as floats of 32, which have more than twice
/// their digits. So rounding twice does no harm.
uint32_t Trace::packFloat(Kernel &kernel, uint32_t a, uint32_t b, uint32_t c) {
  StringRef name = kernel.name;
  Type type = kernel.operand, result = kernel.result;
  bool isPromised = kernel.promises & (NoNaN | NoInfinity);
  bool isFused = type.isF32() && (name == "fma" || name == "fmuladd");
  // In these, an operand that is not finite gives a result that is not.
  if (isPromised &&
      (!(type.isF32() || type.isF64()) ||
       !(isFused || llvm::is_contained({"fadd", "fsub", "fmul"}, name))))
    return 0;
  auto promised = [&](uint32_t node) {
    flow.nodes[node].mustBeFinite |= isPromised;
    return node;
  };
  if (isFused)
    return promised(simd(Packed::FloatFused, a, b, c));
  if (type.isF64()) {
    if (name == "fptrunc" && result.isF32())
      return simd(Packed::DoubleToFloat, 0, 0, a);
    auto operation = findPacked(name, {{"fadd", Packed::DoubleAdd},
                                       {"fsub", Packed::DoubleSubtract},
                                       {"fmul", Packed::DoubleMultiply},
                                       {"fdiv", Packed::DoubleDivide}});
    return operation ? promised(simd(*operation, a, 0, b)) : 0;
  }
  if (!fitsSingle(type))
    return 0;
  if (name == "fpext" && result.isF64())
    return simd(Packed::FloatToDouble, 0, 0, toSingle(a, type));
  if ((name == "fpext" || name == "fptrunc") && fitsSingle(result))
    return fromSingle(toSingle(a, type), result);
  uint64_t sign = uint64_t{1} << (kernel.from - 1);
  if (name == "fneg")
    return simd(Packed::Xor, constant(sign), 0, a);
  if (name == "fabs")
    return simd(Packed::And, constant(sign - 1), 0, a);
  if (name.starts_with("fcmp."))
    return simd(Packed::Compare, toSingle(a, type),
                constant(findRelations(machine, kernel)), toSingle(b, type));
  auto operation = findPacked(name, {{"fadd", Packed::FloatAdd},
                                     {"fsub", Packed::FloatSubtract},
                                     {"fmul", Packed::FloatMultiply},
                                     {"fdiv", Packed::FloatDivide},
                                     {"maximum", Packed::Maximum},
                                     {"minimum", Packed::Minimum},
                                     {"maxnum", Packed::MaximumNumber},
                                     {"minnum", Packed::MinimumNumber}});
  if (!operation)
    return 0;
  return fromSingle(
      promised(simd(*operation, toSingle(a, type), 0, toSingle(b, type))),
      type);
}

uint32_t Trace::packPrecise(const Kernel &kernel, uint32_t a, uint32_t b,
                            uint32_t c) {
  if (kernel.promises & ~AnyZero)
    return 0;
  if (kernel.name == "fma" || kernel.name == "fmuladd")
    return simd(Packed::DoubleMultiplyAdd, a, b, c);
  auto operation = findPacked(kernel.name, {{"fadd", Packed::DoubleAdd},
                                            {"fsub", Packed::DoubleSubtract},
                                            {"fmul", Packed::DoubleMultiply}});
  return operation ? simd(*operation, a, 0, b) : 0;
}

uint32_t Trace::extendSign(uint32_t node, unsigned width) {
  if (width == 32)
    return node;
  uint32_t sign = constant(uint64_t{1} << (width - 1));
  return simd(Packed::Subtract, simd(Packed::Xor, sign, 0, node), 0, sign);
}

uint32_t Trace::truncate(uint32_t node, unsigned width) {
  return width == 32
             ? node
             : simd(Packed::And, constant(llvm::maxUIntN(width)), 0, node);
}

uint32_t Trace::packInteger(const Kernel &kernel, uint32_t a, uint32_t b) {
  StringRef name = kernel.name;
  unsigned from = kernel.from, to = kernel.to;
  if (kernel.promises & ~AnyZero || to > 32)
    return 0;
  if (name == "sext" || name == "zext" || name == "trunc") {
    uint32_t word = from > 32        ? simd(Packed::From64, 0, 0, a)
                    : name == "sext" ? extendSign(a, from)
                                     : a;
    return name == "sext" || to < from ? truncate(word, to) : word;
  }
  if (from > 32)
    return 0;
  if (name == "sitofp" && kernel.result.isF32())
    return simd(Packed::SignedToFloat, 0, 0, extendSign(a, from));
  if (name == "smax" || name == "smin")
    return truncate(
        simd(name == "smax" ? Packed::SignedMaximum : Packed::SignedMinimum,
             extendSign(a, from), 0, extendSign(b, from)),
        to);
  auto operation = findPacked(name, {{"add", Packed::Add},
                                     {"sub", Packed::Subtract},
                                     {"mul", Packed::Multiply},
                                     {"and", Packed::And},
                                     {"or", Packed::Or},
                                     {"xor", Packed::Xor}});
  return operation ? truncate(simd(*operation, a, 0, b), to) : 0;
}

void Trace::select(Cell *out, const Cell *condition, const Cell *yes,
                   const Cell *no, unsigned width, bool isFloat) {
  if (isInteger(read(condition)))
    return write(out, read(truth(condition) ? yes : no));
  if (width == 0)
    return fail();
  uint32_t choice = nodeOf(read(condition), 1, false),
           first = nodeOf(read(yes), width, isFloat),
           second = nodeOf(read(no), width, isFloat);
  write(out, {Symbol::Data,
              flow.nodes[first].size == 8
                  ? simd(Packed::WideSelect, simd(Packed::To64, 0, 0, choice),
                         first, second)
                  : simd(Packed::Select, choice, first, second)});
}

} // namespace explorer::evaluate
