#include "check/Recorder.h"
#include "upstream/Hooks.h"

#include "mlir/Dialect/Transform/IR/TransformOps.h"

using namespace mlir;

namespace explorer::check {

Recorder::Recorder(Setting setting) : Probe(setting) {
  detectChanges();
  auto &hook = upstream::hooks().runPasses;
  hook = [this, traced = hook](PassManager &manager, Operation *op,
                               auto proceed) -> LogicalResult {
    if (top || channel.isFinished())
      return traced(manager, op, proceed);
    top = op;
    history.emplace().record(noStep, top, top);
    LogicalResult result = traced(manager, op, proceed);
    conclude();
    top = nullptr;
    return result;
  };
}

static bool isAlternatives(const Step *step) {
  return step && isa_and_present<transform::AlternativesOp>(step->transform);
}

void Recorder::record(int step, int number, ArrayRef<Operation *> scope) {
  recorded = number;
  if (!scope.empty() && !driver.changes.hasDanglingUse())
    history->record(step, top, scope);
}

void Recorder::at(const Step &step, Point point) {
  if (!history)
    return;
  // An alternative that fails is thrown away, once its last step has been seen.
  if (std::exchange(attemptFailed, false))
    history->rollBack(attempts.back());
  if (!point.after) {
    // The parent may have made changes of its own since its last child.
    if (step.parent && !step.onClone && step.before != recorded)
      record(step.parent->id, step.before, step.scope);
    if (isAlternatives(&step))
      attempts.push_back(history->now());
    return;
  }
  if (isAlternatives(&step))
    attempts.pop_back();
  // A pass's scope may be wider than those of the steps inside it.
  if (step.changed && (step.pass || step.after != recorded))
    record(step.id, step.after, step.scope);
  attemptFailed = isAlternatives(step.parent) && step.status != Status::Ok;
}

void Recorder::conclude() {
  if (history && !channel.isFinished())
    use(*history);
  history.reset();
}

} // namespace explorer::check
