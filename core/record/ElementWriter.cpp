#include "record/ElementWriter.h"
#include "record/Encodings.h"
#include "weights/Constants.h"
#include "weights/StandIns.h"

#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/Bytecode/Encoding.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;

namespace explorer::record {

template <typename T>
static SmallVector<Attribute> collectIdentities(T element) {
  SmallVector<Attribute> found;
  element.walk([&](Attribute part) {
    if (isa<DistinctAttr, DenseResourceElementsAttr>(part))
      found.push_back(part);
  });
  return found;
}

SmallVector<Attribute> identitiesIn(Attribute attribute) {
  return collectIdentities(attribute);
}

SmallVector<Attribute> identitiesIn(Type type) {
  return collectIdentities(type);
}

/// Writes one element, and hashes it with its parts' hashes for their numbers.
class ElementWriter::Encoder : public DialectBytecodeWriter {
public:
  Encoder(ElementWriter &elements, ElementKind kind) : elements(elements) {
    put(static_cast<uint64_t>(kind));
  }

  Encoder(ElementWriter &elements, ElementKind kind, Dialect &dialect)
      : Encoder(elements, kind) {
    out.number(elements.tape.numberOf(dialect.getNamespace()));
    mixInto(hash, llvm::xxh3_64bits(dialect.getNamespace()));
  }

  void refer(Element element) {
    out.number(element.number);
    mixInto(hash, element.hash);
  }

  void writeAttribute(Attribute part) override {
    weights::store().needsData |= !isDictionary && weights::asWeights(part);
    refer(elements.of(part));
  }
  void writeOptionalAttribute(Attribute part) override { writeAttribute(part); }
  void writeType(Type part) override { refer(elements.of(part)); }
  void writeResourceHandle(const AsmDialectResourceHandle &handle) override {
    if (const auto *dense = dyn_cast<DenseResourceElementsHandle>(&handle))
      refer(elements.of(*dense));
    else
      isComplete = false;
  }
  void writeVarInt(uint64_t value) override { put(value); }
  void writeSignedVarInt(int64_t value) override {
    put(llvm::rotl(static_cast<uint64_t>(value), 1));
  }
  void writeAPIntWithKnownWidth(const APInt &value) override {
    for (uint64_t word : ArrayRef(value.getRawData(), value.getNumWords()))
      put(word);
  }
  void writeAPFloatWithKnownSemantics(const APFloat &value) override {
    writeAPIntWithKnownWidth(value.bitcastToAPInt());
  }
  void writeOwnedString(StringRef text) override {
    out.text(text);
    mixInto(hash, llvm::xxh3_64bits(text));
  }
  void writeOwnedBlob(ArrayRef<char> blob) override {
    writeOwnedString({blob.data(), blob.size()});
  }
  void writeOwnedBool(bool value) override { put(value); }
  int64_t getBytecodeVersion() const override { return bytecode::kVersion; }
  FailureOr<const DialectVersion *>
  getDialectVersion(StringRef) const override {
    return failure();
  }

  Out out;
  uint64_t hash = 0;
  bool isComplete = true;
  bool isDictionary = false;

private:
  void put(uint64_t value) {
    out.number(value);
    mixInto(hash, value);
  }

  ElementWriter &elements;
};

OpPrintingFlags losslessFlags() {
  return OpPrintingFlags()
      .elideLargeElementsAttrs(std::numeric_limits<int64_t>::max())
      .enableDebugInfo(true, /*prettyForm=*/false);
}

ElementWriter::ElementWriter(MLIRContext *context, Tape &tape)
    : tape(tape), printing(context, losslessFlags()) {}

ElementWriter::Element ElementWriter::add(const void *key, Encoder &encoder) {
  encoder.out.word(encoder.hash);
  tape.add(Entry::Element, encoder.out.str());
  return known[key] = {++count, encoder.hash};
}

void ElementWriter::adopt(const Cursor &cursor, ArrayRef<const void *> made,
                          unsigned distinctsSeen) {
  count = cursor.elementCount();
  distincts = distinctsSeen;
  for (auto [number, element] : llvm::enumerate(made))
    if (element)
      known[element] = {static_cast<unsigned>(number),
                        cursor.hashOfElement(number)};
}

template <typename T>
ElementWriter::Element ElementWriter::write(T element) {
  constexpr bool isType = std::is_same_v<T, Type>;
  if (!element)
    return {};
  const void *key = element.getAsOpaquePointer();
  if (auto found = known.find(key); found != known.end())
    return found->second;

  if constexpr (!isType)
    if (DenseIntOrFPElementsAttr dense = weights::asWeights(element)) {
      Encoder encoder(*this, ElementKind::Weights);
      encoder.writeType(dense.getType());
      encoder.writeVarInt(weights::store().keep(dense.getRawData(), 0));
      return add(key, encoder);
    }

  Dialect &dialect = element.getDialect();
  if (Encoder own(*this, ElementKind::Own, dialect);
      succeeded(writeOwn(element, own)))
    return add(key, own);
  if (const auto *codec = dyn_cast<BytecodeDialectInterface>(&dialect)) {
    Encoder encoder(*this, isType ? ElementKind::Type : ElementKind::Attribute,
                    dialect);
    LogicalResult result = failure();
    if constexpr (isType) {
      result = codec->writeType(element, encoder);
    } else {
      encoder.isDictionary = isa<DictionaryAttr>(element);
      result = codec->writeAttribute(element, encoder);
      if (isa<DistinctAttr>(element))
        mixInto(encoder.hash, ++distincts);
    }
    if (succeeded(result) && encoder.isComplete)
      return add(key, encoder);
  }

  Encoder encoder(*this,
                  isType ? ElementKind::TypeText : ElementKind::AttributeText);
  std::string text;
  llvm::raw_string_ostream out(text);
  element.print(out, printing);
  encoder.writeOwnedString(text);
  for (Attribute identity : identitiesIn(element))
    encoder.writeAttribute(identity);
  return add(key, encoder);
}

ElementWriter::Element ElementWriter::of(Attribute attribute) {
  return write(attribute);
}

ElementWriter::Element ElementWriter::of(Type type) { return write(type); }

ElementWriter::Element ElementWriter::of(OperationName name) {
  auto [entry, isNew] = known.try_emplace(name.getAsOpaquePointer());
  if (isNew)
    entry->second = {tape.numberOf(name.getStringRef()),
                     llvm::xxh3_64bits(name.getStringRef())};
  return entry->second;
}

ElementWriter::Element
ElementWriter::of(const DenseResourceElementsHandle &resource) {
  if (auto found = known.find(resource.getResource()); found != known.end())
    return found->second;
  std::optional<weights::Id> id = weights::keep(resource);
  Encoder encoder(*this,
                  id ? ElementKind::ResourceOfWeights : ElementKind::Resource);
  encoder.writeOwnedString(resource.getKey());
  if (id) {
    encoder.writeVarInt(*id);
  } else if (const AsmResourceBlob *blob = resource.getBlob()) {
    encoder.writeVarInt(blob->getDataAlignment());
    encoder.writeOwnedBlob(blob->getData());
  }
  return add(resource.getResource(), encoder);
}

ElementWriter::Attributes ElementWriter::attributesOf(Operation *op) {
  DictionaryAttr all = op->getRawDictionaryAttrs();
  if (all.empty())
    return {};
  auto [entry, isNew] = dictionaries.try_emplace(all);
  if (isNew) {
    weights::store().needsData |= !weights::takesStandIns(op, all);
    NamedAttrList plain(all);
    entry->second.cache = of(plain.erase(cacheName));
    if (!plain.empty())
      entry->second.plain = of(plain.getDictionary(op->getContext()));
  }
  return entry->second;
}

ElementWriter::Element ElementWriter::propertiesOf(Operation *op) {
  if (!op->getPropertiesStorageSize())
    return {};
  auto [entry, isNew] =
      properties.try_emplace({op->getName(), op->hashProperties()});
  if (isNew) {
    Attribute all = op->getPropertiesAsAttribute();
    weights::store().needsData |= !weights::takesStandIns(op, all);
    entry->second = of(all);
  }
  return entry->second;
}

} // namespace explorer::record
