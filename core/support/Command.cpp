#include "support/Command.h"

#include "llvm/ADT/StringMap.h"

namespace explorer {

std::unique_ptr<llvm::MemoryBuffer>
Request::readFile(llvm::StringRef name) const {
  auto file = llvm::MemoryBuffer::getFile(name, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/true,
                                          /*IsVolatile=*/true);
  if (file)
    return std::move(*file);
  channel.fail("Cannot read " + name + ": " + file.getError().message());
  return nullptr;
}

static llvm::StringMap<Command::Handler> &handlers() {
  static llvm::StringMap<Command::Handler> byName;
  return byName;
}

Command::Command(llvm::StringRef name, Handler handler) {
  handlers()[name] = handler;
}

Command::Handler Command::find(llvm::StringRef name) {
  return handlers().lookup(name);
}

} // namespace explorer
