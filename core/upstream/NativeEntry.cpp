// For native builds only. In a prebuilt ELF library, applyTransforms calls
// applyTransform through a local alias that the linker cannot redirect, so the
// outermost step of a schedule would go unseen. This makes that call from here.

#include "upstream/Wrap.h"

#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"

using namespace mlir;
using namespace mlir::transform;

namespace explorer::upstream {

using Initializer = function_ref<void(TransformState &)>;
using Exporter = function_ref<LogicalResult(TransformState &)>;
EXPLORER_WRAP(
    ApplyTransforms,
    "_ZN4mlir9transform15applyTransformsEPNS_9OperationENS0_20TransformOpInterfaceERKNS_11RaggedArrayIN4llvm12PointerUnionIJS2_NS_9AttributeENS_5ValueEEEEEERKNS0_16TransformOptionsEbNS5_12function_refIFvRNS0_14TransformStateEEEENSG_IFNS5_13LogicalResultESI_EEE",
    LogicalResult, Operation *, TransformOpInterface,
    const RaggedArray<MappedValue> &, const TransformOptions &, bool,
    Initializer, Exporter);
LogicalResult wrapApplyTransforms(Operation *payload,
                                  TransformOpInterface entry,
                                  const RaggedArray<MappedValue> &arguments,
                                  const TransformOptions &options,
                                  bool topLevelOnly, Initializer initializer,
                                  Exporter exporter) {
  bool fromInterpreterPass = !topLevelOnly && !initializer && !exporter;
  if (!fromInterpreterPass)
    return realApplyTransforms(payload, entry, arguments, options, topLevelOnly,
                               initializer, exporter);
  if (failed(transform::detail::verifyPossibleTopLevelTransformOpTrait(entry)))
    return failure();
  TransformState state(entry->getParentRegion(), payload, arguments, options);
  return state.applyTransform(entry).checkAndReport();
}

} // namespace explorer::upstream
