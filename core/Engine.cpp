#include "Engine.h"
#include "driver/Driver.h"
#include "support/Command.h"

using namespace mlir;

namespace explorer {

void initialize() { registerFlags(); }

static void dispatch(const Request &request) {
  StringRef name = request.fields.getString("command").value_or("");
  if (Command::Handler handler = Command::find(name))
    handler(request);
  else
    request.channel.fail("Unknown command '" + name + "'");
}

void handleRequest(StringRef request, std::function<void(StringRef)> sink) {
  Channel channel(std::move(sink));
  llvm::Expected<json::Value> value = json::parse(request);
  if (!value)
    channel.fail(toString(value.takeError()));
  else if (const json::Object *object = value->getAsObject())
    dispatch({*object, channel});
  else
    channel.fail("A request must be a JSON object");
  channel.finish();
}

} // namespace explorer
