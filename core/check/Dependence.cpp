#include "check/Dependence.h"

#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/ShapedOpInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace explorer::check {

Dependence::Dependence(const Program &program, bool hasSizes)
    : program(program), sizes(hasSizes ? Source::Sizes : Source::Nothing),
      data(program.inputTypes().empty() && !program.hasExternals()
               ? Source::Nothing
               : Source::Data),
      takesIntegers(
          llvm::any_of(program.inputTypes(), llvm::IsaPred<IntegerType>)) {
  program.module().walk([&](Operation *op) {
    op->getAttrDictionary().walk<WalkOrder::PreOrder>([&](SymbolRefAttr name) {
      users[name.getLeafReference()].push_back(op);
      return WalkResult::skip();
    });
  });
}

ArrayRef<Operation *> Dependence::usersOf(Operation *function) const {
  auto entry = users.find(SymbolTable::getSymbolName(function));
  return entry == users.end() ? ArrayRef<Operation *>() : entry->second;
}

static void queueYields(Operation *op, SetVector<Value> &queue) {
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (!block.empty() && block.hasNoSuccessors())
        queue.insert_range(block.back().getOperands());
}

/// The conditions that choose among the ways into a block, and what they pass.
static void queueEdges(BlockArgument argument, SetVector<Value> &queue) {
  for (BlockOperand &edge : argument.getOwner()->getUses()) {
    Operation *branch = edge.getOwner();
    if (auto known = dyn_cast<BranchOpInterface>(branch))
      if (Value passed = known.getSuccessorOperands(
              edge.getOperandNumber())[argument.getArgNumber()])
        queue.insert(passed);
    SmallPtrSet<Block *, 4> seen;
    for (Block *block = branch->getBlock(); block && seen.insert(block).second;
         block = block->getSinglePredecessor())
      if (block->getNumSuccessors() > 1) {
        queue.insert_range(block->back().getOperands().take_front());
        break;
      }
  }
}

Source Dependence::followGuard(Operation *op, Queue &queue) const {
  auto loop = dyn_cast<LoopLikeOpInterface>(op);
  if (op->getName().getStringRef() == "scf.while") {
    queue.insert(op->getRegion(0).front().back().getOperand(0));
    return Source::Nothing;
  }
  Source found = Source::Nothing;
  size_t carried = loop ? loop.getInits().size() : 0;
  for (Value operand : op->getOperands().drop_back(carried)) {
    auto shaped = dyn_cast<ShapedType>(operand.getType());
    // Such as the condition of a tosa.cond_if.
    if (!shaped || shaped.getElementType().isInteger(1))
      queue.insert(operand);
    else if (!shaped.hasStaticShape())
      found = sizes;
  }
  return found;
}

Source Dependence::followOp(Operation *op, Queue &queue) const {
  if (isa<CallOpInterface>(op) || hasEffect<MemoryEffects::Read>(op))
    return data;
  queue.insert_range(op->getOperands());
  queueYields(op, queue);
  return Source::Nothing;
}

Source Dependence::followParameter(BlockArgument parameter, Queue &queue) {
  Operation *function = parameter.getOwner()->getParentOp();
  Type type = parameter.getType();
  if (function == program.function())
    return type.isIndex() || (type.isInteger() && !takesIntegers) ? sizes
                                                                  : data;
  for (Operation *user : usersOf(function))
    if (auto call = dyn_cast<CallOpInterface>(user))
      queue.insert_range(
          call.getArgOperands()
              .drop_front(std::min<size_t>(parameter.getArgNumber(),
                                           call.getArgOperands().size()))
              .take_front());
    else
      queue.insert_range(user->getOperands());
  return Source::Nothing;
}

Source Dependence::follow(Value value, Queue &queue) {
  if (auto entry = known.find(value); entry != known.end())
    return entry->second;
  // What it leads to counts only once that is loaded.
  if (isa<BaseMemRefType>(value.getType()) || isPointer(value.getType()))
    return sizes;
  if (Operation *op = value.getDefiningOp())
    return isa<ShapedDimOpInterface>(op) ? sizes : followOp(op, queue);
  auto argument = cast<BlockArgument>(value);
  Operation *owner = argument.getOwner()->getParentOp();
  if (!argument.getOwner()->isEntryBlock())
    return queueEdges(argument, queue), Source::Nothing;
  if (isa<FunctionOpInterface>(owner))
    return followParameter(argument, queue);
  auto loop = dyn_cast<LoopLikeOpInterface>(owner);
  bool counts = loop && llvm::is_contained(loop.getLoopInductionVars().value_or(
                                               SmallVector<Value>()),
                                           value);
  return counts || (!loop && !isa<MemoryEffectOpInterface>(owner) &&
                    value.getType().isIndex())
             ? followGuard(owner, queue)
             : followOp(owner, queue);
}

Source Dependence::drain(Queue &queue, Source found) {
  Source deepest = Source::Nothing;
  for (size_t nth = 0; nth < queue.size() && deepest != Source::Data; ++nth)
    deepest = std::max(deepest, follow(queue[nth], queue));
  if (deepest == Source::Nothing)
    for (Value value : queue)
      known[value] = deepest;
  return std::max(found, deepest);
}

Source Dependence::of(ValueRange values) {
  Queue queue(values.begin(), values.end());
  Source found = drain(queue, Source::Nothing);
  if (values.size() == 1)
    known[values.front()] = found;
  return found;
}

Source Dependence::ofGuard(Operation *op) {
  Queue queue;
  Source direct = followGuard(op, queue);
  return drain(queue, direct);
}

} // namespace explorer::check
