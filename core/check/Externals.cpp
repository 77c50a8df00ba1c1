// Calls to functions that have no body.

#include "check/Fills.h"
#include "check/Program.h"

#include "llvm/Support/xxhash.h"

using namespace mlir;

namespace explorer::check {

/// What the calls of one run may cost in all, as their arguments are kept.
constexpr size_t maxCalls = 100'000;
constexpr uint64_t maxCost = uint64_t{64} << 20;

/// Of a float it takes only the leading bits, which rounding seldom reaches.
static uint64_t keyOf(const Call &call) {
  SmallVector<uint64_t> words{llvm::xxh3_64bits(call.callee)};
  for (const Datum &value : call.arguments)
    for (const Element &element : elementsOf(value)) {
      auto type = dyn_cast<FloatType>(scalarOf(value.type));
      if (element.defined)
        words.push_back(
            type ? llvm::bit_cast<uint64_t>(toDouble(element, type) + 0.0) >> 44
                 : element.bits.getRawData()[0]);
    }
  return llvm::xxh3_64bits({reinterpret_cast<const uint8_t *>(words.data()),
                            words.size() * sizeof(uint64_t)});
}

/// Notes the call, and makes up results that depend on its place in the order
/// of calls or, if they have no order, on its arguments.
bool Program::standIn(Operation *op, ArrayRef<Datum> operands,
                      MutableArrayRef<Datum> results, Behaviour &seen) {
  auto callee = op->getAttrOfType<FlatSymbolRefAttr>("callee");
  if (!op->isRegistered() || !callee || seen.calls.size() == maxCalls)
    return false;
  const Convention *was = first.declared.lookup(callee.getAttr());
  const Convention *now = declared.lookup(callee.getAttr());
  if (!was || !now || now->isLost ||
      now->parameters.size() != was->parameters.size() ||
      !llvm::all_of(now->parameters, holdsNumbers))
    return false;
  bool lowered = isLowered(op);
  std::optional<std::vector<Datum>> values =
      lowered ? gather(operands, now->parameters) : operands.vec();
  if (!values)
    return false;
  Call made{callee.getValue()};
  for (const Datum &value : *values) {
    std::optional<Datum> held = receive(*evaluator, value);
    if (!held)
      return false;
    seen.cost += bytesOf(*held);
    made.arguments.push_back(std::move(*held));
  }
  if (seen.cost > maxCost)
    return false;
  made.key = first.unordered ? keyOf(made) : seen.calls.size();
  uint64_t seed = llvm::xxh3_64bits(made.callee) + (made.key << 8);
  seen.calls.push_back(std::move(made));

  for (Datum &result : results)
    result.elements.clear();
  for (auto [index, type] : llvm::enumerate(now->results)) {
    Shape sizes(sizesOf(was->results[index]));
    llvm::replace(sizes, ShapedType::kDynamic, int64_t{7});
    std::optional<Datum> value = llvm::expectedToOptional(
        parseValue(Filling::of(Fill::Positive, seed + index).text(sizes),
                   was->results[index]));
    if (value)
      value = pass(*evaluator, *value, type, lowered);
    if (!value)
      return false;
    Datum &result = results[lowered ? 0 : index];
    llvm::append_range(result.elements, value->elements);
    result.shape = value->shape;
    result.array = value->array;
  }
  return true;
}

} // namespace explorer::check
