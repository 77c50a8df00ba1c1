#include "replay/Handles.h"
#include "replay/Pipelines.h"
#include "replay/Probe.h"

using namespace mlir;

namespace explorer {

namespace {
class Details : public Probe {
public:
  Details(Setting setting, const Question &question)
      : Probe(setting), wanted(question.point), handles(driver.sources) {}

  void at(const Step &step, Point point) override {
    handles.follow(step, point.after);
    if (step.id != wanted.step)
      return;
    if (point.after != wanted.after) {
      if (step.name() == "transform.loop.pipeline")
        pipelines.emplace(step.roots);
      return;
    }
    Snapshot snapshot(step.roots);
    // Inside an alternative, the handles from outside hold ops of the original.
    for (const Step *outer = &step; outer->onClone; outer = outer->parent)
      for (Operation *root : outer->parent->roots)
        snapshot.addUnprinted(root);
    answerAndFinish({{"handles", handles.describe(step, point.after, snapshot)},
                     {"pipelines", pipelines ? pipelines->describe(snapshot)
                                             : json::Array()}});
  }

private:
  Point wanted;
  Handles handles;
  std::optional<PipelineRecorder> pipelines;
};
} // namespace

static const Command detailsCommand("details", replayWith<Details>);

} // namespace explorer
