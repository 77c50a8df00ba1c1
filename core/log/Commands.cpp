#include "log/Reader.h"
#include "support/Command.h"

namespace explorer {

/// A log comes as a series of requests, between which the host keeps the
/// engine's memory. Each has its piece in one file, and leaves texts in
/// another.
static const Command readLog("log", [](const Request &request) {
  static std::unique_ptr<logs::Reader> reader;
  bool isFirst = false;
  bool isLast = false;
  if (!request.read("first", isFirst) || !request.read("last", isLast))
    return;
  if (isFirst)
    reader = std::make_unique<logs::Reader>();
  if (!reader)
    return request.channel.fail("The engine ran out of memory for this log");
  std::unique_ptr<llvm::MemoryBuffer> piece = request.readFile("piece");
  if (!piece)
    return;
  std::string texts;
  json::Object answer = reader->feed(piece->getBuffer(), isLast, texts);
  if (isLast)
    reader.reset();
  std::error_code error;
  llvm::raw_fd_ostream("texts", error) << texts;
  if (error)
    return request.channel.fail("Cannot write the texts: " + error.message());
  request.channel.answer(std::move(answer));
});

} // namespace explorer
