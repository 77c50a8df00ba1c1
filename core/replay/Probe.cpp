#include "replay/Probe.h"

using namespace mlir;

namespace explorer {

bool fromJSON(const json::Value &value, Point &point, json::Path path) {
  json::ObjectMapper mapper(value, path);
  std::string side;
  if (!mapper || !mapper.map("step", point.step) || !mapper.map("side", side))
    return false;
  point.after = side == "after";
  return true;
}

bool fromJSON(const json::Value &value, Question &question, json::Path path) {
  json::ObjectMapper mapper(value, path);
  return mapper && mapper.mapOptional("points", question.points) &&
         mapper.mapOptional("point", question.point) &&
         mapper.mapOptional("step", question.step) &&
         mapper.mapOptional("attempt", question.attempt) &&
         mapper.mapOptional("line", question.line) &&
         mapper.mapOptional("query", question.query) &&
         mapper.mapOptional("scoped", question.scoped) &&
         mapper.map("until", question.until);
}

namespace {
class Replay : public StepObserver {
public:
  Replay(Probe &probe, std::optional<Point> until, Channel &channel)
      : probe(probe), until(until), channel(channel) {}

  void began(Step &step) override { reach(step, {step.id, false}); }
  void ended(Step &step) override { reach(step, {step.id, true}); }

  void conclude() {
    if (!channel.isFinished())
      probe.conclude();
    channel.finish();
  }

private:
  void reach(const Step &step, Point point) {
    if (channel.isFinished())
      return;
    probe.at(step, point);
    if (until == point && !probe.goesPastEnd())
      conclude();
  }

  Probe &probe;
  std::optional<Point> until;
  Channel &channel;
};
} // namespace

void replay(Document document, ProbeFactory factory, const Question &question,
            Channel &channel) {
  prepare(document);
  if (std::optional<Message> refusal = checkLimits(document))
    return channel.fail(refusal->text);
  Driver driver(document);
  std::unique_ptr<Probe> probe = factory({driver, channel}, question);
  Replay observer(*probe, question.until, channel);
  driver.tracer.add(observer);
  // The first run has reported the diagnostics and the result.
  Driver::Listener deaf;
  (void)driver.run(llvm::nulls(), deaf);
  observer.conclude();
}

} // namespace explorer
