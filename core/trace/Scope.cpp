#include "trace/Scope.h"
#include "upstream/Private.h"

#include "mlir/Dialect/Transform/IR/TransformOps.h"
#include "mlir/Dialect/Transform/Interfaces/MatchInterfaces.h"

using namespace mlir;

namespace explorer {

/// Whether all that the op does to the IR is done by the steps inside it.
static bool leavesIRAlone(Operation *op) {
  using namespace transform;
  if (isa<NamedSequenceOp, SequenceOp, IncludeOp, ForeachOp, ForeachMatchOp,
          CollectMatchingOp, ApplyRegisteredPassOp, MatchOpInterface>(op))
    return true;
  auto effects = dyn_cast<MemoryEffectOpInterface>(op);
  return effects && op->getNumRegions() == 0 &&
         !doesModifyPayload(cast<TransformOpInterface>(op));
}

static bool runsOtherSteps(Operation *op) {
  return llvm::any_of(op->getRegions(), [](Region &region) {
    return !region.getOps<transform::TransformOpInterface>().empty();
  });
}

static void listMembers(Operation *op, std::vector<Operation *> &members) {
  members.push_back(op);
  if (auto module = dyn_cast<ModuleOp>(op))
    for (Operation &nested : module.getOps())
      listMembers(&nested, members);
}

/// The outermost op around this one that is not a module, if it is isolated.
static Operation *memberAround(Operation *op) {
  Operation *member = nullptr;
  for (; op; op = op->getParentOp())
    if (!isa<ModuleOp>(op))
      member = op;
  return member && member->hasTrait<OpTrait::IsIsolatedFromAbove>() ? member
                                                                    : nullptr;
}

/// Holds null if a target is in no member, or may not be touched.
static SmallPtrSet<Operation *, 4> membersReachedBy(const Step &step) {
  SmallPtrSet<Operation *, 4> reached;
  for (Value handle : step.transform->getOperands()) {
    auto contents = upstream::contentsOf(*step.state, handle);
    if (!contents || upstream::isInvalidated(*step.state, handle))
      return {nullptr};
    for (transform::MappedValue held : *contents) {
      if (auto *op = dyn_cast<Operation *>(held))
        reached.insert(memberAround(op));
      else if (auto value = dyn_cast<Value>(held))
        reached.insert(memberAround(value.getParentBlock()->getParentOp()));
    }
  }
  return reached;
}

void TransformScope::begin(Step &step) {
  if (step.matcher || leavesIRAlone(step.transform))
    return;
  step.scope = step.roots;
  if (step.onClone || runsOtherSteps(step.transform))
    return;
  SmallPtrSet<Operation *, 4> reached = membersReachedBy(step);
  if (reached.empty() || reached.contains(nullptr))
    return;
  listMembers(step.roots.front(), members);
  auto scope = llvm::filter_to_vector<1>(
      members, [&](Operation *member) { return reached.contains(member); });
  if (scope.size() == reached.size())
    step.scope = std::move(scope);
  else
    members.clear();
}

void TransformScope::end(Step &step) const {
  if (members.empty())
    return;
  std::vector<Operation *> now;
  now.reserve(members.size());
  listMembers(step.roots.front(), now);
  if (now == members)
    return;
  DenseSet<Operation *> others(members.begin(), members.end());
  for (Operation *member : step.scope)
    others.erase(member);
  step.scope.clear();
  for (Operation *member : now)
    if (!others.erase(member))
      step.scope.push_back(member);
  if (step.scope.empty() || !others.empty() ||
      llvm::any_of(step.scope, llvm::IsaPred<ModuleOp>))
    step.scope = step.roots;
}

} // namespace explorer
