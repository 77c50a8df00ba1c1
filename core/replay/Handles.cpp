#include "replay/Handles.h"
#include "support/Payload.h"
#include "upstream/Private.h"

using namespace mlir;

namespace explorer {

/// The handles that `op`'s block has defined before it.
static SmallVector<Value> definedBefore(Operation *op) {
  SmallVector<Value> handles(op->getBlock()->getArguments());
  for (Operation &earlier :
       llvm::make_range(op->getBlock()->begin(), op->getIterator()))
    llvm::append_range(handles, earlier.getResults());
  return handles;
}

void Handles::follow(const Step &step, bool after) {
  if (after) {
    noteEnds(step);
    return;
  }
  // An op ends its handles before it runs the steps inside it.
  if (step.parent)
    noteEnds(*step.parent);
  // A block that runs again defines its handles anew.
  if (step.transform && !step.transform->getPrevNode()) {
    for (Value handle : step.transform->getBlock()->getArguments())
      ends.erase(handle);
    for (Operation &op : *step.transform->getBlock())
      for (Value handle : op.getResults())
        ends.erase(handle);
  }
}

void Handles::noteEnds(const Step &cause) {
  if (!cause.transform)
    return;
  auto op = cast<transform::TransformOpInterface>(cause.transform);
  SmallVector<OpOperand *> consumed = op.getConsumedHandleOpOperands();
  if (consumed.empty())
    return;
  for (OpOperand *operand : consumed)
    ends.try_emplace(operand->get(), End{cause.id, true});
  for (Value handle : upstream::invalidatedHandlesOf(*cause.state))
    ends.try_emplace(handle, End{cause.id, false});
}

static json::Object describeEntry(transform::MappedValue held,
                                  const Snapshot &snapshot) {
  std::string label;
  Operation *op = nullptr;
  if (auto parameter = dyn_cast<Attribute>(held)) {
    llvm::raw_string_ostream(label) << parameter;
  } else if (auto value = dyn_cast<Value>(held)) {
    op = snapshot.ownerOf(value);
    if (!op)
      label = "(erased value)";
    else if (auto result = dyn_cast<OpResult>(value))
      label = "result " + std::to_string(result.getResultNumber()) + " of " +
              titleOf(op);
    else
      label = "argument " +
              std::to_string(cast<BlockArgument>(value).getArgNumber()) +
              " of " + titleOf(op);
  } else {
    op = cast<Operation *>(held);
    label = snapshot.exists(op) ? titleOf(op) : "(erased op)";
  }
  return json::Object{{"label", jsonText(label)},
                      {"line", snapshot.lineOf(op)}};
}

std::optional<json::Object> Handles::describe(Value handle, const Step &step,
                                              const Snapshot &snapshot) const {
  auto end = ends.find(handle);
  bool live = end == ends.end();
  auto contents = upstream::contentsOf(*step.state, handle);
  // An op that failed for good has not set its results.
  if (live && !contents)
    return std::nullopt;

  StringRef kind = "op";
  if (isa<transform::TransformParamTypeInterface>(handle.getType()))
    kind = "param";
  else if (isa<transform::TransformValueHandleTypeInterface>(handle.getType()))
    kind = "value";
  StringRef state = "live";
  json::Array entries;
  if (live) {
    DenseSet<void *> seen;
    for (transform::MappedValue held : *contents) {
      json::Object entry = describeEntry(held, snapshot);
      entry["duplicate"] =
          !seen.insert(held.getOpaqueValue()).second && kind != "param";
      entries.push_back(std::move(entry));
    }
  } else {
    state = end->second.consumed ? "consumed" : "invalidated";
  }
  std::string type;
  llvm::raw_string_ostream(type) << handle.getType();
  return json::Object{
      {"name", jsonText(sources.nameOf(handle))},
      {"kind", kind},
      {"type", jsonText(type)},
      {"place", sources.placeOf(handle.getLoc()).value_or(Place{"schedule"})},
      {"state", state},
      {"endedBy", live ? nullptr : json::Value(end->second.step)},
      {"entries", std::move(entries)}};
}

json::Array Handles::describe(const Step &step, bool after,
                              const Snapshot &snapshot) const {
  SmallVector<Value> inScope;
  for (const Step *at = &step; at; at = at->parent) {
    Operation *op = at->transform;
    if (!op)
      continue;
    SmallVector<Value> defined = definedBefore(op);
    if (at == &step && after)
      llvm::append_range(defined, op->getResults());
    inScope.insert(inScope.begin(), defined.begin(), defined.end());
    if (op->getParentOp()->hasTrait<OpTrait::IsIsolatedFromAbove>())
      break;
  }
  json::Array handles;
  for (Value handle : inScope)
    if (std::optional<json::Object> described =
            describe(handle, step, snapshot))
      handles.push_back(std::move(*described));
  return handles;
}

} // namespace explorer
