#include "document/Import.h"
#include "document/Bytecode.h"
#include "protocol/weights.h"
#include "support/Command.h"
#include "support/Limits.h"
#include "weights/Lift.h"
#include "weights/Store.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace explorer {

static llvm::Expected<std::string> withinLimit(StringRef text) {
  if (std::optional<std::string> lifted =
          weights::lift(text, limits::inputBytes))
    return std::move(*lifted);
  return llvm::createStringError(llvm::formatv(
      "Without its weights, it is still larger than the limit of {0} MiB. In text, only constants in hexadecimal count as weights",
      limits::inputBytes >> 20));
}

static std::string withPlainLineEnds(StringRef content) {
  std::string text;
  text.reserve(content.size());
  for (size_t at = 0; at < content.size(); ++at) {
    if (content[at] != '\r')
      text += content[at];
    else if (!content.substr(at).starts_with("\r\n"))
      text += '\n';
  }
  return text;
}

llvm::Expected<std::string>
importText(std::unique_ptr<llvm::MemoryBuffer> file) {
  bool lifts = weights::store().isModel();
  if (isBytecode(*file)) {
    llvm::Expected<std::string> text = printBytecode(std::move(file));
    // That leaves the constants for which no stand-in would do.
    return text && lifts ? withinLimit(*text) : std::move(text);
  }
  StringRef content = file->getBuffer();
  ArrayRef<char> bytes(content.data(), content.size());
  std::string converted;
  if (llvm::hasUTF16ByteOrderMark(bytes)) {
    if (!llvm::convertUTF16ToUTF8String(bytes, converted))
      return llvm::createStringError(
          "This file is marked as UTF-16, but is not valid UTF-16");
    content = converted;
  }
  content.consume_front("\xEF\xBB\xBF");
  if (content.contains('\0'))
    return llvm::createStringError(
        "This file has NUL bytes, so it is neither UTF-8 text nor MLIR "
        "bytecode. If it is UTF-16, save it as UTF-8");
  if (!lifts)
    return withPlainLineEnds(content);
  llvm::Expected<std::string> named = withinLimit(content);
  return named ? withPlainLineEnds(*named) : std::move(named);
}

static const Handler<protocol::ImportRequest> import([](auto request,
                                                        auto reply) {
  auto file = llvm::MemoryBuffer::getFile(
      "imported", /*IsText=*/false, /*RequiresNullTerminator=*/true,
      /*IsVolatile=*/true, bytecodeAlignment);
  if (!file)
    return reply.fail("Cannot read it: " + file.getError().message());
  weights::store().write = [&](StringRef piece) { reply.send({}, piece); };
  if (request.isModel)
    weights::store().takeForModel();
  llvm::Expected<std::string> text = importText(std::move(*file));
  if (text)
    reply.send({std::move(*text), weights::store().digest()});
  else
    reply.fail(toString(text.takeError()));
});

} // namespace explorer
