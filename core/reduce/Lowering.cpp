#include "reduce/Lowering.h"
#include "support/Payload.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;

namespace explorer::reduce {

namespace {
struct Stage {
  /// It runs if an op's name begins so. "tensor" stands for any use of one.
  StringRef needs;
  StringRef passes;
};
} // namespace

constexpr StringLiteral boundsChecks = "generate-runtime-verification";

constexpr Stage stages[] = {
    {"tosa.",
     "tosa-to-scf,func.func(tosa-to-linalg-named,tosa-to-linalg),tosa-to-tensor,tosa-to-arith"},
    {"linalg.softmax", "transform-interpreter{entry-point=decompose_softmax}"},
    {"vector.mask", "func.func(lower-vector-mask)"},
    {"tensor",
     "convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}"},
    {"bufferization.", "convert-bufferization-to-memref"},
    {"linalg.", "convert-linalg-to-loops"},
    {"scf.forall", "scf-forall-to-for"},
    {"vector.multi_reduction", "func.func(lower-vector-multi-reduction)"},
    {"vector.transfer", "convert-vector-to-scf"},
    {"affine.", "lower-affine"},
    {"memref.", boundsChecks},
    {"memref.", "expand-strided-metadata"},
    {"affine.", "lower-affine"},
    {"complex.", "convert-complex-to-standard"},
    {"scf.", "convert-scf-to-cf"},
    {"vector.", "convert-vector-to-llvm"},
    {"", "convert-to-llvm"},
    {"builtin.unrealized", "reconcile-unrealized-casts"},
};

OwningOpRef<Operation *> makeDecomposition(MLIRContext *context) {
  return parseSourceString(
      R"(module attributes {transform.with_named_sequence} {
  transform.named_sequence @decompose_softmax(%root: !transform.any_op) {
    %all = transform.structured.match ops{["linalg.softmax"]} in %root : (!transform.any_op) -> !transform.any_op
    %parts = transform.structured.decompose_interface %all : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
})",
      context);
}

static bool hasOp(ArrayRef<Operation *> modules,
                  function_ref<bool(Operation *)> is) {
  bool found = false;
  walkPayload(modules, [&](Operation *op) { found |= is(op); });
  return found;
}

static bool calls(const Stage &stage, Operation *op) {
  if (stage.needs != "tensor")
    return op->getName().getStringRef().starts_with(stage.needs);
  return llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>) ||
         llvm::any_of(op->getOperandTypes(), llvm::IsaPred<TensorType>);
}

static LogicalResult runPasses(StringRef passes, Operation *module) {
  PassManager manager(module->getName());
  return success(succeeded(parsePassPipeline(passes, manager, llvm::nulls())) &&
                 succeeded(manager.run(module)));
}

std::optional<std::vector<std::string>> lowerAll(ArrayRef<Operation *> modules,
                                                 bool checksBounds) {
  std::vector<std::string> pipeline;
  for (const Stage &stage : stages) {
    if ((stage.passes == boundsChecks && !checksBounds) ||
        !hasOp(modules, [&](Operation *op) { return calls(stage, op); }))
      continue;
    pipeline.push_back(stage.passes.str());
    for (Operation *module : modules)
      if (failed(runPasses(stage.passes, module)))
        return std::nullopt;
  }
  if (hasOp(modules, [](Operation *op) {
        return op->getParentOp() &&
               op->getName().getDialectNamespace() != "llvm";
      }))
    return std::nullopt;
  return pipeline;
}

} // namespace explorer::reduce
