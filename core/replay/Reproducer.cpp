// One file on which stock mlir-opt does what a step did.

#include "dialect/Extension.h"
#include "document/Flags.h"
#include "document/StockFile.h"
#include "protocol/replay.h"
#include "record/Builder.h"
#include "record/Listing.h"
#include "replay/Probe.h"
#include "support/Payload.h"

#include "mlir/Dialect/Transform/IR/TransformOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace explorer {

constexpr StringLiteral payloadTag = "payload";

static std::string textOf(Pass &pass) {
  std::string text;
  llvm::raw_string_ostream out(text);
  pass.printAsTextualPipeline(out);
  return text;
}

/// Nests a pass as deep as the op that it ran on.
static std::string pipelineFor(std::string pass, Operation *anchor) {
  for (Operation *op = anchor; op; op = op->getParentOp())
    pass = (op->getName().getStringRef() + "(" + pass + ")").str();
  // The parser puts a module around anything else.
  return isa<ModuleOp>(rootOf(anchor)) ? pass : "builtin.module(" + pass + ")";
}

namespace {
class Reproducer : public Probe {
public:
  Reproducer(const Setting &setting, const protocol::ReproducerRequest &request,
             Reply<protocol::ReproducerAnswer> reply)
      : Probe(setting), wanted(request.step), reply(reply) {}

  /// A pass is written with the record's IR, so the replay is only for its
  /// text.
  bool takesOtherIR() const override { return true; }

  void at(const Step &step, Side side) override {
    if (step.id < wanted)
      return;
    // The interpreter is written once it has found its schedule, if it does.
    if (step.pass && side == Side::Before &&
        step.name() == "transform-interpreter")
      return;
    bool isRunsIR =
        recorded.version.fingerprint == driver.recorder.version.fingerprint;
    if (step.pass && recorded.version.isKept)
      writeRecorded(step);
    else if (!isRunsIR)
      reply.fail("This takes a second run, and that run came to other IR");
    else if (step.transform)
      writeSchedule(step);
    else
      write(rootOf(step.anchor)->clone(),
            pipelineFor(textOf(*step.pass), step.anchor), step);
  }

private:
  void writeRecorded(const Step &step) {
    record::Builder builder(recorded, step.anchor->getContext());
    OwningOpRef<Operation *> ir = builder.build(recorded.version.root);
    if (!ir)
      return reply.fail(*builder.elements.failure);
    Operation *anchor = nullptr;
    ir->walk([&](Operation *op) {
      if (builder.serialOf(op) == recorded.moment.anchor &&
          op->getName() == step.anchor->getName())
        anchor = op;
    });
    if (!anchor)
      return reply.fail(
          "This takes a second run, and that run went another way");
    std::string pipeline = pipelineFor(textOf(*step.pass), anchor);
    write(std::move(ir), pipeline, step);
  }

  /// `entry` is the outermost Transform step, so nothing has been changed yet.
  void writeSchedule(const Step &entry) {
    const Step &interpreter = *entry.parent;
    std::string pass = textOf(*interpreter.pass);
    Operation *payload = entry.roots.front();
    Operation *schedule = rootOf(entry.transform);
    if (schedule == payload)
      return write(payload->clone(), pipelineFor(pass, interpreter.anchor),
                   interpreter);

    // Side by side, and not one in the other, so that the schedule cannot match
    // or rewrite itself.
    auto both = ModuleOp::create(payload->getLoc());
    IRMapping copies;
    both.push_back(payload->clone(copies));
    both.push_back(schedule->clone());
    copies.lookup(entry.state->getTopLevel())
        ->setAttr(transform::TransformDialect::kTargetTagAttrName,
                  StringAttr::get(payload->getContext(), payloadTag));
    StringRef option = "debug-payload-root-tag=";
    size_t value = pass.find(option) + option.size();
    pass.replace(value, pass.find_first_of(" }", value) - value, payloadTag);
    write(both.getOperation(), pipelineFor(pass, both), interpreter);
  }

  void write(OwningOpRef<Operation *> ir, const std::string &pipeline,
             const Step &step) {
    useUpstreamOps(*ir);
    std::vector<std::string> arguments{"--pass-pipeline=" + pipeline};
    // The flags that change how the file is read or checked.
    for (const std::string &flag : splitFlags(driver.document.flags))
      for (StringRef kept :
           {"allow-unregistered-dialect", "verify-each", "irdl-file="})
        if (StringRef(flag).ltrim('-').starts_with(kept))
          arguments.push_back(flag);
    std::vector<File> files;
    if (StringRef dialect = dialectOf(driver.document); !dialect.empty())
      files.push_back({dialectFile.str(), dialect.str()});

    OpPrintingFlags whole;
    whole.elideLargeElementsAttrs(std::numeric_limits<int64_t>::max());
    whole.elideLargeResourceString(std::numeric_limits<int64_t>::max());
    reply.send({stockFile(stockCommand(arguments, driver.document),
                          "Reproduces '" + step.name().str() + "'",
                          printIR(*ir, whole), files)});
    reply.finish();
  }

  int wanted;
  Reply<protocol::ReproducerAnswer> reply;
};
} // namespace

static const Handler<protocol::ReproducerRequest>
    reproducer(replayWith<Reproducer>);

} // namespace explorer
