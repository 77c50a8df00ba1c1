// A document leans on the explorer in small ways: it may be pasted with a fence
// around it, keep its schedule apart, and leave the interpreter out of its
// flags. These forms of it do not.

#include "protocol/reduce.h"
#include "reduce/Pipeline.h"
#include "reduce/Workshop.h"
#include "support/Command.h"

#include "mlir/IR/BuiltinOps.h"

using namespace mlir;

namespace explorer::reduce {

constexpr StringLiteral interpreter = "transform-interpreter";
constexpr StringLiteral scheduleLibrary = "schedule-library.mlir";

static std::optional<std::string> withScheduleInside(const Document &document) {
  Workshop workshop(document);
  OwningOpRef<Operation *> payload = workshop.parse(document.payload);
  OwningOpRef<Operation *> schedule = workshop.parse(document.schedule);
  auto module = dyn_cast_if_present<ModuleOp>(payload.get());
  if (!module || !schedule)
    return std::nullopt;
  module.push_back(schedule.release());
  return printedIfValid(module);
}

static const Handler<protocol::StockFormsRequest> stockForms([](auto request,
                                                                auto reply) {
  Document &document = request.document;
  prepare(document);
  document.chunk.reset();
  Pipeline given(document.flags);
  Pipeline interpreting = given;
  if (llvm::none_of(given.passes,
                    [](const auto &pass) { return pass.name == interpreter; }))
    interpreting.passes.insert(interpreting.passes.begin(),
                               {interpreter.str()});
  auto offer = [&](const Pipeline &pipeline, const std::string &payload) {
    reply.send({.payload = payload,
                .flags = pipeline.flags(),
                .files = document.files});
  };

  if (StringRef(document.schedule).trim().empty()) {
    if (given.arguments().empty() &&
        StringRef(document.payload).contains("transform."))
      offer(interpreting, document.payload);
    return offer(given, document.payload);
  }
  // The failure may have nothing to do with the schedule, or be all its own.
  if (!request.inputOnly) {
    offer(given, document.payload);
    offer(Pipeline(""), document.schedule);
  }
  if (std::optional<std::string> both = withScheduleInside(document))
    offer(interpreting, *both);
  interpreting.passes.insert(
      interpreting.passes.begin(),
      {"transform-preload-library",
       {"transform-library-paths=" + scheduleLibrary.str()}});
  document.files.push_back({scheduleLibrary.str(), document.schedule});
  offer(interpreting, document.payload);
});

} // namespace explorer::reduce
