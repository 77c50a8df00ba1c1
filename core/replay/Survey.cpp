// What is worth knowing of every step, but too slow or too risky to find out
// during the run itself. A step costs a look at its scope, not at the whole IR.

#include "replay/AllocaPlacements.h"
#include "replay/HandleSummary.h"
#include "replay/Leftovers.h"
#include "replay/Probe.h"

#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace explorer {

/// Whether a pass runs this one, and may be halfway through its own work.
static bool isInDynamicPipeline(const Step &step) {
  return step.pass && step.parent && step.parent->pass;
}

/// The verifier leaves these to the symbol table around the op.
static void verifySymbolUses(Operation *op) {
  SymbolTableCollection tables;
  op->walk([&](SymbolUserOpInterface user) {
    return WalkResult(user.verifySymbolUses(tables));
  });
}

namespace {
class Survey : public Probe {
public:
  Survey(Setting setting, const Question &) : Probe(setting) {
    detectChanges();
  }

  void at(const Step &step, Point point) override {
    lineage.follow(step, point.after);
    if (point.after)
      end(step);
    else
      begin(step);
  }

  void conclude() override {
    for (json::Object &group : listLeftovers(lineage))
      channel.answer(std::move(group));
  }

private:
  /// What is in one scope in one version of the IR.
  struct Contents {
    int number;
    SmallVector<Operation *, 1> scope;
    DialectCounts counts;
    AllocaPlacements allocas;
    /// What the rest of the IR sees of the scope: names and signatures.
    SmallVector<Attribute, 1> faces;
  };
  struct Running {
    json::Object item;
    std::shared_ptr<Contents> before;
    DialectCounts totalsBefore;
    /// Whether the IR was valid when this step last had it to itself.
    bool wasValid;
    /// The allocas whose move a step inside this one has accounted for.
    DenseSet<Location> moved;
  };

  std::shared_ptr<Contents> contentsOf(int number,
                                       ArrayRef<Operation *> scope) {
    if (!latest || latest->number != number || ArrayRef(latest->scope) != scope)
      latest = std::make_shared<Contents>(Contents{
          number, SmallVector<Operation *, 1>(scope), countByDialect(scope),
          AllocaPlacements(scope),
          llvm::map_to_vector<1>(scope, [](Operation *op) -> Attribute {
            return op->getAttrDictionary();
          })});
    return latest;
  }

  /// `scope` is where this version may differ from the one before, and has not
  /// passed mlir-opt's own verifier.
  void verifyVersion(int number, ArrayRef<Operation *> scope) {
    if (std::exchange(verifiedNumber, number) == number)
      return;
    error.reset();
    for (Operation *op : scope) {
      ScopedDiagnosticHandler handler(
          op->getContext(), [&](Diagnostic &diagnostic) {
            if (!error && diagnostic.getSeverity() == DiagnosticSeverity::Error)
              error = driver.sources.toMessage(diagnostic);
          });
      if (succeeded(verify(op)) && op->getParentOp())
        verifySymbolUses(op);
    }
  }

  void begin(const Step &step) {
    bool isOtherIR = !step.parent && step.before != verifiedNumber;
    if (isOtherIR)
      totals = countByDialect(step.roots);
    if (step.id == 0)
      channel.answer(
          {{"type", "counts"}, {"step", nullptr}, {"counts", toJSON(totals)}});
    if (isOtherIR && driver.verifiesInput)
      verifyVersion(step.before, {});
    verifyVersion(step.before,
                  isInDynamicPipeline(step) ? step.scope : step.roots);

    json::Object item = summarizeOperands(step, driver.sources);
    item["subject"] = step.matcher && step.parent->matcher
                          ? *running.back().item.get("subject")
                          : subjectOf(step, driver.sources);
    running.push_back({std::move(item),
                       contentsOf(step.before, step.scope),
                       totals,
                       !error,
                       {}});
  }

  void end(const Step &step) {
    Running own = running.pop_back_val();
    std::shared_ptr<Contents> after = contentsOf(step.after, step.scope);
    if (step.pass && step.status == Status::Ok && !step.parent && !error &&
        driver.verifiesPasses)
      verifyVersion(step.after, {});
    bool reachesOthers = step.transform && after->faces != own.before->faces;
    verifyVersion(step.after, error || reachesOthers ? step.roots : step.scope);
    own.item["type"] = "step";
    own.item["id"] = step.id;
    own.item["results"] = summarizeResults(step, driver.sources);
    own.item["valid"] = !error;
    own.item["brokeIR"] = own.wasValid ? error : std::nullopt;
    own.item["findings"] =
        step.changed ? after->allocas.movesSince(own.before->allocas, own.moved,
                                                 driver.sources)
                     : std::vector<Message>();
    channel.answer(std::move(own.item));

    if (!running.empty() && step.roots == step.parent->roots) {
      running.back().wasValid = !error;
      running.back().moved.insert_range(own.moved);
    }
    if (!step.changed || step.scope.empty() || step.onClone ||
        isInDynamicPipeline(step))
      return;
    totals = std::move(own.totalsBefore);
    for (const auto &[dialect, count] : own.before->counts)
      totals[dialect] -= count;
    if (step.scope == step.roots)
      totals.clear();
    for (const auto &[dialect, count] : after->counts)
      totals[dialect] += count;
    if (std::exchange(countedNumber, step.after) != step.after)
      channel.answer(
          {{"type", "counts"}, {"step", step.id}, {"counts", toJSON(totals)}});
  }

  Lineage lineage;
  SmallVector<Running, 0> running;
  std::shared_ptr<Contents> latest;
  DialectCounts totals;
  int countedNumber = 0;
  /// The verifier's first error on the version that was verified last.
  std::optional<Message> error;
  int verifiedNumber = 0;
};
} // namespace

static const Command surveyCommand("survey", replayWith<Survey>);

} // namespace explorer
