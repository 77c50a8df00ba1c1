#include "replay/Probe.h"
#include "replay/Snapshot.h"

using namespace mlir;

namespace explorer {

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

} // namespace

static const Command textsCommand("texts", replayWith<Texts>);

} // namespace explorer
