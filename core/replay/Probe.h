#pragma once

#include "driver/Driver.h"
#include "support/Command.h"

namespace explorer {

/// A moment of a run.
struct Point {
  int step = 0;
  bool after = false;

  bool operator==(const Point &other) const {
    return step == other.step && after == other.after;
  }
};

bool fromJSON(const json::Value &value, Point &point, json::Path path);

/// Answers one question about a run by following it a second time. Steps have
/// the same ids in every run of a document, so a point names the same moment.
class Probe {
public:
  struct Setting {
    Driver &driver;
    Channel &channel;
  };

  explicit Probe(Setting setting)
      : driver(setting.driver), channel(setting.channel) {}
  virtual ~Probe() = default;

  /// Called as each step begins and ends, until the probe finishes the channel.
  virtual void at(const Step &step, Point point) = 0;
  /// Called once, where the replay ends, if the probe has not finished before.
  virtual void conclude() {}
  /// Whether to go on from the last point that the first run reached.
  virtual bool goesPastEnd() const { return false; }

protected:
  /// Has steps come with `before`, `after` and `changed`. That costs time.
  void detectChanges() { driver.tracer.add(driver.changes); }

  void answerAndFinish(Channel::Fields item) {
    channel.answer(item);
    channel.finish();
  }

  Driver &driver;
  Channel &channel;
};

/// The fields that the questions have between them.
struct Question {
  std::vector<Point> points;
  Point point;
  int step = 0;
  int attempt = 0;
  int line = 0;
  std::string query;
  /// Print only what each step can change, not the whole IR.
  bool scoped = false;
  /// The last moment that the first run reached. Beyond it may lie a crash.
  std::optional<Point> until;
};

using ProbeFactory = llvm::function_ref<std::unique_ptr<Probe>(
    Probe::Setting, const Question &)>;

/// Follows the request's document with the probe that `factory` makes.
void replay(const Request &request, ProbeFactory factory);

/// The handler of a command that a probe of this class answers.
template <typename P>
void replayWith(const Request &request) {
  replay(request, [](Probe::Setting setting, const Question &question) {
    return std::make_unique<P>(setting, question);
  });
}

} // namespace explorer
