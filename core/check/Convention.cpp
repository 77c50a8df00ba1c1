#include "check/Convention.h"
#include "check/IndexWidth.h"

#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/CastInterfaces.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"

using namespace mlir;

namespace explorer::check {

bool isLowered(Operation *op) {
  return op->getName().getDialectNamespace() == "llvm";
}

bool isPointer(Type type) { return isa<LLVM::LLVMPointerType>(type); }

Convention::Convention(FunctionOpInterface original)
    : parameters(original.getArgumentTypes()),
      results(original.getResultTypes()) {
  for (unsigned index = 0; index < results.size(); ++index)
    sources.push_back({false, index});
  loweredIndexWidth =
      std::make_shared<unsigned>(loweredIndexWidthIn(original, *this));
}

/// The parameter that is returned as this result, if one is.
static BlockArgument parameterBehind(FunctionOpInterface function,
                                     unsigned result) {
  for (Block &block : function.getFunctionBody()) {
    if (block.empty() || !block.back().hasTrait<OpTrait::ReturnLike>() ||
        result >= block.back().getNumOperands())
      continue;
    Value value = block.back().getOperand(result);
    while (auto cast = value.getDefiningOp<CastOpInterface>()) {
      if (cast->getNumOperands() != 1)
        break;
      value = cast->getOperand(0);
    }
    auto parameter = dyn_cast<BlockArgument>(value);
    if (parameter && parameter.getOwner()->isEntryBlock())
      return parameter;
  }
  return {};
}

/// Whether a value of the one type holds the same numbers as one of the other.
static bool correspond(Type was, Type now) {
  auto isUnranked = llvm::IsaPred<UnrankedTensorType, UnrankedMemRefType>;
  return was == now ||
         (scalarOf(was) == scalarOf(now) &&
          (isUnranked(was) || isUnranked(now) ||
           succeeded(verifyCompatibleShape(withLanes(sizesOf(was), was),
                                           withLanes(sizesOf(now), now)))));
}

void Convention::follow(FunctionOpInterface before, FunctionOpInterface after) {
  *loweredIndexWidth =
      std::max(*loweredIndexWidth, loweredIndexWidthIn(after, *this));
  if (isLost || isLowered(after))
    return;
  // A result that is gone has become a new parameter, or was an old one.
  bool hasNewParameters = after.getNumArguments() > parameters.size();
  bool hasFewerResults = after.getNumResults() < results.size();
  SmallVector<Source> moves;
  unsigned parameterCount = parameters.size();
  unsigned resultCount = 0;
  for (auto [index, type] : llvm::enumerate(results)) {
    BlockArgument same = hasFewerResults && !hasNewParameters
                             ? parameterBehind(before, index)
                             : nullptr;
    if (hasFewerResults && hasNewParameters && isa<MemRefType>(type))
      moves.push_back({true, parameterCount++});
    else if (same)
      moves.push_back({true, same.getArgNumber()});
    else
      moves.push_back({false, resultCount++});
  }
  isLost = parameterCount != after.getNumArguments() ||
           resultCount != after.getNumResults();
  // A step that encodes values anew, as in two halves, is not wrong for that.
  for (auto [was, now] : llvm::zip(parameters, after.getArgumentTypes()))
    isLost |= !correspond(was, now);
  for (auto [was, move] : llvm::zip(results, moves))
    isLost = isLost || (!move.isParameter &&
                        !correspond(was, after.getResultTypes()[move.index]));
  for (Source &source : sources)
    if (!source.isParameter)
      source = moves[source.index];
  parameters.assign(after.getArgumentTypes());
  results.assign(after.getResultTypes());
}

static MemRefType bufferFor(Type type) {
  if (auto tensor = dyn_cast<RankedTensorType>(type))
    return MemRefType::get(tensor.getShape(), tensor.getElementType());
  return dyn_cast<MemRefType>(type);
}

std::optional<Datum> pass(evaluate::Evaluator &evaluator, const Datum &value,
                          Type type, bool lowered) {
  if (isPointer(type))
    std::tie(type, lowered) = std::pair(value.type, true);
  bool isHeld = isa<RankedTensorType>(value.type);
  if (scalarOf(type) != scalarOf(value.type) ||
      isHeld != isa<RankedTensorType, MemRefType>(type) ||
      failed(verifyCompatibleShape(withLanes(sizesOf(type), type),
                                   withLanes(value.shape, value.type))))
    return std::nullopt;
  if (isa<MemRefType>(type) || (isHeld && lowered))
    return evaluator.makeBuffer(bufferFor(type), value);
  return Datum{type, value.elements, value.shape, value.array};
}

constexpr size_t alignedPointer = 1;

std::optional<std::vector<Datum>> explode(MutableArrayRef<Datum> values,
                                          ArrayRef<Type> parameters,
                                          FunctionOpInterface function) {
  ArrayRef<Type> types = function.getArgumentTypes();
  bool lowered = isLowered(function);
  std::vector<Datum> spread;
  for (auto [value, parameter] : llvm::zip(values, parameters)) {
    if (!isa<MemRefType>(value.type))
      spread.push_back(std::move(value));
    else if (isPointer(parameter) || (lowered && values.size() == types.size()))
      spread.push_back({value.type, {value.elements[alignedPointer]}});
    else if (!lowered)
      spread.push_back(value);
    else
      for (const Element &element : value.elements)
        spread.push_back({value.type, {element}});
  }
  if (spread.size() != types.size())
    return std::nullopt;
  for (auto [value, type] : llvm::zip(spread, types)) {
    value.type = type;
    // An index may have been lowered to fewer bits.
    if (lowered && scalarOf(type).isInteger())
      for (Element &element : value.elements)
        element.bits = element.bits.sextOrTrunc(bitsOf(scalarOf(type)));
  }
  return spread;
}

static size_t elementsIn(Type type, bool bare) {
  if (isa<UnrankedTensorType, UnrankedMemRefType>(type))
    return 2;
  if (MemRefType buffer = bufferFor(type))
    return bare ? 1 : 3 + (2 * buffer.getRank());
  return ShapedType::getNumElements(withLanes({}, type));
}

/// The descriptor that a bare pointer stands for.
static std::vector<Element> describe(const Element &pointer, MemRefType type) {
  auto [strides, offset] = type.getStridesAndOffset();
  std::vector<Element> elements{pointer, pointer, {APInt(64, offset, true)}};
  for (ArrayRef<int64_t> numbers : {type.getShape(), ArrayRef(strides)})
    for (int64_t number : numbers)
      elements.push_back({APInt(64, number, true)});
  return elements;
}

std::optional<std::vector<Datum>> gather(ArrayRef<Datum> lowered,
                                         ArrayRef<Type> types) {
  std::vector<Element> all;
  for (const Datum &value : lowered)
    llvm::append_range(all, value.elements);
  auto total = [&](bool bare) {
    return llvm::sum_of(llvm::map_range(
        types, [&](Type type) { return elementsIn(type, bare); }));
  };
  bool bare = total(false) != all.size();
  if (total(bare) != all.size())
    return std::nullopt;
  std::vector<Datum> values;
  ArrayRef<Element> rest = all;
  for (Type type : types) {
    size_t count = elementsIn(type, bare);
    MemRefType buffer = bufferFor(type);
    if (auto tensor = dyn_cast<UnrankedTensorType>(type))
      type = UnrankedMemRefType::get(tensor.getElementType(), 0);
    Datum value{buffer ? buffer : type, rest.take_front(count).vec()};
    rest = rest.drop_front(count);
    unsigned width =
        isa<BaseMemRefType>(value.type) ? 64 : bitsOf(scalarOf(type));
    for (Element &element : value.elements)
      element.bits = element.bits.sextOrTrunc(width);
    if (buffer && bare) {
      if (!buffer.hasStaticShape() || !buffer.isStrided())
        return std::nullopt;
      value.elements = describe(value.elements.front(), buffer);
    }
    values.push_back(std::move(value));
  }
  return values;
}

std::optional<Datum> receive(evaluate::Evaluator &evaluator,
                             const Datum &value) {
  std::optional<Datum> held =
      isa<BaseMemRefType>(value.type) ? evaluator.readBuffer(value) : value;
  if (held)
    held->type = heldAs(value.type, held->shape);
  return held;
}

} // namespace explorer::check
