// Adds a @main that shows a miscompile to mlir-runner: it calls the function on
// the input that Check found, and prints the number that comes out wrong.

#include "check/Values.h"
#include "protocol/reduce.h"
#include "reduce/Workshop.h"
#include "support/Command.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace explorer::reduce {

/// A larger input is tried with its first element throughout.
constexpr uint64_t mostSpelled = 1 << 16;

/// Null unless it is a number, or a vector or tensor of numbers.
static TypedAttr constantOf(const check::Datum &value) {
  Type scalar = getElementTypeOrSelf(value.type);
  if (!scalar.isIntOrIndexOrFloat())
    return {};
  SmallVector<Attribute> elements;
  for (uint64_t nth : llvm::seq(value.size() > mostSpelled ? 1 : value.size()))
    if (auto type = dyn_cast<FloatType>(scalar))
      elements.push_back(FloatAttr::get(
          type, APFloat(type.getFloatSemantics(), value[nth].bits)));
    else
      elements.push_back(IntegerAttr::get(scalar, value[nth].bits));
  if (auto shaped = dyn_cast<ShapedType>(value.type))
    return DenseElementsAttr::get(shaped, elements);
  return cast<TypedAttr>(elements.front());
}

namespace {
class MainWriter {
public:
  explicit MainWriter(FunctionOpInterface function)
      : function(function), symbols(function->getParentOp()),
        builder(UnknownLoc::get(function.getContext()), function.getContext()) {
    builder.getContext()
        ->loadDialect<arith::ArithDialect, func::FuncDialect,
                      memref::MemRefDialect, tensor::TensorDialect,
                      vector::VectorDialect>();
  }

  LogicalResult write(ArrayRef<std::string> texts, StringRef what) {
    if (Operation *other = symbols.lookup("main");
        other && failed(symbols.rename(other, "test")))
      return failure();
    builder.setInsertionPointAfter(function);
    auto main =
        func::FuncOp::create(builder, "main", builder.getFunctionType({}, {}));
    builder.setInsertionPointToStart(main.addEntryBlock());
    SmallVector<Value> arguments;
    for (auto [text, type] : llvm::zip(texts, function.getArgumentTypes()))
      arguments.push_back(argumentFrom(text, type));
    if (llvm::is_contained(arguments, nullptr))
      return failure();
    Operation *call = nullptr;
    if (auto callee = dyn_cast<LLVM::LLVMFuncOp>(*function))
      call = LLVM::CallOp::create(builder, callee, arguments);
    else
      call = func::CallOp::create(builder, function.getName(),
                                  function.getResultTypes(), arguments);
    print(what, call);
    func::ReturnOp::create(builder);
    return success();
  }

private:
  Value argumentFrom(StringRef text, Type type) {
    std::optional<check::Datum> value =
        llvm::expectedToOptional(check::parseValue(text, type));
    TypedAttr constant = value ? constantOf(*value) : nullptr;
    if (!constant)
      return nullptr;
    auto buffer = dyn_cast<MemRefType>(type);
    if (!buffer) {
      Value made = arith::ConstantOp::create(builder, constant);
      return made.getType() == type
                 ? made
                 : tensor::CastOp::create(builder, type, made);
    }
    auto plain = MemRefType::get(value->shape, buffer.getElementType());
    OpBuilder outside(builder.getContext());
    StringAttr name = symbols.insert(
        memref::GlobalOp::create(outside, builder.getLoc(), "input",
                                 builder.getStringAttr("private"), plain,
                                 constant, /*constant=*/true, nullptr),
        function->getIterator());
    Value source = memref::GetGlobalOp::create(builder, plain, name);
    Value made = memref::AllocOp::create(
        builder, MemRefType(MemRefType::Builder(plain).setMemorySpace(
                     buffer.getMemorySpace())));
    memref::CopyOp::create(builder, source, made);
    return made.getType() == type ? made
                                  : memref::CastOp::create(builder, type, made);
  }

  /// `what` is such as "result 0[2, 1]" or "%arg1[3]". What the function prints
  /// itself, a race and a fault need nothing more.
  void print(StringRef what, Operation *call) {
    auto [name, position] = what.split('[');
    ValueRange outputs = call->getResults();
    if (name.consume_front("%arg"))
      outputs = call->getOperands();
    else if (!name.consume_front("result "))
      return;
    size_t index = 0;
    if (name.getAsInteger(10, index) || index >= outputs.size())
      return;
    Value shown = outputs[index];
    SmallVector<int64_t> place;
    for (StringRef part : llvm::split(position.rtrim(']'), ", "))
      if (int64_t number = 0; !part.getAsInteger(10, number))
        place.push_back(number);
    auto indices = [&] {
      return llvm::map_to_vector(place, [&](int64_t number) -> Value {
        return arith::ConstantIndexOp::create(builder, number);
      });
    };
    if (isa<MemRefType>(shown.getType()))
      shown = memref::LoadOp::create(builder, shown, indices());
    else if (isa<RankedTensorType>(shown.getType()))
      shown = tensor::ExtractOp::create(builder, shown, indices());
    else if (isa<VectorType>(shown.getType()))
      shown = vector::ExtractOp::create(builder, shown, place);
    vector::PrintOp::create(builder, shown);
  }

  FunctionOpInterface function;
  SymbolTable symbols;
  ImplicitLocOpBuilder builder;
};
} // namespace

static const Handler<protocol::AddMainRequest> addMain([](auto request,
                                                          auto reply) {
  Workshop workshop(request.document);
  OwningOpRef<Operation *> root = workshop.parse(request.document.payload);
  if (!root)
    return;
  FunctionOpInterface function;
  root->walk([&](FunctionOpInterface found) {
    if (found.getName() == request.function && found->getParentOp())
      function = found;
  });
  if (!function ||
      failed(MainWriter(function).write(request.arguments, request.what)))
    return;
  // A private one is checked only through @main, but some passes treat it
  // otherwise.
  for (auto visibility :
       {SymbolTable::Visibility::Private, SymbolTable::Visibility::Public}) {
    function.setVisibility(visibility);
    if (std::optional<std::string> text = printedIfValid(*root)) {
      request.document.payload = *text;
      reply.send(request.document);
    }
  }
});

} // namespace explorer::reduce
