#include "trace/Tracer.h"
#include "support/Payload.h"
#include "upstream/Hooks.h"
#include "upstream/Private.h"

#include "mlir/Dialect/Transform/IR/TransformOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassInstrumentation.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace explorer {

StringRef Step::name() const {
  if (transform)
    return transform->getName().getStringRef();
  return pass->getArgument().empty() ? pass->getName() : pass->getArgument();
}

bool isAdaptor(const Pass &pass) {
  // Its class is private to upstream.
  return pass.getName().ends_with("OpToOpPassAdaptor");
}

/// Unlike an Action, this hears of a pass's result, its verifier included.
class Tracer::Instrumentation : public PassInstrumentation {
public:
  Instrumentation(Tracer &tracer, PassManager &manager)
      : tracer(tracer), manager(manager) {}
  ~Instrumentation() override { tracer.instrumented.erase(&manager); }

  void runBeforePass(Pass *pass, Operation *op) override {
    if (tracer.open.empty() && !op->getParentOp()) {
      tracer.outermost = pass;
      tracer.notify([&](StepObserver &observer) { observer.between(pass); });
    }
    if (!isAdaptor(*pass))
      tracer.beginPass(pass, op);
  }
  void runAfterPass(Pass *pass, Operation *) override {
    if (!isAdaptor(*pass))
      tracer.end(Status::Ok);
  }
  void runAfterPassFailed(Pass *pass, Operation *) override {
    if (!isAdaptor(*pass))
      tracer.end(Status::Definite);
  }

private:
  Tracer &tracer;
  PassManager &manager;
};

Tracer::Tracer() {
  upstream::hooks().runPasses = [this](PassManager &manager, Operation *op,
                                       auto proceed) -> LogicalResult {
    if (isPreparing)
      return proceed();
    if (open.empty() && beforePipeline) {
      llvm::SaveAndRestore preparing(isPreparing, true);
      if (failed(beforePipeline(manager, op)))
        return failure();
    }
    // PDL compiles its patterns with a pass, which is no step of the payload.
    bool isOnPayload =
        open.empty() || llvm::is_contained(current()->roots, rootOf(op));
    if (isOnPayload && instrumented.insert(&manager).second)
      manager.addInstrumentation(
          std::make_unique<Instrumentation>(*this, manager));
    if (!open.empty())
      return proceed();
    if (!std::exchange(isTakenUp, false))
      notify([&](StepObserver &observer) { observer.opened(op); });
    LogicalResult result = proceed();
    if (succeeded(result))
      notify([&](StepObserver &observer) { observer.between(nullptr); });
    notify([&](StepObserver &observer) { observer.closed(result); });
    return result;
  };
  upstream::hooks().applyTransform = [this](transform::TransformState &state,
                                            Operation *op, auto proceed) {
    beginTransform(state, op);
    DiagnosedSilenceableFailure result = proceed();
    if (result.isSilenceableFailure())
      end(Status::Silenceable, upstream::diagnosticsOf(result));
    else
      end(result.succeeded() ? Status::Ok : Status::Definite);
    return result;
  };
}

Tracer::~Tracer() { upstream::resetHooks(); }

Step &Tracer::push() {
  Step *parent = open.empty() ? nullptr : &open.back().step;
  Step &step = open.emplace_back().step;
  innermost = &step;
  step.id = count++;
  step.parent = parent;
  if (parent) {
    step.state = parent->state;
    step.roots = parent->roots;
    step.onClone = parent->onClone;
    step.matcher = parent->matcher;
  }
  return step;
}

static bool isInMatcher(Operation *op, Operation *caller) {
  auto foreachMatch = dyn_cast<transform::ForeachMatchOp>(caller);
  if (!foreachMatch)
    return isa<transform::CollectMatchingOp>(caller);
  StringAttr sequence = SymbolTable::getSymbolName(op->getParentOp());
  return llvm::any_of(foreachMatch.getMatchers().getAsRange<SymbolRefAttr>(),
                      [&](SymbolRefAttr matcher) {
                        return matcher.getLeafReference() == sequence;
                      });
}

void Tracer::beginTransform(transform::TransformState &state, Operation *op) {
  Frame *caller =
      !open.empty() && open.back().step.transform ? &open.back() : nullptr;
  Step &step = push();
  step.transform = op;
  step.state = &state;
  if (step.roots.empty())
    step.roots = {rootOf(state.getTopLevel())};
  if (caller) {
    bool startsRound = !op->getPrevNode();
    caller->round += startsRound;
    step.round = caller->round;
    step.matcher |= isInMatcher(op, caller->step.transform);
    if (isa<transform::AlternativesOp>(caller->step.transform)) {
      // Read at once, as a step of the alternative may consume this handle.
      if (startsRound)
        caller->clones = llvm::to_vector(
            state.getPayloadOps(op->getBlock()->getArgument(0)));
      step.roots = caller->clones;
      step.onClone = true;
    }
  }
  begin();
}

void Tracer::beginPass(Pass *pass, Operation *op) {
  Step &step = push();
  step.pass = pass;
  if (step.roots.empty())
    step.roots = {rootOf(op)};
  step.anchor = op;
  if (auto found = flagsOfPasses.find(outermost); found != flagsOfPasses.end())
    step.flags = found->second;
  begin();
}

void Tracer::begin() {
  notify([&](StepObserver &observer) { observer.began(open.back().step); });
  open.back().start = now();
}

void Tracer::end(Status status, ArrayRef<Diagnostic> failures) {
  Frame &frame = open.back();
  frame.step.status = status;
  frame.step.failures = failures;
  frame.step.milliseconds =
      std::chrono::duration<double, std::milli>(now() - frame.start).count();
  notify([&](StepObserver &observer) { observer.ended(frame.step); });
  innermost = frame.step.parent;
  open.pop_back();
}

void Tracer::notify(function_ref<void(StepObserver &)> event) {
  llvm::SaveAndRestore deaf(rewrites.isDeaf, true);
  Clock::time_point start = Clock::now();
  // What transform.print wrote must reach the host while its step is open.
  llvm::outs().flush();
  for (StepObserver *observer : observers)
    event(*observer);
  observing += Clock::now() - start;
}

} // namespace explorer
