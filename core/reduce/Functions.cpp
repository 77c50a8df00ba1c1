// Reductions of functions' signatures, and of the calls that go with them.

#include "reduce/Reductions.h"
#include "reduce/Values.h"

#include "mlir/IR/PatternMatch.h"
#include "mlir/Interfaces/CallInterfaces.h"

using namespace mlir;

namespace explorer::reduce {

static SmallVector<FunctionOpInterface> functionsOf(Piece piece) {
  SmallVector<FunctionOpInterface> functions;
  piece.walk([&](Operation *op) {
    if (auto function = dyn_cast<FunctionOpInterface>(op))
      functions.push_back(function);
  });
  return functions;
}

static SmallVector<CallOpInterface> callsOf(FunctionOpInterface function,
                                            Piece piece) {
  SmallVector<CallOpInterface> calls;
  piece.root->walk([&](CallOpInterface call) {
    auto callee = dyn_cast<SymbolRefAttr>(call.getCallableForCallee());
    if (callee && callee.getLeafReference() == function.getNameAttr() &&
        call.getArgOperands().size() == function.getNumArguments() &&
        call->getNumResults() == function.getNumResults())
      calls.push_back(call);
  });
  return calls;
}

void dropArguments(Piece piece, Picker &picker) {
  for (FunctionOpInterface function : functionsOf(piece)) {
    BitVector gone;
    for (unsigned index : llvm::seq(function.getNumArguments()))
      gone.push_back(
          (function.isExternal() || function.getArgument(index).use_empty()) &&
          picker.picks());
    if (gone.none())
      continue;
    SmallVector<CallOpInterface> calls = callsOf(function, piece);
    if (failed(function.eraseArguments(gone)))
      continue;
    for (CallOpInterface call : calls)
      for (int index = gone.find_last(); index >= 0;
           index = gone.find_prev(index))
        call.getArgOperandsMutable().erase(index);
  }
}

void dropResults(Piece piece, Picker &picker) {
  for (FunctionOpInterface function : functionsOf(piece)) {
    BitVector gone;
    while (gone.size() < function.getNumResults())
      gone.push_back(picker.picks());
    if (gone.none())
      continue;
    SmallVector<CallOpInterface> calls = callsOf(function, piece);
    SmallVector<Operation *> returns = returnsOf(function);
    if (failed(function.eraseResults(gone)))
      continue;
    for (Operation *end : returns)
      end->eraseOperands(gone);
    for (CallOpInterface call : calls) {
      Substitutes substitutes(piece);
      for (unsigned index : gone.set_bits())
        substitutes.replace(call->getResult(index), call,
                            Substitutes::Kind::Constant);
      IRRewriter(call).eraseOpResults(call, gone);
    }
  }
}

void mergeArguments(Piece piece, Picker &picker) {
  for (FunctionOpInterface function : functionsOf(piece)) {
    if (function.isExternal())
      continue;
    DenseMap<Type, Value> firsts;
    for (Value argument : function.getArguments()) {
      Value first =
          firsts.try_emplace(argument.getType(), argument).first->second;
      if (first != argument && !argument.use_empty() && picker.picks())
        argument.replaceAllUsesWith(first);
    }
  }
}

void inlineCall(Piece piece, Picker &picker) {
  for (FunctionOpInterface function : functionsOf(piece)) {
    if (!function.getFunctionBody().hasOneBlock())
      continue;
    SmallVector<CallOpInterface> calls = callsOf(function, piece);
    SmallVector<Operation *> returns = returnsOf(function);
    if (calls.size() != 1 || returns.empty() ||
        function->isAncestor(calls[0]) || !picker.picks())
      continue;
    IRRewriter rewriter(function);
    rewriter.inlineBlockBefore(&function.front(), calls[0],
                               calls[0].getArgOperands());
    rewriter.replaceOp(calls[0], returns[0]->getOperands());
    returns[0]->erase();
    return function.erase();
  }
}

} // namespace explorer::reduce
