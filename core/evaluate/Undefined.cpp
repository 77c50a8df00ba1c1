#include "evaluate/Undefined.h"

#include "evaluate/View.h"

#include "llvm/Support/KnownBits.h"

using namespace mlir;
using llvm::KnownBits;

namespace explorer::evaluate {

struct BitRule {
  enum Kind : uint8_t {
    Plain,
    /// One operand of which nothing is known can make the result anything.
    Onto,
    Shifts,
    Divides,
  };

  Kind kind;
  KnownBits (*apply)(const KnownBits &, const KnownBits &, unsigned to);
};

namespace {

constexpr uint64_t stepsOfRule = 16;

KnownBits knownOf(Machine &machine, Cell cell, unsigned width) {
  APInt mask = machine.layouts.masks.knownIn(cell, width);
  KnownBits known(width);
  known.One = machine.layouts.wide.unpack(cell.bits, width) & mask;
  known.Zero = known.One ^ mask;
  return known;
}

Cell withKnown(Machine &machine, Cell cell, const KnownBits &known) {
  if (known.isConstant())
    return {machine.layouts.wide.pack(known.getConstant())};
  cell.detail = machine.layouts.masks.numberOf(known.Zero | known.One);
  return cell;
}

KnownBits knownTruth(std::optional<bool> holds) {
  return holds ? KnownBits::makeConstant(APInt(1, *holds)) : KnownBits(1);
}

} // namespace

#define RULE(name, kind, ...)                                                  \
  {                                                                            \
    name, {                                                                    \
      BitRule::kind,                                                           \
          [](const KnownBits &a, [[maybe_unused]] const KnownBits &b,          \
             [[maybe_unused]] unsigned to) { return __VA_ARGS__; }             \
    }                                                                          \
  }
#define ALIKE(name, kind) RULE(#name, kind, KnownBits::name(a, b))
#define TEST(name) RULE("icmp." #name, Plain, knownTruth(KnownBits::name(a, b)))

const BitRule *bitRuleOf(StringRef kernel) {
  // clang-format off
  static const llvm::StringMap<BitRule> rules = {
      RULE("and", Plain, a & b), RULE("or", Plain, a | b),
      RULE("xor", Onto, a ^ b),
      RULE("zext", Plain, a.zextOrTrunc(to)),
      RULE("trunc", Plain, a.zextOrTrunc(to)),
      RULE("sext", Plain, a.sextOrTrunc(to)),
      RULE("bswap", Plain, a.byteSwap()),
      RULE("bitreverse", Plain, a.reverseBits()),
      ALIKE(add, Onto), ALIKE(sub, Onto), ALIKE(mul, Plain),
      ALIKE(shl, Shifts), ALIKE(lshr, Shifts), ALIKE(ashr, Shifts),
      ALIKE(umin, Plain), ALIKE(umax, Plain),
      ALIKE(smin, Plain), ALIKE(smax, Plain),
      ALIKE(udiv, Divides), ALIKE(urem, Divides),
      ALIKE(sdiv, Divides), ALIKE(srem, Divides),
      RULE("sdiv.floor", Divides, KnownBits(a.getBitWidth())),
      RULE("sdiv.ceil", Divides, KnownBits(a.getBitWidth())),
      RULE("udiv.ceil", Divides, KnownBits(a.getBitWidth())),
      TEST(eq), TEST(ne), TEST(ult), TEST(ule), TEST(ugt), TEST(uge),
      TEST(slt), TEST(sle), TEST(sgt), TEST(sge)};
  // clang-format on
  auto entry = rules.find(kernel);
  return entry == rules.end() ? nullptr : &entry->second;
}

#undef TEST
#undef ALIKE
#undef RULE

bool finishUndefined(Machine &machine, const Kernel &kernel, size_t lane,
                     Cell computed) {
  Cell first = kernel.a[lane], second = kernel.b[lane];
  Cell &out = kernel.out[lane] = computed;
  const BitRule *rule = kernel.rule;
  if (!rule)
    return true;
  if (rule->kind == BitRule::Divides &&
      !knownOf(machine, second, kernel.from).isNonZero() &&
      !machine.require(second))
    return false;
  auto isBlank = [](Cell cell) { return cell.undefined && !cell.detail; };
  if (computed.undefined & Cell::Poison ||
      (rule->kind == BitRule::Onto && (isBlank(first) || isBlank(second))))
    return true;
  KnownBits a = knownOf(machine, first, kernel.from);
  KnownBits b = knownOf(machine, second, kernel.from);
  if (rule->kind != BitRule::Shifts || b.getMaxValue().ult(kernel.from))
    out = withKnown(machine, computed, rule->apply(a, b, kernel.to));
  else if (!second.isFrozen())
    out = poison;
  return machine.spend(stepsOfRule);
}

Cell chooseBlindly(Machine &machine, Cell condition, Cell yes, Cell no,
                   unsigned width) {
  if (condition.undefined & Cell::Poison)
    return poison;
  if (!yes.undefined && !no.undefined && yes.bits == no.bits)
    return yes;
  Cell chosen = condition.bits ? yes : no;
  chosen = {chosen.bits,
            condition.undefined |
                (condition.isFrozen() ? chosen.undefined
                                      : yes.undefined | no.undefined)};
  if (width == 0 || chosen.undefined & Cell::Poison)
    return chosen;
  return withKnown(
      machine, chosen,
      knownOf(machine, yes, width).intersectWith(knownOf(machine, no, width)));
}

void emitFreeze(Compiler &compiler, Operation *op) {
  compiler.emit([in = compiler.use(op->getOperand(0)),
                 out = compiler.define(op->getResult(0))](Machine &) {
    llvm::transform(in, out.cells, [](Cell cell) {
      if (!cell.undefined)
        return cell;
      return Cell{cell.bits, Cell::Frozen,
                  cell.undefined & Cell::Poison ? 0 : cell.detail};
    });
  });
}

bool makePoison(Machine &machine, ArrayRef<int64_t> shape,
                const Layout &element, Tensor &result) {
  return makeTensor(machine, shape, element, result) &&
         View(result, element)
             .fill(machine, std::vector(element.cells, poison).data());
}

} // namespace explorer::evaluate
