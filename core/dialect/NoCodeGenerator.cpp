// registerAllDialects and registerAllPasses refer to five functions that would
// bring in LLVM's code generator. These take their place: the passes and target
// attributes stay known, and are refused by name when they are used.

#include "dialect/NoCodeGenerator.h"

#include "mlir/Dialect/GPU/IR/CompilationInterfaces.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/LLVMIR/XeVMDialect.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Target/LLVM/NVVM/Target.h"
#include "mlir/Target/LLVM/ROCDL/Target.h"
#include "mlir/Target/LLVM/XeVM/Target.h"
#include "mlir/Target/LLVMIR/Transforms/Passes.h"

using namespace mlir;
using explorer::needsCodeGenerator;

namespace {
template <typename Derived>
struct RefusedPass : PassWrapper<Derived, OperationPass<>> {
  void runOnOperation() override {
    emitError(UnknownLoc::get(&this->getContext()))
        << "'" << this->getArgument() << "'" << needsCodeGenerator;
    this->signalPassFailure();
  }

  /// No option makes it possible, so none is an error of its own.
  LogicalResult
  initializeOptions(StringRef,
                    function_ref<LogicalResult(const Twine &)>) override {
    return success();
  }
};

struct TargetToDataLayout : RefusedPass<TargetToDataLayout> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TargetToDataLayout)
  StringRef getArgument() const override {
    return "llvm-target-to-data-layout";
  }
};

struct TargetToFeatures : RefusedPass<TargetToFeatures> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TargetToFeatures)
  StringRef getArgument() const override {
    return "llvm-target-to-target-features";
  }
};

struct RefusedTarget : gpu::TargetAttrInterface::FallbackModel<RefusedTarget> {
  static std::optional<SmallVector<char, 0>>
  serializeToObject(Attribute target, Operation *module,
                    const gpu::TargetOptions &) {
    emitError(module->getLoc())
        << "'gpu-module-to-binary' for " << target << needsCodeGenerator;
    return std::nullopt;
  }

  static Attribute createObject(Attribute, Operation *,
                                const SmallVector<char, 0> &,
                                const gpu::TargetOptions &) {
    return {};
  }
};
} // namespace

template <typename Dialect, typename Target>
static void refuseTarget(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, Dialect *) {
    Target::template attachInterface<RefusedTarget>(*context);
  });
}

void NVVM::registerNVVMTargetInterfaceExternalModels(
    DialectRegistry &registry) {
  refuseTarget<NVVMDialect, NVVMTargetAttr>(registry);
}

void ROCDL::registerROCDLTargetInterfaceExternalModels(
    DialectRegistry &registry) {
  refuseTarget<ROCDLDialect, ROCDLTargetAttr>(registry);
}

void xevm::registerXeVMTargetInterfaceExternalModels(
    DialectRegistry &registry) {
  refuseTarget<XeVMDialect, XeVMTargetAttr>(registry);
}

std::unique_ptr<Pass> LLVM::createLLVMTargetToDataLayout() {
  return std::make_unique<TargetToDataLayout>();
}

std::unique_ptr<Pass> LLVM::createLLVMTargetToTargetFeatures() {
  return std::make_unique<TargetToFeatures>();
}
