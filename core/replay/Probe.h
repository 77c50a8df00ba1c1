#pragma once

#include "driver/Driver.h"
#include "protocol/views.h"
#include "record/Cursor.h"
#include "support/Command.h"

namespace explorer {

using protocol::Point;
using protocol::Side;
using protocol::Subject;

inline bool isAt(const record::Moment &moment, Point point) {
  using Kind = record::Moment::Kind;
  return moment.step == point.step &&
         moment.kind == (point.side == Side::After ? Kind::End : Kind::Begin);
}

/// Answers a question by following a run a second time. At each moment the
/// replay holds its IR to the record's fingerprint, and fails the request if
/// they differ. It ends where the record does, short of any crash or hang.
class Probe {
public:
  struct Setting {
    Driver &driver;
    ReplyBase reply;
    const protocol::Printing &printing;
    /// It is at the replay's moment.
    const record::Cursor &recorded;
  };

  explicit Probe(const Setting &setting)
      : driver(setting.driver), printing(setting.printing),
        recorded(setting.recorded), request(setting.reply) {}
  virtual ~Probe() = default;

  /// Called as each step begins and ends, until the request is finished.
  virtual void at(const Step & /*step*/, Side) {}
  /// Called where the replay ends, if the request is not finished by then.
  virtual void conclude();

  /// Whether to go on where the record ends inside a step.
  virtual bool goesPastEnd() const { return false; }
  /// Whether it can answer from other IR than the run's, given the same steps.
  virtual bool takesOtherIR() const { return false; }

protected:
  Driver &driver;
  const protocol::Printing &printing;
  const record::Cursor &recorded;

private:
  ReplyBase request;
};

/// Follows the subject's document with the probe that `make` gives.
void replay(
    const Subject &subject, llvm::StringRef record, ReplyBase reply,
    llvm::function_ref<std::unique_ptr<Probe>(const Probe::Setting &)> make);

/// The handler of a command that a probe of this class answers.
template <typename P, typename R>
void replayWith(R request, Reply<typename R::Answer> reply) {
  if (std::unique_ptr<llvm::MemoryBuffer> record =
          reply.readFile(record::fileName))
    replay(request.subject, record->getBuffer(), reply,
           [&](const Probe::Setting &setting) {
             return std::make_unique<P>(setting, request, reply);
           });
}

} // namespace explorer
