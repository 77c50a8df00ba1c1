#include "driver/Driver.h"
#include "driver/Report.h"
#include "support/Command.h"

using namespace mlir;

namespace explorer {

static const Command run("run", [](const Request &request) {
  Document document;
  if (request.read("document", document))
    reportRun(std::move(document), request.channel);
});

static const Command opt("opt", [](const Request &request) {
  std::vector<std::string> arguments;
  if (!request.read("args", arguments))
    return;
  std::optional<Tracer> tracer;
  ChangeDetector changes;
  if (request.fields.getBoolean("traced").value_or(false)) {
    tracer.emplace().add(changes);
    tracer->beforePipeline = [&](PassManager &, Operation *) {
      changes.restart();
      return success();
    };
  }
  request.channel.answer({{"status", runMlirOpt(arguments)}});
});

} // namespace explorer
