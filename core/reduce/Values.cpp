#include "reduce/Values.h"
#include "support/Payload.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"

using namespace mlir;

namespace explorer::reduce {

void forEachSymbolUse(Operation *op, function_ref<void(StringAttr)> visit) {
  op->getAttrDictionary().walk(
      [&](SymbolRefAttr symbol) { visit(symbol.getRootReference()); });
}

SmallVector<Operation *> returnsOf(FunctionOpInterface function) {
  SmallVector<Operation *> returns;
  for (Block &block : function.getFunctionBody())
    if (!block.empty() && block.back().getNumSuccessors() == 0 &&
        block.back().hasTrait<OpTrait::IsTerminator>() &&
        block.back().getNumOperands() == function.getNumResults())
      returns.push_back(&block.back());
  return returns;
}

TypedAttr oneOf(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  if (shaped && (isa<BaseMemRefType>(type) || !shaped.hasStaticShape()))
    return {};
  return Builder(type.getContext()).getOneAttr(type);
}

Substitutes::Substitutes(Piece piece) : hasMadeUpValue(piece.hasMadeUpValue) {
  piece.root->walk([&](Operation *op) {
    forEachSymbolUse(op, [&](StringAttr name) { used.insert(name); });
  });
}

FunctionOpInterface Substitutes::freeFunctionAround(Operation *op) const {
  auto function = dyn_cast_if_present<FunctionOpInterface>(
      op->getParentWithTrait<OpTrait::IsIsolatedFromAbove>());
  if (!function || isSchedule(function) ||
      used.contains(function.getNameAttr()))
    return nullptr;
  return function;
}

/// The nearest one of that type before `op`, in its block or one around that.
static Value earlierValue(Type type, Operation *op) {
  for (; op->getBlock(); op = op->getParentOp()) {
    for (Operation *at = op->getPrevNode(); at; at = at->getPrevNode())
      for (Value result : at->getResults())
        if (result.getType() == type)
          return result;
    for (Block *block : {op->getBlock(), &op->getParentRegion()->front()})
      for (Value argument : block->getArguments())
        if (argument.getType() == type)
          return argument;
    if (op->getParentOp()->hasTrait<OpTrait::IsIsolatedFromAbove>())
      break;
  }
  return nullptr;
}

/// A constant of the op's own dialect if it has such, or the like for a buffer.
static Value madeUpValue(Type type, Operation *op) {
  OpBuilder builder(op);
  Location nowhere = builder.getUnknownLoc();
  MLIRContext *context = builder.getContext();
  if (TypedAttr one = oneOf(type)) {
    Dialect *arith = context->getOrLoadDialect<arith::ArithDialect>();
    for (Dialect *dialect : {op->getDialect(), arith})
      if (Operation *constant = dialect ? dialect->materializeConstant(
                                              builder, one, type, nowhere)
                                        : nullptr)
        return constant->getResult(0);
  }
  if (auto buffer = dyn_cast<MemRefType>(type);
      buffer && buffer.hasStaticShape() && buffer.getLayout().isIdentity()) {
    context->loadDialect<memref::MemRefDialect>();
    return memref::AllocOp::create(builder, nowhere, buffer);
  }
  return UnrealizedConversionCastOp::create(builder, nowhere, type,
                                            ValueRange())
      .getResult(0);
}

Value Substitutes::get(Type type, Operation *op, Kind kind) {
  // A handle can be neither a constant nor one more argument.
  bool isHandle = isSchedule(op);
  if (kind == Kind::Operand || (isHandle && kind != Kind::Earlier))
    for (Value operand : op->getOperands())
      if (operand && operand.getType() == type && operand.getDefiningOp() != op)
        return operand;
  if (kind == Kind::Earlier || isHandle)
    if (Value earlier = earlierValue(type, op))
      return earlier;
  FunctionOpInterface function = freeFunctionAround(op);
  if (kind != Kind::Constant && function &&
      succeeded(function.insertArgument(function.getNumArguments(), type, {},
                                        UnknownLoc::get(op->getContext()))))
    return function.getArguments().back();
  hasMadeUpValue = true;
  return madeUpValue(type, op);
}

void Substitutes::replace(Value value, Operation *op, Kind kind) {
  if (!value.use_empty())
    value.replaceAllUsesWith(get(value.getType(), op, kind));
}

} // namespace explorer::reduce
