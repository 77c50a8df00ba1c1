// The patterns and folds inside one step.

#include "replay/Probe.h"
#include "replay/RewriteWatcher.h"
#include "replay/Snapshot.h"

#include <map>

using namespace mlir;

namespace explorer {

/// A step that never ends has no end to its rewrites either.
constexpr size_t mostRewrites = 20'000;

static std::string nameOf(const RewriteWatcher::Attempt &attempt) {
  StringRef op = attempt.op.getStringRef();
  if (!attempt.pattern)
    return ((attempt.kind == "fold" ? "fold " : "erase dead ") + op).str();
  std::string name = attempt.pattern->getDebugName().str();
  for (StringRef noise : {"(anonymous namespace)::", "{anonymous}::", "mlir::"})
    for (size_t at = name.find(noise); at != std::string::npos;
         at = name.find(noise, at))
      name.erase(at, noise.size());
  // A pattern that was given as a function has no name of its own.
  if (name.empty() || StringRef(name).ends_with("FnPattern"))
    return (op + " pattern").str();
  return name;
}

namespace {
/// Watches the rewrites of one step.
class RewriteProbe : public Probe, public RewriteWatcher::Listener {
public:
  RewriteProbe(Setting setting, const Question &question)
      : Probe(setting), wanted(question.step) {}

  void at(const Step &step, Point point) override {
    // The roots change inside transform.alternatives.
    roots = point.after && step.parent ? step.parent->roots : step.roots;
    if (step.id != wanted)
      return;
    if (!point.after) {
      watcher.emplace(*this);
      return;
    }
    roots = step.roots;
    watcher.reset();
    conclude();
    channel.finish();
  }

  /// The step may be the one that hung, and how it got there is the question.
  bool goesPastEnd() const override { return watcher.has_value(); }

protected:
  SmallVector<Operation *, 1> roots;

private:
  int wanted;
  std::optional<RewriteWatcher> watcher;
};

class Rewrites : public RewriteProbe {
public:
  using RewriteProbe::RewriteProbe;

  void didAttempt(const RewriteWatcher::Attempt &attempt) override {
    StringRef op = attempt.op.getStringRef();
    if (channel.isFinished())
      return;
    if (attempt.applied)
      applied.push_back(json::Object{{"attempt", attempt.number},
                                     {"kind", attempt.kind},
                                     {"name", jsonText(nameOf(attempt))},
                                     {"op", jsonText(op)},
                                     {"hasDiff", !attempt.inConversion}});
    else if (attempt.pattern)
      ++rejections[{op.str(), nameOf(attempt), attempt.reason}];
    if (applied.size() == mostRewrites) {
      conclude();
      channel.finish();
    }
  }

  void conclude() override {
    json::Array rejected;
    for (const auto &[key, count] : rejections) {
      const auto &[op, name, reason] = key;
      rejected.push_back(json::Object{{"name", jsonText(name)},
                                      {"op", jsonText(op)},
                                      {"reason", jsonText(reason)},
                                      {"count", count}});
    }
    bool truncated = applied.size() == mostRewrites;
    channel.answer({{"applied", std::move(applied)},
                    {"rejected", std::move(rejected)},
                    {"truncated", truncated}});
  }

private:
  json::Array applied;
  std::map<std::array<std::string, 3>, size_t> rejections;
};

class RewriteTexts : public RewriteProbe {
public:
  RewriteTexts(Setting setting, const Question &question)
      : RewriteProbe(setting, question), attempt(question.attempt) {}

  void willAttempt(int number) override {
    if (number == attempt)
      before = printIR(roots);
  }

  void settled() override {
    std::optional<std::string> text = std::exchange(before, std::nullopt);
    if (text)
      answerAndFinish(
          {{"before", jsonText(*text)}, {"after", jsonText(printIR(roots))}});
  }

  void conclude() override { settled(); }

private:
  int attempt;
  std::optional<std::string> before;
};
} // namespace

static const Command rewritesCommand("rewrites", replayWith<Rewrites>);

static const Command rewriteTextsCommand("rewriteTexts",
                                         replayWith<RewriteTexts>);

} // namespace explorer
