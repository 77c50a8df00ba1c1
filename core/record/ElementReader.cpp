#include "record/ElementReader.h"
#include "record/ElementWriter.h"
#include "record/Encodings.h"
#include "weights/Constants.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/Bytecode/Encoding.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace explorer::record {

using Resource = DialectResourceBlobManager::BlobEntry;

class ElementReader::Decoder : public DialectBytecodeReader {
public:
  Decoder(ElementReader &elements, In in) : elements(elements), in(in) {}

  InFlightDiagnostic emitError(const Twine &message) const override {
    return mlir::emitError(UnknownLoc::get(getContext()), message);
  }
  FailureOr<const DialectVersion *>
  getDialectVersion(StringRef) const override {
    return mlir::failure();
  }
  MLIRContext *getContext() const override { return elements.context; }
  uint64_t getBytecodeVersion() const override { return bytecode::kVersion; }

  LogicalResult readAttribute(Attribute &result) override {
    return success(succeeded(readOptionalAttribute(result)) && result);
  }
  LogicalResult readOptionalAttribute(Attribute &result) override {
    result = elements.attribute(in.number());
    return success(!elements.failure);
  }
  LogicalResult readType(Type &result) override {
    result = elements.type(in.number());
    return success(result != nullptr);
  }
  LogicalResult readVarInt(uint64_t &result) override {
    result = in.number<uint64_t>();
    return success();
  }
  LogicalResult readSignedVarInt(int64_t &result) override {
    result = static_cast<int64_t>(llvm::rotr(in.number<uint64_t>(), 1));
    return success();
  }
  FailureOr<APInt> readAPIntWithKnownWidth(unsigned width) override {
    SmallVector<uint64_t, 2> words(APInt::getNumWords(width));
    for (uint64_t &word : words)
      word = in.number<uint64_t>();
    return words.empty() ? APInt::getZeroWidth() : APInt(width, words);
  }
  FailureOr<APFloat>
  readAPFloatWithKnownSemantics(const llvm::fltSemantics &semantics) override {
    return APFloat(semantics,
                   *readAPIntWithKnownWidth(APFloat::getSizeInBits(semantics)));
  }
  LogicalResult readString(StringRef &result) override {
    result = in.text();
    return success();
  }
  LogicalResult readBlob(ArrayRef<char> &result) override {
    StringRef bytes = in.text();
    result = {bytes.data(), bytes.size()};
    return success();
  }
  LogicalResult readBool(bool &result) override {
    result = in.number<bool>();
    return success();
  }

private:
  FailureOr<AsmDialectResourceHandle> readResourceHandle() override {
    const void *resource = elements.read(in.number());
    return AsmDialectResourceHandle(DenseResourceElementsHandle(
        static_cast<Resource *>(const_cast<void *>(resource)),
        getContext()->getLoadedDialect<BuiltinDialect>()));
  }

  ElementReader &elements;
  In in;
};

const void *ElementReader::makeResource(In in) {
  auto &manager = DenseResourceElementsHandle::getManagerInterface(context)
                      .getBlobManager();
  StringRef key = in.text();
  // A replay's context has them already.
  if (const Resource *present = manager.lookup(key))
    return present;
  std::optional<AsmResourceBlob> blob;
  if (!in.empty()) {
    auto alignment = in.number<size_t>();
    StringRef data = in.text();
    blob = HeapAsmResourceBlob::allocateAndCopyWithAlign(
        {data.data(), data.size()}, alignment);
  }
  return &manager.insert(key, std::move(blob));
}

const void *ElementReader::makeWeights(In in) {
  auto shaped = cast_if_present<ShapedType>(type(in.number()));
  if (!shaped)
    return nullptr;
  llvm::Expected<Attribute> constant =
      weights::constantOf(shaped, in.number<weights::Id>());
  if (constant)
    return constant->getAsOpaquePointer();
  failure = toString(constant.takeError());
  return nullptr;
}

const void *ElementReader::makeResourceOfWeights(In in) {
  DenseResourceElementsHandle resource =
      weights::resourceNamed(context, in.text());
  // A replay's context has the data already.
  if (!resource.getBlob())
    if (llvm::Error error = weights::fill(resource, in.number<weights::Id>()))
      failure = toString(std::move(error));
  return resource.getResource();
}

template <typename T>
T ElementReader::restoreIdentities(T parsed, In in) {
  DenseMap<Attribute, Attribute> meant;
  for (Attribute identity : identitiesIn(parsed))
    meant[identity] = attribute(in.number());
  AttrTypeReplacer replacer;
  replacer.addReplacement(
      [&](Attribute part) -> AttrTypeReplacer::ReplaceFnResult<Attribute> {
        if (Attribute found = meant.lookup(part))
          return std::pair(found, WalkResult::skip());
        return std::nullopt;
      });
  return replacer.replace(parsed);
}

/// A printer numbers distinct attributes as it meets them.
static std::string unnumbered(StringRef text) {
  std::string result;
  while (!text.empty()) {
    auto [before, after] = text.split("distinct[");
    result += before;
    text = after.drop_while(llvm::isDigit);
  }
  return result;
}

/// A dialect's parser need not undo its printer, so that is checked.
template <typename T>
T ElementReader::confirm(T parsed, StringRef text, In identities) {
  if (!parsed)
    return {};
  if (!identities.empty())
    parsed = restoreIdentities(parsed, identities);
  std::string again;
  llvm::raw_string_ostream out(again);
  AsmState printing(context, losslessFlags());
  parsed.print(out, printing);
  return unnumbered(again) == unnumbered(text) ? parsed : T();
}

const void *ElementReader::decode(In in) {
  auto kind = in.number<ElementKind>();
  if (kind == ElementKind::Resource)
    return makeResource(in);
  if (kind == ElementKind::Weights)
    return makeWeights(in);
  if (kind == ElementKind::ResourceOfWeights)
    return makeResourceOfWeights(in);
  if (kind == ElementKind::Own) {
    Dialect *dialect = context->getOrLoadDialect(cursor.name(in.number()));
    Decoder decoder(*this, in);
    return dialect ? readOwn(*dialect, decoder) : nullptr;
  }
  if (kind == ElementKind::Attribute || kind == ElementKind::Type) {
    const auto *codec = dyn_cast_if_present<BytecodeDialectInterface>(
        context->getOrLoadDialect(cursor.name(in.number())));
    Decoder decoder(*this, in);
    if (!codec)
      return nullptr;
    return kind == ElementKind::Type
               ? codec->readType(decoder).getAsOpaquePointer()
               : codec->readAttribute(decoder).getAsOpaquePointer();
  }
  StringRef text = in.text();
  // First, or the parser would take the names of their resources.
  for (In identities = in; !identities.empty();)
    read(identities.number());
  const void *result =
      kind == ElementKind::TypeText
          ? confirm(parseType(text, context), text, in).getAsOpaquePointer()
          : confirm(parseAttribute(text, context), text, in)
                .getAsOpaquePointer();
  if (!result && !failure)
    failure =
        ("MLIR cannot read back what it printed for " + text.take_front(200))
            .str();
  return result;
}

const void *ElementReader::read(unsigned number) {
  if (number == 0)
    return nullptr;
  if (made.size() <= number)
    made.resize(number + 1);
  if (!made[number]) {
    const void *element = decode(cursor.element(number));
    made[number] = element;
    if (!element && !failure)
      failure = "MLIR cannot read back the bytecode of an attribute or a type";
  }
  return made[number];
}

void ElementReader::loadDialectOf(StringRef name) {
  StringRef dialect = name.split('.').first;
  if (cursor.hasLoaded(dialect))
    context->getOrLoadDialect(dialect);
}

OperationName ElementReader::opName(unsigned name) {
  if (auto found = opNames.find(name); found != opNames.end())
    return found->second;
  loadDialectOf(cursor.name(name));
  return opNames.try_emplace(name, cursor.name(name), context).first->second;
}

} // namespace explorer::record
