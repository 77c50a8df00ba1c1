#pragma once

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/DialectResourceBlobManager.h"

/// Where the explorer gets between the parser or the printer and the builtin
/// dialect's resources.
namespace explorer::upstream {

/// Sees each `dense_resource<...>` that the parser reads. It may give another
/// attribute in its place, or a null one after it has reported an error.
using ResourceHook = std::optional<mlir::Attribute> (*)(
    mlir::ShapedType, mlir::DenseResourceElementsHandle);
void setResourceHook(ResourceHook hook);

/// DenseResourceElementsAttr::get, without the hook.
mlir::DenseResourceElementsAttr
plainResource(mlir::ShapedType type, mlir::DenseResourceElementsHandle handle);

/// Removes the interface from the dialect, so that another can be added.
std::unique_ptr<mlir::OpAsmDialectInterface>
takeAsmInterface(mlir::Dialect &dialect);

} // namespace explorer::upstream
