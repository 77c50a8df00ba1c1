#include "dialect/Extension.h"

#include "mlir/Dialect/PDL/IR/PDLOps.h"
#include "mlir/IR/BuiltinOps.h"

using namespace mlir;

/// A pattern names ops by strings, so nothing else loads their dialects.
static void loadDialectOf(pdl::OperationOp op) {
  if (std::optional<StringRef> name = op.getOpName())
    op.getContext()->getOrLoadDialect(name->split('.').first);
}

/// PDL's interpreter aborts on each of these.
static LogicalResult checkRunnable(Operation *op) {
  auto rewrite = dyn_cast<pdl::RewriteOp>(op);
  if (isa<pdl::ApplyNativeConstraintOp, pdl::ApplyNativeRewriteOp>(op) ||
      (rewrite && rewrite.getName()))
    return op->emitOpError(
        "calls a native function, which a schedule has no way to supply");
  auto named = dyn_cast<pdl::OperationOp>(op);
  if (!named || !named.getOpName())
    return success();
  loadDialectOf(named);
  OperationName name(*named.getOpName(), op->getContext());
  Dialect *dialect = name.getDialect();
  if (name.isRegistered() ||
      (dialect ? dialect->allowsUnknownOperations()
               : op->getContext()->allowsUnregisteredDialects()))
    return success();
  return op->emitOpError() << "names '" << name << "', which is not a known op";
}

LogicalResult transform::ApplyPdlPatternsOp::verify() {
  for (Operation &op : getPatterns().getOps())
    if (!isa<pdl::PatternOp>(op))
      return op.emitOpError() << "cannot be in '" << getOperationName()
                              << "', which holds only 'pdl.pattern' ops";
  WalkResult result = getPatterns().walk(
      [](Operation *op) { return WalkResult(checkRunnable(op)); });
  return failure(result.wasInterrupted());
}

void transform::ApplyPdlPatternsOp::populatePatterns(
    RewritePatternSet &patterns) {
  getPatterns().walk(loadDialectOf);
  // Compiling patterns consumes them, and the schedule may run again.
  OwningOpRef<ModuleOp> copies = ModuleOp::create(getLoc());
  for (Operation &pattern : getPatterns().getOps())
    copies->push_back(pattern.clone());
  if (!copies->getBody()->empty())
    patterns.add(PDLPatternModule(std::move(copies)));
}
