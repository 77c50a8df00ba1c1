// The reduced document as one file for upstream's tracker.

#include "document/Flags.h"
#include "document/StockFile.h"
#include "protocol/reduce.h"
#include "reduce/Lowering.h"
#include "reduce/Pipeline.h"
#include "reduce/Workshop.h"
#include "support/Command.h"
#include "support/Payload.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace explorer::reduce {

constexpr StringLiteral runner =
    " | mlir-runner -entry-point-result=void -shared-libs=%mlir_c_runner_utils,%mlir_runner_utils";

/// Adds the commands that run the output and, for comparison, the input. The
/// payload gains whatever they need.
static LogicalResult
addRunners(std::vector<std::string> &commands, Document &document,
           const protocol::StockFileRequestMiscompile &miscompile) {
  Workshop workshop(document);
  OwningOpRef<Operation *> input = workshop.parse(document.payload);
  OwningOpRef<Operation *> output = workshop.parse(miscompile.output);
  if (!isa_and_present<ModuleOp>(input.get()) ||
      !isa_and_present<ModuleOp>(output.get()))
    return failure();
  bool hasSchedule =
      llvm::any_of(cast<ModuleOp>(*input).getOps(),
                   [](Operation &op) { return isSchedule(&op); });
  for (Operation *module : {*input, *output}) {
    OwningOpRef<Operation *> sequence = makeDecomposition(&workshop.context);
    changeLocations(*sequence, [&](Location) {
      return UnknownLoc::get(&workshop.context);
    });
    cast<ModuleOp>(module).push_back(sequence.release());
  }
  std::optional<std::string> extended = printedIfValid(*input);
  std::optional<std::vector<std::string>> passes =
      lowerAll({*input, *output}, miscompile.checksBounds);
  if (!extended || !passes)
    return failure();

  // mlir-runner cannot parse a schedule.
  auto afterSchedules = passes->begin();
  for (auto pass = passes->begin(); pass != passes->end(); ++pass)
    if (StringRef(*pass).contains(decomposition)) {
      document.payload = *extended;
      afterSchedules = pass + 1;
      hasSchedule = true;
    }
  if (hasSchedule)
    passes->insert(afterSchedules, "test-transform-dialect-erase-schedule");
  std::string pipeline =
      "--pass-pipeline=builtin.module(" + llvm::join(*passes, ",") + ")";
  commands.front() += " | mlir-opt " + joinFlags(pipeline) + runner.str();
  // A lowering with the pass at fault would show the wrong value twice.
  if (!StringRef(pipeline).contains(miscompile.blamed))
    commands.push_back(stockCommand({pipeline}, document) + runner.str());
  return success();
}

static const Handler<protocol::StockFileRequest> report([](auto request,
                                                           auto reply) {
  Document &document = request.document;
  Pipeline pipeline(document.flags);
  if (!findChunks(document.payload).empty() &&
      !pipeline.valueOf("split-input-file"))
    pipeline.settings.emplace_back("--split-input-file");
  std::vector<std::string> commands{
      stockCommand(pipeline.arguments(), document)};
  bool runs = request.miscompile &&
              succeeded(addRunners(commands, document, *request.miscompile));
  reply.send(
      {stockFile(commands, "Reduced", document.payload, document.files), runs});
});

} // namespace explorer::reduce
