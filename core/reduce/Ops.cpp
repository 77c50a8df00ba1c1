// Reductions that delete ops.

#include "reduce/Reductions.h"
#include "reduce/Values.h"
#include "support/Payload.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace explorer::reduce {

/// Parents come before their children, and definitions mostly before uses.
using Doomed = SetVector<Operation *>;

void Piece::walk(function_ref<void(Operation *)> visit) const {
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op != root && sparesSchedule && isSchedule(op))
      return WalkResult::skip();
    if (op != root)
      visit(op);
    return WalkResult::advance();
  });
}

static bool isWithin(const Doomed &doomed, Operation *op) {
  while (op && !doomed.contains(op))
    op = op->getParentOp();
  return op != nullptr;
}

static bool isUsedOutside(const Doomed &doomed, Value value) {
  return llvm::any_of(value.getUsers(),
                      [&](Operation *user) { return !isWithin(doomed, user); });
}

/// A symbol stays for as long as an op that stays refers to it.
static void spareUsedSymbols(Operation *root, Doomed &doomed) {
  DenseMap<StringAttr, SmallVector<Operation *, 1>> symbols;
  for (Operation *op : doomed)
    if (auto name =
            op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName()))
      symbols[name].push_back(op);
  if (symbols.empty())
    return;
  DenseSet<Operation *> spared;
  for (SmallVector<Operation *> work{root}; !work.empty();)
    work.pop_back_val()->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (doomed.contains(op) && !spared.contains(op))
        return WalkResult::skip();
      forEachSymbolUse(op, [&](StringAttr name) {
        for (Operation *symbol : symbols.lookup(name))
          if (spared.insert(symbol).second)
            work.push_back(symbol);
      });
      return WalkResult::advance();
    });
  doomed.set_subtract(spared);
}

/// The one op that ends the free function around `op`, if there is just one.
static Operation *onlyReturnAfter(Operation *op,
                                  const Substitutes &substitutes) {
  FunctionOpInterface function = substitutes.freeFunctionAround(op);
  if (!function || op->getParentOp() != function ||
      !function.getFunctionBody().hasOneBlock())
    return nullptr;
  SmallVector<Operation *> returns = returnsOf(function);
  return returns.empty() ? nullptr : returns.front();
}

static void returnOrphans(const Doomed &doomed,
                          const Substitutes &substitutes) {
  SetVector<Value> operands;
  for (Operation *op : doomed)
    op->walk(
        [&](Operation *user) { operands.insert_range(user->getOperands()); });
  for (Value value : operands) {
    Operation *op = value.getDefiningOp();
    if (!op || isWithin(doomed, op) || op->hasTrait<OpTrait::ConstantLike>() ||
        isUsedOutside(doomed, value))
      continue;
    Operation *end = onlyReturnAfter(op, substitutes);
    if (end && succeeded(cast<FunctionOpInterface>(end->getParentOp())
                             .insertResult(end->getNumOperands(),
                                           value.getType(), {})))
      end->insertOperands(end->getNumOperands(), value);
  }
}

/// To return an argument in the place of a deleted value would tell nothing.
static void stopReturning(Operation *op, const Substitutes &substitutes) {
  Operation *end = onlyReturnAfter(op, substitutes);
  if (!end || !llvm::is_contained(op->getUsers(), end))
    return;
  BitVector gone;
  for (Value operand : end->getOperands())
    gone.push_back(operand.getDefiningOp() == op);
  if (succeeded(
          cast<FunctionOpInterface>(end->getParentOp()).eraseResults(gone)))
    end->eraseOperands(gone);
}

/// What stays must not use their results by now.
static void eraseAll(const Doomed &doomed) {
  for (Operation *op : doomed)
    op->dropAllReferences();
  for (Operation *op : llvm::reverse(doomed))
    op->erase();
}

static unsigned depthOf(Operation *op) {
  unsigned depth = 0;
  while ((op = op->getParentOp())->getParentOp())
    ++depth;
  return depth;
}

static bool isTerminator(Operation *op) {
  return op->hasTrait<OpTrait::IsTerminator>() || op->getNumSuccessors() > 0;
}

void cutOps(Piece piece, Picker &picker, unsigned depth) {
  Doomed doomed;
  piece.walk([&](Operation *op) {
    if (std::min(depthOf(op), deepest) == depth && !isTerminator(op) &&
        picker.picks())
      doomed.insert(op);
  });
  if (doomed.empty())
    return;
  // Many ops insist on a constant, and one of those would spoil the whole cut.
  DenseSet<Operation *> constants;
  for (Operation *op : doomed)
    if (op->hasTrait<OpTrait::ConstantLike>() &&
        isUsedOutside(doomed, op->getResult(0)))
      constants.insert(op);
  doomed.set_subtract(constants);
  spareUsedSymbols(piece.root, doomed);

  Substitutes substitutes(piece);
  if (picker.variant == 1)
    returnOrphans(doomed, substitutes);
  // Last first, as a handle's substitute may be the result of an earlier one.
  for (Operation *op : llvm::reverse(doomed)) {
    stopReturning(op, substitutes);
    for (Value result : op->getResults())
      if (isUsedOutside(doomed, result))
        substitutes.replace(result, op, Substitutes::Kind::Argument);
  }
  eraseAll(doomed);
}

void bypassOps(Piece piece, Picker &picker) {
  Doomed doomed;
  piece.walk([&](Operation *op) {
    if (!op->use_empty() && !isTerminator(op) && picker.picks())
      doomed.insert(op);
  });
  if (doomed.empty())
    return;
  Substitutes substitutes(piece);
  for (Operation *op : llvm::reverse(doomed))
    for (Value result : op->getResults())
      if (isUsedOutside(doomed, result))
        substitutes.replace(result, op,
                            static_cast<Substitutes::Kind>(picker.variant));
  eraseAll(doomed);
}

} // namespace explorer::reduce
