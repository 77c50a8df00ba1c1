#include "weights/Constants.h"
#include "upstream/Resources.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinDialect.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace explorer::weights {

using Handle = DenseResourceElementsHandle;

namespace {
/// The resources of a context whose data is not at hand.
struct Absent : DialectInterface::Base<Absent> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Absent)
  explicit Absent(Dialect *dialect) : Base(dialect) {}

  DenseMap<const void *, Id> ids;
};
} // namespace

static Absent &absentIn(Dialect *builtin) {
  auto *absent = builtin->getRegisteredInterface<Absent>();
  return absent ? *absent : builtin->addInterface<Absent>();
}

DenseIntOrFPElementsAttr asWeights(Attribute attribute) {
  auto dense = dyn_cast_if_present<DenseIntOrFPElementsAttr>(attribute);
  return dense && store().isLarge(dense.getRawData().size()) ? dense : nullptr;
}

static std::optional<Id> idOfAbsent(Handle resource) {
  const auto &ids = absentIn(resource.getDialect()).ids;
  auto found = ids.find(resource.getResource());
  return found == ids.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Id> keep(Handle resource) {
  const AsmResourceBlob *blob = resource.getBlob();
  if (!blob)
    return idOfAbsent(resource);
  if (!store().isLarge(blob->getData().size()))
    return std::nullopt;
  return store().keep(blob->getData(), blob->getDataAlignment());
}

Handle resourceNamed(MLIRContext *context, StringRef key) {
  auto &manager = Handle::getManagerInterface(context);
  if (auto *present = manager.getBlobManager().lookup(key))
    return {present, context->getLoadedDialect<BuiltinDialect>()};
  return manager.insert(key);
}

Attribute standInFor(ShapedType type, Id id) {
  return upstream::plainResource(type,
                                 resourceNamed(type.getContext(), nameOf(id)));
}

static std::optional<Id> idOfStandIn(Handle resource) {
  return resource.getBlob() ? std::nullopt : idOfName(resource.getKey());
}

bool isStandIn(Attribute attribute) {
  auto resource = dyn_cast<DenseResourceElementsAttr>(attribute);
  return resource && idOfStandIn(resource.getRawHandle());
}

std::string describeDamage(Id id) {
  return "The data of " + nameOf(id) + " is damaged. Open the model again";
}

llvm::Expected<Attribute> constantOf(ShapedType type, Id id) {
  if (!store().has(id))
    return standInFor(type, id);
  std::optional<AsmResourceBlob> blob = store().read(id);
  if (!blob)
    return llvm::createStringError(describeDamage(id));
  Type element = type.getElementType();
  bool isSplat = false;
  if (!type.hasStaticShape() ||
      (!element.isIntOrIndexOrFloat() && !isa<ComplexType>(element)) ||
      !DenseElementsAttr::isValidRawBuffer(type, blob->getData(), isSplat))
    return llvm::createStringError(
        llvm::formatv("{0} has {1:N} bytes, which do not make a {2}",
                      nameOf(id), blob->getData().size(), Type(type)));
  return DenseElementsAttr::getFromRawBuffer(type, blob->getData());
}

llvm::Error fill(Handle resource, Id id) {
  if (!store().has(id)) {
    absentIn(resource.getDialect()).ids[resource.getResource()] = id;
    return llvm::Error::success();
  }
  std::optional<AsmResourceBlob> blob = store().read(id);
  if (!blob)
    return llvm::createStringError(describeDamage(id));
  resource.getResource()->setBlob(std::move(*blob));
  return llvm::Error::success();
}

/// The parser does not say where it is, so this is the name's first mention.
static Location locationOf(MLIRContext *context, Id id) {
  StringRef payload = store().payload;
  size_t offset = payload.find(nameOf(id));
  if (offset == StringRef::npos)
    return UnknownLoc::get(context);
  StringRef before = payload.take_front(offset);
  return FileLineColLoc::get(context, "payload.mlir", before.count('\n') + 1,
                             offset - before.rfind('\n'));
}

/// Passes fold an inline constant and not a resource, so it is made one again.
static std::optional<Attribute> parseInline(ShapedType type, Handle resource) {
  std::optional<Id> id = idOfStandIn(resource);
  if (!id || !store().readsNames)
    return std::nullopt;
  if (store().guessesZeros && type.hasStaticShape())
    if (Attribute zero =
            Builder(type.getContext()).getZeroAttr(type.getElementType()))
      return DenseElementsAttr::get(type, zero);
  llvm::Expected<Attribute> constant = constantOf(type, *id);
  if (constant)
    return *constant;
  emitError(locationOf(type.getContext(), *id), toString(constant.takeError()));
  return Attribute();
}

namespace {
/// Takes the place of the builtin dialect's own, and leaves all else to that.
class Naming : public OpAsmDialectInterface {
public:
  explicit Naming(Dialect *dialect)
      : OpAsmDialectInterface(dialect),
        own(upstream::takeAsmInterface(*dialect)) {}

  AliasResult getAlias(Attribute attribute, raw_ostream &out) const override {
    return own->getAlias(attribute, out);
  }
  AliasResult getAlias(Type type, raw_ostream &out) const override {
    return own->getAlias(type, out);
  }
  std::string
  getResourceKey(const AsmDialectResourceHandle &handle) const override {
    return own->getResourceKey(handle);
  }

  /// A second text in the same context would otherwise get another name.
  FailureOr<AsmDialectResourceHandle>
  declareResource(StringRef key) const override {
    if (store().readsNames && idOfName(key))
      return AsmDialectResourceHandle(resourceNamed(getContext(), key));
    return own->declareResource(key);
  }

  LogicalResult parseResource(AsmParsedResourceEntry &entry) const override {
    std::optional<Id> id = store().readsNames ? idIn(entry) : std::nullopt;
    if (!id)
      return own->parseResource(entry);
    if (llvm::Error error =
            fill(resourceNamed(getContext(), entry.getKey()), *id))
      return entry.emitError() << toString(std::move(error));
    return success();
  }

  void buildResources(Operation *op,
                      const SetVector<AsmDialectResourceHandle> &handles,
                      AsmResourceBuilder &builder) const override {
    for (const AsmDialectResourceHandle &handle : handles) {
      auto resource = cast<Handle>(handle);
      if (std::optional<Id> id =
              store().printsNames ? keep(resource) : idOfAbsent(resource)) {
        builder.buildString(resource.getKey(), nameOf(*id));
        continue;
      }
      SetVector<AsmDialectResourceHandle> one;
      one.insert(handle);
      own->buildResources(op, one, builder);
    }
  }

private:
  std::optional<Id> idIn(AsmParsedResourceEntry &entry) const {
    if (entry.getKind() != AsmResourceEntryKind::String)
      return std::nullopt;
    // The parser's own error for what is no string will follow.
    ScopedDiagnosticHandler silence(getContext(), [](Diagnostic &) {});
    return idOfName(entry.parseAsString().value_or(""));
  }

  std::unique_ptr<OpAsmDialectInterface> own;
};
} // namespace

void registerNames(DialectRegistry &registry) {
  upstream::setResourceHook(parseInline);
  registry.addExtension(+[](MLIRContext *, BuiltinDialect *builtin) {
    if (!builtin->getRegisteredInterface<Absent>()) {
      builtin->addInterface<Absent>();
      builtin->addInterface<Naming>();
    }
  });
}

} // namespace explorer::weights
