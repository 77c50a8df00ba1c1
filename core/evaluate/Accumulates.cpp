#include "evaluate/Accumulates.h"

#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// Whether it holds what the earlier rounds of a reduction have made.
bool isCarried(BlockArgument argument) {
  Operation *owner = argument.getOwner()->getParentOp();
  if (auto structured = dyn_cast<linalg::LinalgOp>(owner))
    return structured.getNumReductionLoops() > 0 &&
           argument.getArgNumber() >= structured.getNumDpsInputs();
  return isa<LoopLikeOpInterface>(owner) ||
         llvm::is_contained(
             {"scf.reduce", "omp.declare_reduction", "gpu.all_reduce"},
             owner->getName().getStringRef());
}

/// Whether a loop loads `old`, and stores `sum` in the same buffer.
bool updatesInPlace(Value old, Value sum) {
  Operation *load = old.getDefiningOp();
  if (!load || load->getNumOperands() == 0 ||
      !isa<MemRefType>(load->getOperand(0).getType()) ||
      !load->getParentOfType<LoopLikeOpInterface>())
    return false;
  return llvm::any_of(sum.getUsers(), [&](Operation *store) {
    return hasEffect<MemoryEffects::Write>(store, load->getOperand(0));
  });
}

} // namespace

bool accumulates(Operation *op) {
  StringRef name = op->getName().stripDialect();
  if (name != "addf" && name != "fma")
    return false;
  return llvm::any_of(
      op->getOperands().take_back(name == "fma" ? 1 : 2), [&](Value operand) {
        auto argument = dyn_cast<BlockArgument>(operand);
        return argument ? isCarried(argument)
                        : updatesInPlace(operand, op->getResult(0));
      });
}

} // namespace explorer::evaluate
