#include "dialect/Extension.h"

#include "mlir/Dialect/Transform/IR/TransformOps.h"
#include "mlir/Dialect/Transform/IR/TransformTypes.h"

using namespace mlir;

#define GET_OP_CLASSES
#include "Extension.cpp.inc"

LogicalResult transform::GetParentForOp::verify() {
  if (getNumLoopsAttr() && getNumLoopsAttr().getInt() <= 0)
    return emitOpError() << "expects 'num_loops' to be positive, got "
                         << getNumLoopsAttr().getInt();
  auto type = dyn_cast<OperationType>(getParent().getType());
  if (type && type.getOperationName() != getLoopName())
    return emitOpError() << "finds '" << getLoopName()
                         << "' ops, which its result type " << type
                         << " cannot hold";
  return success();
}

DiagnosedSilenceableFailure
transform::GetParentForOp::apply(TransformRewriter &, TransformResults &results,
                                 TransformState &state) {
  SetVector<Operation *> loops;
  for (Operation *target : state.getPayloadOps(getTarget())) {
    Operation *ancestor = target;
    for (uint64_t left = getNumLoops(); left > 0;) {
      ancestor = ancestor->getParentOp();
      if (!ancestor) {
        DiagnosedSilenceableFailure miss = emitSilenceableError()
                                           << "could not find an '"
                                           << getLoopName() << "' parent";
        miss.attachNote(target->getLoc()) << "target op";
        return miss;
      }
      if (ancestor->getName().getStringRef() == getLoopName())
        --left;
    }
    loops.insert(ancestor);
  }
  results.set(cast<OpResult>(getParent()), loops.getArrayRef());
  return DiagnosedSilenceableFailure::success();
}

namespace {
struct ExplorerExtension
    : transform::TransformDialectExtension<ExplorerExtension> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ExplorerExtension)

  using Base::Base;

  void init() {
    registerTransformOps<transform::GetParentForOp,
                         transform::ApplyPdlPatternsOp>();
  }
};
} // namespace

void explorer::registerExtension(DialectRegistry &registry) {
  registry.addExtensions<ExplorerExtension>();
}

void explorer::useUpstreamOps(Operation *root) {
  root->walk([](transform::GetParentForOp op) {
    OpBuilder builder(op);
    auto upstream = transform::GetParentOp::create(
        builder, op.getLoc(), op.getParent().getType(), op.getTarget(),
        /*isolated_from_above=*/false, /*allow_empty_results=*/false,
        builder.getStringAttr(op.getLoopName()), /*deduplicate=*/true,
        op.getNumLoops());
    op->replaceAllUsesWith(upstream);
    op.erase();
  });
}
