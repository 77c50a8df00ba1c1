// The questions that are answered from the printed IR.

#include "replay/Probe.h"
#include "replay/Snapshot.h"
#include "support/Payload.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;

namespace explorer {

/// A schedule in the payload names ops too, and would make every edit of it a
/// difference.
static std::string printPayload(ArrayRef<Operation *> roots) {
  std::string text;
  for (Operation *root : roots)
    text += printIR(cloneWithoutSchedule(root).get());
  return text;
}

namespace {
class Texts : public Probe {
public:
  Texts(Setting setting, const Question &question)
      : Probe(setting), scoped(question.scoped) {
    for (Point point : question.points)
      wanted.insert({point.step, point.after});
  }

  void at(const Step &step, Point point) override {
    if (wanted.erase({point.step, point.after}))
      channel.answer({{"step", step.id},
                      {"side", point.after ? "after" : "before"},
                      {"text", jsonText(printIR(scoped && !step.scope.empty()
                                                    ? step.scope
                                                    : step.roots))}});
    if (wanted.empty())
      channel.finish();
  }

private:
  DenseSet<std::pair<int, int>> wanted;
  bool scoped;
};

class Search : public Probe {
public:
  Search(Setting setting, const Question &question)
      : Probe(setting), query(question.query) {
    detectChanges();
  }

  void at(const Step &step, Point point) override {
    auto [entry, isNew] =
        counts.try_emplace(point.after ? step.after : step.before);
    if (isNew)
      entry->second = countIn(step.roots);
    size_t count = entry->second;
    if (!point.after)
      return running.push_back({count, count});
    Counts own = running.pop_back_val();
    // What its children account for is not told again.
    if (count != own.accountedFor)
      channel.answer(
          {{"step", step.id}, {"before", own.accountedFor}, {"after", count}});
    if (!running.empty() && step.roots == step.parent->roots)
      running.back().accountedFor += count - own.before;
  }

private:
  struct Counts {
    size_t before;
    size_t accountedFor;
  };

  size_t countIn(ArrayRef<Operation *> roots) const {
    size_t count = 0;
    walkPayload(roots, [&](Operation *op) {
      count += op->getName().getStringRef() == query;
    });
    // The printer leaves out some ops, and the prefixes of others.
    return count || query.empty() ? count
                                  : StringRef(printPayload(roots)).count(query);
  }

  std::string query;
  DenseMap<int, size_t> counts;
  SmallVector<Counts> running;
};

class Digests : public Probe {
public:
  Digests(Setting setting, const Question &) : Probe(setting) {
    detectChanges();
  }

  void at(const Step &step, Point point) override {
    if (!point.after)
      return;
    auto [entry, isNew] = digests.try_emplace(step.after);
    if (isNew)
      entry->second = llvm::xxh3_64bits(printPayload(step.roots));
    channel.answer(
        {{"step", step.id}, {"digest", llvm::utohexstr(entry->second)}});
  }

private:
  DenseMap<int, uint64_t> digests;
};
} // namespace

static const Command textsCommand("texts", replayWith<Texts>);

static const Command searchCommand("search", replayWith<Search>);

static const Command digestsCommand("digests", replayWith<Digests>);

} // namespace explorer
