#include "check/Changes.h"

using namespace mlir;

namespace explorer::check {
namespace {

class Signatures {
public:
  explicit Signatures(ModuleOp module) {
    for (Operation &member : module.getOps())
      member.walk<WalkOrder::PreOrder>([&](Operation *op) {
        if (op != &member)
          all.emplace_back(op, signatureOf(op));
      });
    for (auto [op, signature] : all)
      ++counts[signature];
  }

  std::vector<std::pair<Operation *, llvm::hash_code>> all;
  DenseMap<llvm::hash_code, size_t> counts;

private:
  llvm::hash_code own(Operation *op) {
    auto [entry, isNew] = known.try_emplace(op);
    if (isNew)
      entry->second = llvm::hash_combine(
          op->getName(), op->getLoc(), op->getAttrDictionary(),
          llvm::hash_combine_range(op->getResultTypes()));
    return entry->second;
  }

  llvm::hash_code own(Value value) {
    if (auto result = dyn_cast<OpResult>(value))
      return llvm::hash_combine(own(result.getOwner()),
                                result.getResultNumber());
    return llvm::hash_combine(value.getLoc(), value.getType(),
                              cast<BlockArgument>(value).getArgNumber());
  }

  llvm::hash_code signatureOf(Operation *op) {
    Operation *parent = op->getParentOp();
    llvm::hash_code hash =
        llvm::hash_combine(own(op), parent->getName(), parent->getLoc(),
                           op->getParentRegion()->getRegionNumber());
    for (Value operand : op->getOperands())
      hash = llvm::hash_combine(hash, own(operand));
    for (Block *successor : op->getSuccessors())
      hash = llvm::hash_combine(hash, own(&successor->front()));
    // Two ops that touch memory may have changed places.
    if (op->getNumResults() == 0)
      if (Operation *before = op->getPrevNode();
          before && before->getNumResults() == 0)
        hash = llvm::hash_combine(hash, own(before));
    return hash;
  }

  DenseMap<Operation *, llvm::hash_code> known;
};

} // namespace

std::vector<Operation *> changedOps(ModuleOp own, ModuleOp other) {
  Signatures ours(own), theirs(other);
  std::vector<Operation *> changed;
  for (auto [op, signature] : ours.all)
    if (ours.counts.lookup(signature) > theirs.counts.lookup(signature))
      changed.push_back(op);
  return changed;
}

} // namespace explorer::check
