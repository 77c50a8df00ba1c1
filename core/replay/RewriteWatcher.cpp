#include "replay/RewriteWatcher.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace explorer {

namespace {
/// Keeps the reason of the latest match failure, and passes everything on.
struct ReasonListener : RewriterBase::ForwardingListener {
  using ForwardingListener::ForwardingListener;

  void notifyMatchFailure(Location location,
                          function_ref<void(Diagnostic &)> explain) override {
    Diagnostic diagnostic(location, DiagnosticSeverity::Remark);
    explain(diagnostic);
    reason = diagnostic.str();
    ForwardingListener::notifyMatchFailure(location, explain);
  }

  std::string reason;
};
} // namespace

RewriteWatcher::RewriteWatcher(Listener &listener) : listener(listener) {
  upstream::Hooks &hooks = upstream::hooks();
  hooks.driveGreedily = [this](auto proceed) {
    llvm::SaveAndRestore driving(inGreedyDriver, true);
    LogicalResult result = proceed();
    if (!inAttempt)
      this->listener.settled();
    return result;
  };
  hooks.isDead = [this](Operation *op, auto proceed) {
    return inGreedyDriver ? watch("erase", op, false, proceed) : proceed();
  };
  hooks.fold = [this](Operation *op, auto proceed) {
    auto fold = [&] { return succeeded(proceed()); };
    return success(inGreedyDriver ? watch("fold", op, false, fold) : fold());
  };
  hooks.tryFold = [this](Operation *op, auto proceed) {
    return success(
        watch("fold", op, true, [&] { return succeeded(proceed()); }));
  };
  hooks.applyPatterns = [this](Operation *op, PatternRewriter &rewriter,
                               upstream::PatternCallbacks given, auto proceed) {
    return inAttempt ? proceed(given)
                     : watchPatterns(op, rewriter, given, proceed);
  };
}

RewriteWatcher::~RewriteWatcher() {
  upstream::Hooks &hooks = upstream::hooks();
  hooks.driveGreedily = nullptr;
  hooks.isDead = nullptr;
  hooks.fold = hooks.tryFold = nullptr;
  hooks.applyPatterns = nullptr;
}

RewriteWatcher::Attempt RewriteWatcher::begin(StringRef kind, OperationName op,
                                              bool inConversion) {
  // Set first, as a listener that prints runs the verifier, which may fold.
  inAttempt = true;
  listener.settled();
  listener.willAttempt(count);
  return {count++, kind, nullptr, op, inConversion, false, ""};
}

void RewriteWatcher::end(Attempt &attempt, bool applied) {
  attempt.applied = applied;
  listener.didAttempt(attempt);
  // A pattern has made its changes. For a fold, the driver is about to.
  if (attempt.pattern)
    listener.settled();
  inAttempt = false;
}

bool RewriteWatcher::watch(StringRef kind, Operation *op, bool inConversion,
                           function_ref<bool()> attempt) {
  if (inAttempt)
    return attempt();
  Attempt record = begin(kind, op->getName(), inConversion);
  end(record, attempt());
  return record.applied;
}

LogicalResult RewriteWatcher::watchPatterns(
    Operation *op, PatternRewriter &rewriter, upstream::PatternCallbacks given,
    upstream::Proceed<LogicalResult(upstream::PatternCallbacks)> proceed) {
  OperationName name = op->getName();
  OpBuilder::Listener *original = rewriter.getListener();
  ReasonListener reasons(original);
  std::optional<Attempt> attempt;

  auto canApply = [&](const Pattern &pattern) {
    if (given.canApply && !given.canApply(pattern))
      return false;
    attempt = begin("pattern", name, rewriter.canRecoverFromRewriteFailure());
    attempt->pattern = &pattern;
    reasons.reason.clear();
    return true;
  };
  auto finish = [&](bool applied) {
    if (!attempt)
      return;
    attempt->reason = reasons.reason;
    end(*attempt, applied);
    attempt.reset();
  };
  auto onFailure = [&](const Pattern &pattern) {
    finish(false);
    if (given.onFailure)
      given.onFailure(pattern);
  };
  // A conversion legalizes the pattern's new ops in here, with attempts of
  // their own.
  auto onSuccess = [&](const Pattern &pattern) {
    finish(true);
    return given.onSuccess ? given.onSuccess(pattern) : success();
  };
  rewriter.setListener(&reasons);
  LogicalResult result = proceed({canApply, onFailure, onSuccess});
  rewriter.setListener(original);
  return result;
}

} // namespace explorer
