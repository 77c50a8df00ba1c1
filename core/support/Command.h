#pragma once

#include "support/Channel.h"

#include "llvm/Support/MemoryBuffer.h"

namespace explorer {

/// One request of the client, and the way back to it.
struct Request {
  const json::Object &fields;
  Channel &channel;

  /// Reads a field into `result`, or fails the request.
  template <typename T>
  bool read(llvm::StringRef field, T &result) const {
    json::Path::Root root(field);
    const json::Value *value = fields.get(field);
    if (value && fromJSON(*value, result, root))
      return true;
    channel.fail(value ? toString(root.getError())
                       : "The request lacks " + field.str());
    return false;
  }

  /// One of the job's files. If that is null, the request has failed.
  std::unique_ptr<llvm::MemoryBuffer> readFile(llvm::StringRef name) const;
};

/// A static one makes its handler serve the requests whose `command` is `name`.
class Command {
public:
  using Handler = void (*)(const Request &);

  Command(llvm::StringRef name, Handler handler);
  static Handler find(llvm::StringRef name);
};

} // namespace explorer
