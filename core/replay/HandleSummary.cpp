#include "replay/HandleSummary.h"
#include "support/Payload.h"
#include "upstream/Private.h"

using namespace mlir;

namespace explorer {

static json::Object summarize(Value handle, const Step &step,
                              const Sources &sources) {
  auto contents = upstream::contentsOf(*step.state, handle);
  return json::Object{{"name", jsonText(sources.nameOf(handle))},
                      {"count", contents ? contents->size() : 0}};
}

json::Object summarizeOperands(const Step &step, const Sources &sources) {
  json::Array operands;
  bool appliedToNothing = false;
  auto op =
      dyn_cast_if_present<transform::TransformOpInterface>(step.transform);
  if (op && op->getNumOperands() != 0) {
    for (Value handle : op->getOperands()) {
      json::Object operand = summarize(handle, step, sources);
      operand["consumed"] = transform::isHandleConsumed(handle, op);
      operands.push_back(std::move(operand));
    }
    auto target = upstream::contentsOf(*step.state, op->getOperand(0));
    appliedToNothing = target && target->empty();
  }
  return json::Object{{"operands", std::move(operands)},
                      {"appliedToNothing", appliedToNothing}};
}

json::Array summarizeResults(const Step &step, const Sources &sources) {
  json::Array results;
  if (step.transform && step.status != Status::Definite)
    for (Value handle : step.transform->getResults())
      results.push_back(summarize(handle, step, sources));
  return results;
}

json::Value subjectOf(const Step &step, const Sources &sources) {
  if (!step.matcher || step.transform->getBlock()->args_empty())
    return nullptr;
  auto contents = upstream::contentsOf(
      *step.state, step.transform->getBlock()->getArgument(0));
  // The op is being walked, so it exists.
  Operation *op = contents && !contents->empty()
                      ? dyn_cast<Operation *>(contents->front())
                      : nullptr;
  if (!op)
    return nullptr;
  return json::Object{{"name", jsonText(titleOf(op))},
                      {"place", sources.placeOf(op->getLoc())}};
}

} // namespace explorer
