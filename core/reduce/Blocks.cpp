// Reductions of control flow between blocks.

#include "reduce/Reductions.h"
#include "reduce/Values.h"

#include "mlir/IR/PatternMatch.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace explorer::reduce {

static SmallVector<BranchOpInterface> branchesOf(Piece piece) {
  SmallVector<BranchOpInterface> branches;
  piece.walk([&](Operation *op) {
    if (auto branch = dyn_cast<BranchOpInterface>(op))
      branches.push_back(branch);
  });
  return branches;
}

static void eraseUnreachable(Piece piece) {
  IRRewriter rewriter(piece.root->getContext());
  (void)eraseUnreachableBlocks(rewriter, piece.root->getRegions());
}

/// The plain branch of the op's own dialect, or else that of `cf`.
static OperationName jumpLike(Operation *op) {
  MLIRContext *context = op->getContext();
  OperationName own((op->getName().getDialectNamespace() + ".br").str(),
                    context);
  if (own.isRegistered())
    return own;
  context->getOrLoadDialect("cf");
  return {"cf.br", context};
}

void decideBranch(Piece piece, Picker &picker) {
  bool hasDecided = false;
  for (BranchOpInterface branch : branchesOf(piece)) {
    if (branch->getNumSuccessors() < 2 || !picker.picks())
      continue;
    unsigned way = picker.variant == 0 ? 0 : branch->getNumSuccessors() - 1;
    OperationState jump(branch.getLoc(), jumpLike(branch));
    jump.addOperands(branch.getSuccessorOperands(way).getForwardedOperands());
    jump.addSuccessors(branch->getSuccessor(way));
    OpBuilder(branch).create(jump);
    branch->dropAllUses();
    branch.erase();
    hasDecided = true;
  }
  if (hasDecided)
    eraseUnreachable(piece);
}

void mergeBlocks(Piece piece, Picker &picker) {
  bool hasMerged = false;
  for (BranchOpInterface branch : branchesOf(piece)) {
    Block *block = branch->getBlock();
    Block *next =
        branch->getNumSuccessors() == 1 ? branch->getSuccessor(0) : nullptr;
    if (!next || next == block || !next->getSinglePredecessor() ||
        !picker.picks())
      continue;
    SmallVector<Value> values(
        branch.getSuccessorOperands(0).getForwardedOperands());
    branch.erase();
    IRRewriter(piece.root->getContext()).mergeBlocks(next, block, values);
    hasMerged = true;
  }
  // One more site, for blocks that never could be reached.
  if (picker.picks() || hasMerged)
    eraseUnreachable(piece);
}

void dropBlockArguments(Piece piece, Picker &picker) {
  SmallVector<BlockArgument> arguments;
  piece.walk([&](Operation *op) {
    Block *block = op->getBlock();
    if (op == &block->front() && !block->isEntryBlock())
      for (BlockArgument argument : block->getArguments())
        if (picker.picks())
          arguments.push_back(argument);
  });
  if (arguments.empty())
    return;
  Substitutes substitutes(piece);
  for (BlockArgument argument : arguments) {
    Block *block = argument.getOwner();
    substitutes.replace(argument, &block->front(), Substitutes::Kind::Argument);
    for (BlockOperand &edge : block->getUses())
      if (auto branch = dyn_cast<BranchOpInterface>(edge.getOwner()))
        branch.getSuccessorOperands(edge.getOperandNumber())
            .erase(argument.getArgNumber());
    block->eraseArgument(argument.getArgNumber());
  }
}

} // namespace explorer::reduce
