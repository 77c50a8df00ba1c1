// The steps that change how often an op or a text occurs.

#include "replay/Probe.h"
#include "replay/RunningTotal.h"
#include "replay/Snapshot.h"
#include "support/Payload.h"

using namespace mlir;

namespace explorer {

/// Functions that are printed apart each repeat the aliases that they use, so a
/// text in one is counted more often. Only large IR is worth that.
constexpr size_t opsCountedAsOneText = 10000;

namespace {
class Search : public Probe {
public:
  Search(Setting setting, const Question &question)
      : Probe(setting), query(question.query) {
    detectChanges();
  }

  void at(const Step &step, Point point) override {
    if (step.id == 0 && !point.after) {
      size_t ops = 0;
      walkPayload(step.roots, [&](Operation *) { ++ops; });
      counts.isAdditive = ops > opsCountedAsOneText;
    }
    size_t count = counts.at(step, point.after);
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
  RunningTotal counts{
      [this](ArrayRef<Operation *> ops) { return countIn(ops); }};
  SmallVector<Counts> running;
};

} // namespace

static const Command searchCommand("search", replayWith<Search>);

} // namespace explorer
