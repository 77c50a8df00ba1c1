// Reductions that keep a part of an op: of its regions, or of its operands.

#include "reduce/Reductions.h"
#include "reduce/Values.h"

#include "mlir/IR/PatternMatch.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;

namespace explorer::reduce {

static void unwrap(Block &block, Substitutes &substitutes) {
  Operation *op = block.getParentOp();
  for (Value argument : block.getArguments())
    substitutes.replace(argument, op, Substitutes::Kind::Operand);
  SmallVector<Value> yielded;
  if (!block.empty() && block.back().hasTrait<OpTrait::IsTerminator>()) {
    yielded = block.back().getOperands();
    block.back().erase();
  }
  op->getBlock()->getOperations().splice(op->getIterator(),
                                         block.getOperations());
  for (auto [index, result] : llvm::enumerate(op->getResults())) {
    if (index < yielded.size() && yielded[index].getType() == result.getType())
      result.replaceAllUsesWith(yielded[index]);
    substitutes.replace(result, op, Substitutes::Kind::Operand);
  }
  op->erase();
}

void unwrapRegions(Piece piece, Picker &picker) {
  SmallVector<Block *> blocks;
  piece.walk([&](Operation *op) {
    if (isa<FunctionOpInterface>(op) || op->hasTrait<OpTrait::IsTerminator>())
      return;
    Block *chosen = nullptr;
    for (Region &region : op->getRegions())
      if (region.hasOneBlock() && region.front().hasNoPredecessors() &&
          picker.picks())
        chosen = &region.front();
    if (chosen)
      blocks.push_back(chosen);
  });
  if (blocks.empty())
    return;
  Substitutes substitutes(piece);
  for (Block *block : llvm::reverse(blocks))
    unwrap(*block, substitutes);
}

void emptyRegions(Piece piece, Picker &picker) {
  SmallVector<Region *> regions;
  piece.walk([&](Operation *op) {
    for (Region &region : op->getRegions())
      if (!region.empty() && picker.picks())
        regions.push_back(&region);
  });
  for (Region *region : llvm::reverse(regions)) {
    region->dropAllReferences();
    region->getBlocks().clear();
    if (auto function = dyn_cast<FunctionOpInterface>(region->getParentOp()))
      function.setPrivate();
  }
}

void stillCarriedValues(Piece piece, Picker &picker) {
  piece.walk([&](Operation *op) {
    auto loop = dyn_cast<LoopLikeOpInterface>(op);
    auto yielded = loop ? loop.getYieldedValuesMutable() : std::nullopt;
    if (!yielded)
      return;
    for (auto [next, carried] : llvm::zip(*yielded, loop.getRegionIterArgs()))
      if (next.get() != carried && picker.picks())
        next.set(carried);
  });
}

void simplifyOp(Piece piece, Picker &picker) {
  MLIRContext *context = piece.root->getContext();
  Operation *chosen = nullptr;
  std::unique_ptr<RewritePattern> chosenPattern;
  piece.walk([&](Operation *op) {
    if (op->getNumRegions() == 0)
      return;
    RewritePatternSet patterns(context);
    op->getName().getCanonicalizationPatterns(patterns, context);
    for (std::unique_ptr<RewritePattern> &pattern :
         patterns.getNativePatterns())
      if (pattern->getRootKind() == op->getName() && picker.picks()) {
        chosen = op;
        chosenPattern = std::move(pattern);
      }
  });
  if (!chosen)
    return;
  PatternRewriter rewriter(context);
  rewriter.setInsertionPoint(chosen);
  (void)chosenPattern->matchAndRewrite(chosen, rewriter);
}

static void eraseOperand(Operation *op, unsigned index) {
  constexpr StringLiteral segments = "operandSegmentSizes";
  op->eraseOperand(index);
  auto given = op->getAttrOfType<DenseI32ArrayAttr>(segments);
  if (!given)
    return;
  SmallVector<int32_t> sizes(given.asArrayRef());
  int64_t left = index;
  for (int32_t &size : sizes) {
    bool hasIt = left >= 0 && left < size;
    left -= size;
    size -= hasIt;
  }
  op->setAttr(segments, DenseI32ArrayAttr::get(op->getContext(), sizes));
}

void dropOperand(Piece piece, Picker &picker) {
  piece.walk([&](Operation *op) {
    for (unsigned index : llvm::seq(op->getNumOperands()))
      if (picker.picks())
        eraseOperand(op, index);
  });
}

} // namespace explorer::reduce
