#include "evaluate/Calls.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// Lowerings call these for ops that have a meaning, so nothing may stand in.
bool isOfGpuRuntime(StringRef name) {
  return llvm::any_of(
      std::array{"mgpu", "__nv_", "__ocml_", "__ockl_", "vprintf",
                 "__assertfail"},
      [&](StringRef prefix) { return name.starts_with(prefix); });
}

class CallSite {
public:
  CallSite(Compiler &compiler, Operation *op, ValueRange operands)
      : op(op), operands(operands), arguments(compiler.take(operands)),
        results(compiler.define(op->getResults())),
        tensors(std::make_unique<Tensor[]>(results.size())) {
    for (auto [at, result] : llvm::enumerate(results))
      returned.push_back({compiler.machine.makeCells(result.size), result.size,
                          result.tensor ? &tensors[at] : nullptr, true});
    deliver = Moves(returned, results);
  }

  bool call(Machine &machine, Operation *callee) {
    // A recursive call through a pointer may link this site to another callee.
    std::shared_ptr<Link> held =
        link && link->callee == callee ? link : connect(machine, callee);
    if (!held || !machine.call(*held->function, held->pass, held->collect))
      return false;
    deliver.run();
    return true;
  }

private:
  struct Link {
    Operation *callee;
    Function *function;
    Moves pass, collect;
  };

  std::shared_ptr<Link> connect(Machine &machine, Operation *symbol) {
    auto callee = dyn_cast_if_present<FunctionOpInterface>(symbol);
    if (!callee) {
      machine.fail(Fault::InvalidOperand, "the pointer is to no function");
      return nullptr;
    }
    if (callee.isExternal() ||
        !llvm::equal(callee.getArgumentTypes(), operands.getTypes()) ||
        !llvm::equal(callee.getResultTypes(), op->getResultTypes())) {
      machine.unsupported("this call to @" + callee.getName() +
                          " is not supported");
      return nullptr;
    }
    if (!machine.spend(64))
      return nullptr;
    Function &function = machine.functionOf(callee.getFunctionBody());
    return link = std::make_shared<Link>(Link{
               symbol, &function, Moves(arguments, function.body->arguments),
               Moves(function.body->results, returned)});
  }

  Operation *op;
  ValueRange operands;
  Registers arguments, results;
  /// These belong to no function, so they outlast the end of a recursive call.
  Registers returned;
  std::unique_ptr<Tensor[]> tensors;
  Moves deliver;
  std::shared_ptr<Link> link;
};

} // namespace

void callSymbol(Compiler &compiler, Operation *op, SymbolRefAttr name,
                ValueRange arguments) {
  auto callee =
      compiler.machine.symbols.lookupNearestSymbolFrom<FunctionOpInterface>(
          op, name);
  if (!callee)
    return compiler.refuse("a call to " + textOf(name));
  if (callee.isExternal()) {
    StringRef plain = callee.getName();
    // NVIDIA's library has the C library's math under a prefix.
    plain.consume_front("__nv_");
    if (callRuntime(compiler, op, plain, arguments))
      return;
    std::string what = "a call to " + textOf(name) + ", which has no body,";
    if (isOfGpuRuntime(callee.getName()))
      return compiler.refuse(what);
    return callForeign(compiler, op, arguments, what);
  }
  for (unsigned at = 0; at < callee.getNumArguments(); ++at)
    if (callee.getArgAttr(at, "llvm.byval"))
      return compiler.refuse("an argument with llvm.byval");
  compiler.emit(
      [callee, site = CallSite(compiler, op, arguments)](
          Machine &machine) mutable { return site.call(machine, callee); });
}

void callPointer(Compiler &compiler, Operation *op, Value callee,
                 ValueRange arguments) {
  compiler.emit(
      [pointer = compiler.use(callee),
       site = CallSite(compiler, op, arguments)](Machine &machine) mutable {
        return machine.require(*pointer) &&
               site.call(machine, machine.symbolAt(pointer->bits));
      });
}

void callForeign(Compiler &compiler, Operation *op, ValueRange arguments,
                 const Twine &what) {
  compiler.emit(
      [op, arguments, in = compiler.take(arguments),
       out = compiler.define(op->getResults()),
       reason = (what + " is not supported").str()](Machine &machine) {
        if (!machine.foreign)
          return machine.unsupported(reason);
        SmallVector<Datum, 2> operands, results;
        for (auto [place, type] : llvm::zip(in, arguments.getTypes())) {
          std::optional<Datum> operand = machine.toDatum(place, type);
          if (!operand || !machine.spend(4 * operand->size()))
            return false;
          operands.push_back(std::move(*operand));
        }
        for (Type type : op->getResultTypes())
          results.push_back({type});
        if (!machine.spend(256))
          return false;
        if (!machine.foreign(op, operands, results))
          return machine.unsupported(reason);
        for (auto [datum, type, place] :
             llvm::zip(results, op->getResultTypes(), out))
          if (!machine.fromDatum(datum, type, place))
            return false;
        return true;
      });
}

void emitAddress(Compiler &compiler, Value result, SymbolRefAttr name) {
  Operation *symbol = compiler.machine.symbols.lookupNearestSymbolFrom(
      result.getDefiningOp(), name);
  if (!symbol)
    return compiler.refuse("the address of " + textOf(name));
  compiler.emit([symbol, out = compiler.define(result)](Machine &machine) {
    *out = {machine.addressOf(symbol)};
    return out->bits != 0;
  });
}

Register flatten(Compiler &compiler, ValueRange operands) {
  Registers parts = compiler.take(operands), places;
  size_t size = 0;
  for (Register part : parts)
    size += part.size;
  Register whole = compiler.temporary(size);
  size = 0;
  for (Register part : parts)
    places.push_back(
        whole.slice(std::exchange(size, size + part.size), part.size));
  compiler.move(parts, places);
  return whole;
}

} // namespace explorer::evaluate
