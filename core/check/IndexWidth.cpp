#include "check/IndexWidth.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace explorer::check {

/// Where the offset is among the fields of a ranked memref's descriptor.
constexpr size_t offsetField = 2;

/// What `high`, being lowered to `low`, says of the width of an index.
static unsigned indexWidthOf(Type high, Type low) {
  if (auto record = dyn_cast<LLVM::LLVMStructType>(low);
      record && isa<MemRefType>(high) && record.getBody().size() > offsetField)
    low = record.getBody()[offsetField];
  else if (isa<BaseMemRefType>(high) || !getElementTypeOrSelf(high).isIndex())
    return 0;
  auto integer = dyn_cast<IntegerType>(getElementTypeOrSelf(low));
  return integer ? integer.getWidth() : 0;
}

static unsigned indexWidthInSignature(FunctionOpInterface function,
                                      const Convention &convention) {
  ArrayRef<Type> rest = function.getArgumentTypes();
  bool isBare = rest.size() == convention.parameters.size();
  for (Type type : convention.parameters) {
    auto buffer = dyn_cast<BaseMemRefType>(type);
    if (buffer && !isBare) {
      rest = rest.drop_front(
          std::min(buffer.hasRank() ? offsetField : 0, rest.size()));
      type = IndexType::get(type.getContext());
    }
    if (rest.empty())
      break;
    if (unsigned width = indexWidthOf(type, rest.consume_front()))
      return width;
  }
  if (convention.results.size() != 1 || function.getNumResults() != 1)
    return 0;
  return indexWidthOf(convention.results.front(),
                      function.getResultTypes().front());
}

unsigned loweredIndexWidthIn(FunctionOpInterface function,
                             const Convention &convention) {
  unsigned widest =
      isLowered(function) ? indexWidthInSignature(function, convention) : 0;
  function->walk([&](Operation *op) {
    if (op->getNumResults() != 1)
      return;
    Type type = op->getResult(0).getType();
    if (isa<UnrealizedConversionCastOp>(op) && op->getNumOperands() == 1) {
      Type other = op->getOperand(0).getType();
      widest = std::max(
          {widest, indexWidthOf(type, other), indexWidthOf(other, type)});
    } else if (isa<LLVM::ConstantOp>(op) &&
               !llvm::all_of(op->getUsers(), llvm::IsaPred<LLVM::AllocaOp>)) {
      // A lowered constant keeps the type of its attribute. An alloca's count
      // may have any width.
      if (auto value = op->getAttrOfType<TypedAttr>("value"))
        widest = std::max(widest, indexWidthOf(value.getType(), type));
    }
  });
  return widest;
}

} // namespace explorer::check
