// What is worth knowing of every step, but too slow or too risky to find out
// during the run itself.

#include "replay/AllocaPlacements.h"
#include "replay/Leftovers.h"
#include "replay/Probe.h"
#include "support/Payload.h"
#include "upstream/Private.h"

#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace explorer {

namespace {
class Survey : public Probe {
public:
  Survey(Setting setting, std::optional<Point> last)
      : Probe(setting), last(last) {
    detectChanges();
  }

  void at(const Step &step, Point point) override {
    lineage.follow(step, point.after);
    roots = step.roots;
    if (point.after)
      end(step);
    else
      begin(step);
    if (point == last)
      for (json::Object &group : listLeftovers(roots, lineage))
        channel.answer(std::move(group));
  }

private:
  /// What is known of one version of the IR.
  struct Version {
    std::optional<Message> error;
    std::shared_ptr<AllocaPlacements> allocas;
  };
  struct Running {
    json::Object item;
    /// The IR that this step itself last saw: before it, or after its last
    /// child.
    Version latest;
    std::optional<Message> brokeIR;
    std::vector<Message> findings;
  };

  /// Lays the change from the step's latest version to `now` at its door.
  void advance(Running &step, const Version &now) const {
    if (!step.latest.error && !step.brokeIR)
      step.brokeIR = now.error;
    if (now.allocas != step.latest.allocas)
      llvm::append_range(
          step.findings,
          now.allocas->movesSince(*step.latest.allocas, driver.sources));
    step.latest = now;
  }

  std::optional<Message> firstErrorIn(ArrayRef<Operation *> ops) {
    std::optional<Message> error;
    for (Operation *op : ops) {
      ScopedDiagnosticHandler handler(
          op->getContext(), [&](Diagnostic &diagnostic) {
            if (!error && diagnostic.getSeverity() == DiagnosticSeverity::Error)
              error = driver.sources.toMessage(diagnostic);
          });
      (void)verify(op);
    }
    return error;
  }

  /// `scope` is where it may differ from a version that was valid.
  const Version &versionNumbered(int number, ArrayRef<Operation *> scope) {
    if (number != currentNumber) {
      currentNumber = number;
      current.error = firstErrorIn(current.error ? ArrayRef(roots) : scope);
      current.allocas = std::make_shared<AllocaPlacements>(roots);
    }
    return current;
  }

  size_t sizeOf(const Step &step, Value handle) const {
    auto contents = upstream::contentsOf(*step.state, handle);
    return contents ? contents->size() : 0;
  }

  json::Value subjectOf(const Step &step) const {
    if (!step.matcher)
      return nullptr;
    if (step.parent->matcher)
      return *running.back().item.get("subject");
    // The op is being walked, so it exists.
    Block *matcher = step.transform->getBlock();
    auto contents =
        matcher->args_empty()
            ? std::nullopt
            : upstream::contentsOf(*step.state, matcher->getArgument(0));
    Operation *op = contents && !contents->empty()
                        ? dyn_cast<Operation *>(contents->front())
                        : nullptr;
    if (!op)
      return nullptr;
    return json::Object{{"name", jsonText(titleOf(op))},
                        {"place", driver.sources.placeOf(op->getLoc())}};
  }

  void begin(const Step &step) {
    if (step.id == 0)
      channel.answer({{"type", "counts"},
                      {"step", nullptr},
                      {"counts", countByDialect(roots)}});
    json::Array operands;
    bool appliedToNothing = false;
    if (auto op = dyn_cast_if_present<transform::TransformOpInterface>(
            step.transform)) {
      for (Value handle : op->getOperands())
        operands.push_back(json::Object{
            {"name", jsonText(driver.sources.nameOf(handle))},
            {"count", sizeOf(step, handle)},
            {"consumed", transform::isHandleConsumed(handle, op)}});
      auto target = op->getNumOperands()
                        ? upstream::contentsOf(*step.state, op->getOperand(0))
                        : std::nullopt;
      appliedToNothing = target && target->empty();
    }
    json::Object item{{"type", "step"},
                      {"id", step.id},
                      {"operands", std::move(operands)},
                      {"appliedToNothing", appliedToNothing},
                      {"subject", subjectOf(step)}};
    const Version &version = versionNumbered(step.before, roots);
    // A pass such as the inliner does its own work between its children.
    if (step.parent && step.roots == step.parent->roots)
      advance(running.back(), version);
    running.push_back({std::move(item), version});
  }

  void end(const Step &step) {
    Running own = running.pop_back_val();
    const Version &version = versionNumbered(step.after, step.scope);
    advance(own, version);
    if (!running.empty() && step.roots == step.parent->roots)
      running.back().latest = version;

    json::Array results;
    if (step.transform && step.status != Status::Definite)
      for (Value handle : step.transform->getResults())
        results.push_back(
            json::Object{{"name", jsonText(driver.sources.nameOf(handle))},
                         {"count", sizeOf(step, handle)}});
    own.item["results"] = std::move(results);
    own.item["valid"] = !version.error;
    own.item["brokeIR"] = own.brokeIR;
    own.item["findings"] = own.findings;
    channel.answer(std::move(own.item));
    if (step.changed && !step.onClone &&
        std::exchange(countedNumber, step.after) != step.after)
      channel.answer({{"type", "counts"},
                      {"step", step.id},
                      {"counts", countByDialect(roots)}});
  }

  std::optional<Point> last;
  Lineage lineage;
  SmallVector<Operation *, 1> roots;
  SmallVector<Running, 0> running;
  Version current;
  int currentNumber = 0;
  int countedNumber = 0;
};
} // namespace

std::unique_ptr<Probe> probeSurvey(Probe::Setting setting,
                                   const Question &question) {
  return std::make_unique<Survey>(setting, question.until);
}

} // namespace explorer
