// Compiled with -fno-access-control.

#include "upstream/Resources.h"
#include "upstream/Wrap.h"

using namespace mlir;

namespace explorer::upstream {

static ResourceHook onResource = nullptr;

void setResourceHook(ResourceHook hook) { onResource = hook; }

EXPLORER_WRAP(
    Resource,
    "_ZN4mlir25DenseResourceElementsAttr3getENS_10ShapedTypeENS_25DialectResourceBlobHandleINS_14BuiltinDialectEEE",
    DenseResourceElementsAttr, ShapedType, DenseResourceElementsHandle);
DenseResourceElementsAttr wrapResource(ShapedType type,
                                       DenseResourceElementsHandle handle) {
  std::optional<Attribute> other =
      onResource ? onResource(type, handle) : std::nullopt;
  // The parser only passes the result on, as an Attribute.
  return other ? DenseResourceElementsAttr(other->getImpl())
               : realResource(type, handle);
}

DenseResourceElementsAttr plainResource(ShapedType type,
                                        DenseResourceElementsHandle handle) {
  return realResource(type, handle);
}

std::unique_ptr<OpAsmDialectInterface> takeAsmInterface(Dialect &dialect) {
  auto found = dialect.registeredInterfaces.find(
      OpAsmDialectInterface::getInterfaceID());
  std::unique_ptr<OpAsmDialectInterface> taken(
      static_cast<OpAsmDialectInterface *>(found->second.release()));
  dialect.registeredInterfaces.erase(found);
  return taken;
}

} // namespace explorer::upstream
