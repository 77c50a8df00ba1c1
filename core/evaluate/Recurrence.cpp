#include "evaluate/Recurrence.h"

#include "evaluate/Compiler.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

using Deciders = SetVector<Value>;

/// Adds all in the loop that the deciders are computed from. `addPassed` does
/// so for an argument of a block. False if more than those values has a say.
bool closeDeciders(Deciders &deciders, ArrayRef<Block *> blocks,
                   function_ref<bool(BlockArgument)> addPassed) {
  SmallPtrSet<Block *, 8> inside(blocks.begin(), blocks.end());
  for (size_t nth = 0; nth < deciders.size(); ++nth) {
    Value value = deciders[nth];
    if (!inside.contains(value.getParentBlock()))
      continue;
    if (Operation *op = value.getDefiningOp()) {
      if (op->getNumRegions() > 0 || !isMemoryEffectFree(op) ||
          isa<TensorType>(value.getType()))
        return false;
      deciders.insert_range(op->getOperands());
    } else if (isa<TensorType>(value.getType()) ||
               !addPassed(cast<BlockArgument>(value))) {
      return false;
    }
  }
  return true;
}

} // namespace

Recurrence::Recurrence(Compiler &compiler, Block *header,
                       ArrayRef<Block *> blocks) {
  Deciders deciders;
  for (Block *block : blocks) {
    if (!isa<BranchOpInterface>(block->back()))
      return;
    if (block->getNumSuccessors() > 1)
      deciders.insert_range(block->back().getOperands().take_front());
  }
  auto addPassed = [&](BlockArgument argument) {
    for (BlockOperand &edge : argument.getOwner()->getUses()) {
      if (!llvm::is_contained(blocks, edge.getOwner()->getBlock()))
        continue;
      Value passed = cast<BranchOpInterface>(edge.getOwner())
                         .getSuccessorOperands(
                             edge.getOperandNumber())[argument.getArgNumber()];
      if (!passed)
        return false;
      deciders.insert(passed);
    }
    return true;
  };
  if (closeDeciders(deciders, blocks, addPassed))
    watch(compiler, deciders.getArrayRef(), header, &header->back());
}

Recurrence::Recurrence(Compiler &compiler, scf::WhileOp loop) {
  Deciders deciders;
  deciders.insert(loop.getConditionOp().getCondition());
  Block *before = loop.getBeforeBody();
  auto addPassed = [&](BlockArgument argument) {
    ValueRange passed = argument.getOwner() == before
                            ? loop.getYieldOp().getResults()
                            : loop.getConditionOp().getArgs();
    deciders.insert(passed[argument.getArgNumber()]);
    return true;
  };
  if (closeDeciders(deciders, {before, loop.getAfterBody()}, addPassed))
    watch(compiler, deciders.getArrayRef(), before, loop);
}

void Recurrence::watch(Compiler &compiler, ArrayRef<Value> deciders,
                       Block *header, Operation *op) {
  for (Value value : deciders)
    if (isa<BlockArgument>(value) && value.getParentBlock() == header)
      for (const Cell &cell : compiler.use(value))
        cells.push_back(&cell);
  saved.resize(cells.size());
  blamed = op;
}

bool Recurrence::compare(Machine &machine) {
  // The threads of a team take turns in one loop.
  if (!machine.budget.seeksEndlessLoops || machine.team)
    return true;
  auto isUnchanged = [](const Cell *now, Cell was) {
    return now->bits == was.bits && now->undefined == was.undefined &&
           now->detail == was.detail;
  };
  // A recursive call runs the same loop, at another depth.
  if (rounds > 0 && depth == machine.depth &&
      llvm::equal(cells, saved, isUnchanged)) {
    machine.outcome.op = blamed;
    return machine.fail(Fault::EndlessLoop,
                        "a loop never ends, as all that decides its way has "
                        "come back to what it was");
  }
  if (rounds == 0 || llvm::isPowerOf2_64(rounds)) {
    depth = machine.depth;
    for (auto [now, was] : llvm::zip(cells, saved))
      was = *now;
  }
  return true;
}

} // namespace explorer::evaluate
