// Calls to functions that have no body, and ops that are taken for such calls.

#include "check/Fills.h"
#include "check/Program.h"

#include "llvm/Support/xxhash.h"

#include <cmath>

using namespace mlir;

namespace explorer::check {

/// What the calls of one run may cost in all, as their arguments are kept.
constexpr size_t maxCalls = 100'000;
constexpr uint64_t maxCost = uint64_t{64} << 20;

/// The bits of a key that come from the last digits of floats.
constexpr unsigned fineBits = 32;

/// Rounding seldom reaches the leading digits of a float. The others only put
/// calls in order whose leading digits are equal.
static uint64_t keyOf(const Call &call) {
  SmallVector<uint64_t> words{llvm::xxh3_64bits(call.callee)};
  uint64_t fine = 0;
  for (const Datum &value : call.arguments)
    for (const Element &element : elementsOf(value)) {
      auto type = dyn_cast<FloatType>(scalarOf(value.type));
      double number = type ? toDouble(element, type) : 0;
      if (!element.defined || std::isnan(number))
        continue;
      auto bits = llvm::bit_cast<uint64_t>(number + 0.0);
      words.push_back(type ? bits >> 44 : element.bits.getRawData()[0]);
      fine += (bits >> 20 & llvm::maxUIntN(24)) + std::signbit(number);
    }
  uint64_t coarse =
      llvm::xxh3_64bits({reinterpret_cast<const uint8_t *>(words.data()),
                         words.size() * sizeof(uint64_t)});
  return coarse << fineBits | (fine & llvm::maxUIntN(fineBits));
}

static bool hasOp(ModuleOp module, OperationName name) {
  auto visit = [&](Operation *op) {
    return op->getName() == name ? WalkResult::interrupt()
                                 : WalkResult::advance();
  };
  return module.walk(visit).wasInterrupted();
}

/// Notes the call, and makes up results that depend on its place in the order
/// of calls or, if they have no order, on its arguments.
bool Program::standIn(Operation *op, ArrayRef<Datum> operands,
                      MutableArrayRef<Datum> results, Behaviour &seen) {
  Call made{op->getName().getStringRef()};
  TypeRange parameters = op->getOperandTypes(), types = op->getResultTypes(),
            firstTypes = types;
  if (op->isRegistered()) {
    auto callee = op->getAttrOfType<FlatSymbolRefAttr>("callee");
    StringAttr name = callee ? callee.getAttr() : nullptr;
    const Convention *was = first.declared.lookup(name),
                     *now = declared.lookup(name);
    if (!was || !now || now->isLost ||
        now->parameters.size() != was->parameters.size())
      return false;
    made.callee = name.getValue();
    parameters = now->parameters;
    types = now->results;
    firstTypes = was->results;
  } else if (!first.callsUnknownOps ||
             (this != &first && !hasOp(first.module(), op->getName()))) {
    // One that a step has made stands for code that was there before.
    return false;
  }
  if (seen.calls.size() == maxCalls || !llvm::all_of(parameters, holdsNumbers))
    return false;
  bool lowered = isLowered(op);
  std::optional<std::vector<Datum>> values =
      lowered ? gather(operands, llvm::to_vector(parameters)) : operands.vec();
  if (!values)
    return false;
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
  uint64_t seed = llvm::xxh3_64bits(made.callee) +
                  ((first.unordered ? made.key >> fineBits : made.key) << 8);
  seen.calls.push_back(std::move(made));

  for (Datum &result : results)
    result.elements.clear();
  for (auto [index, type] : llvm::enumerate(types)) {
    Shape sizes(sizesOf(firstTypes[index]));
    llvm::replace(sizes, ShapedType::kDynamic, int64_t{7});
    std::optional<Datum> value = llvm::expectedToOptional(
        parseValue(Filling::of(Fill::Positive, seed + index).text(sizes),
                   firstTypes[index]));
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
