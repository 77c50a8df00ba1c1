#include "Engine.h"
#include "dialect/Registry.h"
#include "driver/Driver.h"
#include "support/Command.h"
#include "weights/Constants.h"

using namespace mlir;

namespace explorer {

void initialize() { registerFlags(); }

void handleRequest(StringRef request,
                   std::function<void(StringRef, StringRef)> sink) {
  weights::registerNames(registry());
  weights::store() = {};
  Channel channel(std::move(sink));
  llvm::Expected<json::Value> value = json::parse(request);
  if (value)
    dispatch(*value, channel);
  else
    channel.fail(toString(value.takeError()));
  channel.finish();
}

} // namespace explorer
