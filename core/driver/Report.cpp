// Runs a document, and tells the client of each step as it goes.

#include "dialect/NoCodeGenerator.h"
#include "driver/Driver.h"
#include "driver/Weighing.h"
#include "hints/Hints.h"
#include "protocol/run.h"
#include "resume/Resumption.h"
#include "support/Command.h"
#include "support/Limits.h"
#include "trace/HeldFailures.h"
#include "trace/Labels.h"
#include "weights/Lift.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace explorer {

using Events = Reply<protocol::RunEvent>;

static protocol::EndStatus statusOf(const Step &step) {
  if (step.status == Status::Ok)
    return protocol::EndStatus::Ok;
  return step.status == Status::Silenceable ? protocol::EndStatus::Silenceable
                                            : protocol::EndStatus::Definite;
}

static std::optional<protocol::Written> howWritten(const Step &step,
                                                   const Sources &sources) {
  std::optional<Span> op =
      step.transform ? sources.spanOf(step.transform->getLoc()) : std::nullopt;
  if (!op)
    return std::nullopt;
  protocol::Written written{.line = *op->place().line,
                            .endLine = *op->end().line};
  for (OpResult result : step.transform->getResults()) {
    std::optional<Span> name = sources.spanOfName(result);
    written.results.push_back(name ? std::optional(name->end()) : std::nullopt);
    if (name)
      written.line = std::min(written.line, *name->end().line);
  }
  return written;
}

namespace {
class Reporter : public StepObserver, public Driver::Listener {
public:
  Reporter(Driver &driver, Events events)
      : driver(driver), recorder(driver.recorder), events(events),
        resumption(driver.sources, driver.tracer, recorder) {}

  /// Follows the driver's run, which may take up an earlier one.
  void follow(resume::Resumption::Earlier earlier) {
    driver.tracer.add(*this);
    driver.tracer.add(resumption);
    resumption.onCheckpoint = [this](StringRef checkpoint) {
      events.send(protocol::RunEventCheckpoint{}, checkpoint);
    };
    driver.onPipeline = [this, earlier](PassManager &manager, Operation *root,
                                        bool addedInterpreter) {
      resume::Outline outline =
          resume::outlineOf(driver.document, manager, addedInterpreter);
      driver.tracer.flagsOfPasses =
          resume::flagsOfPasses(outline, manager, driver.sources.flags().str());
      // The steps of a later chunk follow those of the first.
      if (driver.chunksBegun > 1)
        resumption.close();
      else if (std::optional<size_t> checkpoint =
                   resumption.prepare(manager, root, outline, earlier))
        send(protocol::RunEventResumed{*checkpoint});
    };
  }

  void send(const protocol::RunEvent &event) {
    recorder.tape.take([&](StringRef bytes) { events.send(event, bytes); });
  }

  void report(const Message &message, std::optional<int> step) {
    // A fix holds flags or places that the next run may not have.
    if (!message.fixes.empty())
      resumption.close();
    send(protocol::RunEventDiagnostic{step, message});
  }

  void refuse(const Message &reason, std::optional<int> step) {
    report(reason, step);
    send(protocol::RunEventResult{protocol::Outcome::Refused});
    events.finish();
  }

  void opened(Operation *) override { reportPassage(nullptr); }

  void closed(LogicalResult result) override {
    reportPassage(nullptr);
    handles = {};
    if (driver.chunk && succeeded(result))
      send(protocol::RunEventChunkDone{*driver.chunk});
  }

  void began(const Step &step) override {
    failures.began();
    handles.follow(step, false);
    reportPassage(step.parent);
    send(protocol::Begin{.id = step.id,
                         .parent = idOf(step.parent),
                         .kind = step.transform ? protocol::BeginKind::Transform
                                                : protocol::BeginKind::Pass,
                         .name = step.name().str(),
                         .detail = detailOf(step),
                         .chunk = driver.chunk,
                         .within = roundNameOf(step),
                         .round = static_cast<int>(step.round),
                         .matcher = step.matcher,
                         .onClone = step.onClone,
                         .place = placeOf(step, driver.sources),
                         .written = howWritten(step, driver.sources),
                         .before = recorder.version.number});
    if (static_cast<size_t>(step.id) >= limits::steps)
      refuseAt(step,
               llvm::formatv("The run takes more than the limit of {0:N} steps",
                             limits::steps));
    checkSize(step);
    if (std::optional<Message> advice = adviseOn(step, driver.sources))
      report(*advice, step.id);
  }

  void ended(const Step &step) override {
    handles.follow(step, true);
    reportPassage(&step);
    checkSize(step);
    HeldFailures::Fate fate = failures.ended(step);
    std::vector<Message> own;
    for (const Diagnostic *failure : fate.own) {
      Message message =
          driver.sources.toMessage(*failure, placeOf(step, driver.sources));
      if (!step.matcher) {
        explainTrackingFailure(message, *failure, step, driver.sources);
        explained[step.id].push_back(message);
      }
      own.push_back(message);
    }
    send(protocol::End{.id = step.id,
                       .status = statusOf(step),
                       .milliseconds = step.milliseconds,
                       .changed = recorder.effect.changed,
                       .relocated = recorder.effect.relocated,
                       .changedItself = recorder.effect.changedItself,
                       .dangling = recorder.version.isDangling,
                       .after = recorder.version.number,
                       .failures = std::move(own)});
    if (!fate.suppressed.empty())
      send(protocol::RunEventSuppressed{fate.suppressed});
    for (int id : fate.suppressed)
      explained.erase(id);
    for (const Message &message :
         warnOfEndedYields(step, handles, driver.sources))
      report(message, step.parent->id);
  }

  void onDiagnostic(const Diagnostic &diagnostic) override {
    const Step *step = driver.tracer.current();
    Message message = driver.sources.toMessage(
        diagnostic, step ? placeOf(*step, driver.sources) : Place{"flags"});
    std::optional<int> id = failures.reported(diagnostic);
    if (id) {
      for (const Message &known : explained[*id])
        if (known.message == message.message) {
          message.place = known.place;
          if (known.notes.size() > message.notes.size())
            message = known;
        }
    } else if (step) {
      id = step->id;
    }
    if (StringRef(message.message).ends_with(needsCodeGenerator))
      return refuse(message, id);
    Location location = diagnostic.getLocation();
    addHints(message,
             {driver.sources, driver.sources.spanOf(location), location, step});
    report(message, id);
  }

  void onMessage(const Message &given) override {
    Message message = given;
    addHints(message, {driver.sources, std::nullopt, std::nullopt, nullptr});
    report(message, std::nullopt);
  }

private:
  static std::optional<int> idOf(const Step *step) {
    return step ? std::optional(step->id) : std::nullopt;
  }

  /// `cause` is the innermost step that has run since the moment before.
  void reportPassage(const Step *cause) {
    uint64_t digest =
        recorder.version.fingerprint.lanes[record::Fingerprint::Payload];
    if (recorder.passage.changesPayload)
      send(protocol::State{idOf(cause), llvm::utohexstr(digest)});
    if (!recorder.passage.doubtSince)
      return;
    report({Severity::Warning,
            llvm::formatv(
                "The IR has changed where no step said that it works. It is "
                "too large to be looked at whole after every step, so the "
                "change that is shown here may be that of any step from {0} on",
                *recorder.passage.doubtSince),
            cause ? placeOf(*cause, driver.sources) : Place{"flags"}},
           idOf(cause));
  }

  void checkSize(const Step &step) {
    if (recorder.version.ops > limits::ops)
      refuseAt(step, llvm::formatv(
                         "The IR has {0:N} ops, more than the limit of {1:N}",
                         recorder.version.ops, limits::ops));
  }

  void refuseAt(const Step &step, std::string text) {
    Message reason;
    reason.message = std::move(text);
    reason.place = placeOf(step, driver.sources);
    refuse(reason, step.id);
  }

  Driver &driver;
  record::Recorder &recorder;
  Events events;
  resume::Resumption resumption;
  HeldFailures failures;
  HandleEnds handles;
  /// The failures that began in each step, with what could be added only then.
  DenseMap<int, SmallVector<Message, 1>> explained;
};
} // namespace

static const Handler<protocol::RunRequest> run([](auto request, auto events) {
  Document &document = request.document;
  Preparation preparation = prepare(document);
  Driver driver(document);
  Reporter reporter(driver, events);
  reporter.send(protocol::Prepared{document.flags, preparation.flagsFrom,
                                   preparation.chunkLines});
  if (preparation.error) {
    reporter.report(*preparation.error, std::nullopt);
    return reporter.send(protocol::RunEventResult{protocol::Outcome::Error});
  }
  if (std::optional<Message> refusal = checkLimits(document))
    return reporter.refuse(*refusal, std::nullopt);

  std::unique_ptr<llvm::MemoryBuffer> record;
  std::unique_ptr<llvm::MemoryBuffer> checkpoints;
  resume::Resumption::Earlier earlier;
  if (request.mayResume) {
    record = events.readFile(record::fileName);
    checkpoints = events.readFile(".checkpoints");
    if (!record || !checkpoints)
      return;
    earlier = {record->getBuffer(), checkpoints->getBuffer()};
  }
  Weighing weighing(driver, events);
  if (std::optional<Message> missing = weighing.findMissing())
    reporter.report(*missing, std::nullopt);
  driver.tracer.add(weighing);
  reporter.follow(earlier);
  std::string output;
  llvm::raw_string_ostream stream(output);
  stream.SetBuffered();
  bool ok = succeeded(driver.run(stream, reporter));
  stream.flush();
  reporter.send(
      ok ? protocol::RunEventResult{protocol::Outcome::Ok,
                                    weights::withNames(std::move(output))}
         : protocol::RunEventResult{protocol::Outcome::Error});
});

} // namespace explorer
