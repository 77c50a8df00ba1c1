#include "record/UseOrder.h"

using namespace mlir;

namespace explorer::record {

LogicalResult writeUseOrder(Operation *root, const Lives &lives, Out &out) {
  size_t uses = 0;
  size_t operands = 0;
  SmallVector<std::pair<Operation *, unsigned>> users;
  // A use that is set goes to the front of its list, so the last is first here.
  auto write = [&](auto range, unsigned isSuccessor) {
    users.clear();
    for (auto &use : range)
      users.emplace_back(use.getOwner(),
                         (2 * use.getOperandNumber()) + isSuccessor);
    uses += users.size();
    if (users.size() > 1)
      for (auto [user, slot] : llvm::reverse(users)) {
        const Life *life = lives.find(user);
        out.number(life ? life->origin.serial : 0);
        out.number(slot);
      }
  };
  root->walk([&](Operation *op) {
    operands += op->getNumOperands() + op->getNumSuccessors();
    for (Value result : op->getResults())
      write(result.getUses(), 0);
    for (Region &region : op->getRegions())
      for (Block &block : region) {
        write(block.getUses(), 1);
        for (Value argument : block.getArguments())
          write(argument.getUses(), 0);
      }
  });
  return success(uses == operands);
}

void restoreUseOrder(In in, const Builder &builder) {
  while (!in.empty()) {
    auto *user = cast<Operation *>(builder.latest().lookup(in.number()));
    unsigned slot = in.number();
    if (slot % 2)
      user->setSuccessor(user->getSuccessor(slot / 2), slot / 2);
    else
      user->setOperand(slot / 2, user->getOperand(slot / 2));
  }
}

} // namespace explorer::record
