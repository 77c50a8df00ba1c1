// Does each function still compute what it did in the input?

#include "check/FromRecord.h"
#include "check/Verdict.h"

using namespace mlir;

namespace explorer::check {

/// At an effort of 1, in steps of the evaluator. docs/checking.md states them.
namespace budget {
constexpr uint64_t run = 4'000'000'000;
constexpr uint64_t firstInputs = 2'000'000'000;
constexpr uint64_t kindsOfInput = 100'000'000;
constexpr uint64_t mixtures = 6'000'000;
constexpr size_t mostMixtures = 64;
constexpr uint64_t steering = 20'000'000;
constexpr uint64_t watched = 2'000'000;
constexpr uint64_t between = 80'000'000;
constexpr uint64_t whole = 8'000'000'000;
} // namespace budget

namespace {
class Check {
public:
  Check(const protocol::CheckRequest &options,
        Reply<protocol::CheckAnswer> reply)
      : options(options), reply(reply), conclusion(options.failure) {}

  void checkChunk(Reader &reader) {
    History history(&reader.context());
    if (succeeded(readHistory(reader, history, reply)))
      check(history, [&](Location at) { return reader.sources().placeOf(at); });
    moments += history.now();
  }

  void finish() {
    if (!reply.isFinished())
      reply.send({std::nullopt, conclusion.get(/*isComplete=*/true)});
    reply.finish();
  }

private:
  void send(const protocol::FunctionVerdict &verdict, size_t moment = 0) {
    conclusion.add(verdict, moments + moment);
    reply.send({verdict, conclusion.get(/*isComplete=*/false)});
  }

  Allowance allowanceFor(StringRef function, size_t sharers) const {
    uint64_t effort = options.effort;
    // Even among hundreds, each gets enough for some small inputs.
    auto share = [&](uint64_t steps) {
      return effort * steps / std::min<size_t>(sharers, 100);
    };
    Allowance allowance{
        .run = effort * budget::run,
        .tiers = {share(budget::firstInputs), share(budget::kindsOfInput),
                  share(budget::mixtures), effort * budget::mostMixtures},
        .steering = share(budget::steering),
        .watched = effort * budget::watched,
        .between = options.quick ? 0 : effort * budget::between / sharers,
        .seed = options.seed,
        .callsUnknownOps = options.opaque};
    for (const auto &input : options.inputs)
      if (input.function == function)
        allowance.given.push_back(input.arguments);
    return allowance;
  }

  /// Of the first version that can be run, if any but the last can.
  std::unique_ptr<Checker> beginLater(ArrayRef<Version> versions,
                                      const Allowance &allowance) {
    std::unique_ptr<Checker> best;
    size_t refused = 0, runs = versions.size() - 1;
    // It goes up in growing strides, as the last may be for another machine.
    while (refused + 1 < runs) {
      size_t at =
          best ? (refused + runs) / 2 : std::min((2 * refused) + 1, runs - 1);
      auto checker =
          std::make_unique<Checker>(rebase(versions.drop_front(at)), allowance);
      if (checker->inputs.typical) {
        std::swap(best, checker);
        runs = at;
      } else {
        refused = at;
      }
      spent += checker ? checker->cost() : 0;
    }
    return best;
  }

  void check(StringRef name, ArrayRef<Version> versions,
             const Allowance &allowance, Locate locate) {
    auto checker = std::make_unique<Checker>(versions, allowance);
    std::optional<Stop> refusal = checker->inputs.obstacle;
    std::unique_ptr<Checker> later;
    if (checker->inputs.trials.empty() && refusal && !refusal->isUndefined() &&
        !refusal->isOverBudget())
      later = beginLater(versions, allowance);
    if (later)
      checker = std::move(later);
    else
      refusal.reset();
    checker->check();
    spent += checker->cost();
    const std::optional<Difference> &difference = checker->difference;
    send(decide(name, *checker, refusal, locate),
         difference ? checker->versions[difference->version].moment : 0);
  }

  void check(const History &history, Locate locate) {
    std::vector<std::pair<std::string, std::vector<Version>>> subjects;
    DenseSet<const Copy *> reached;
    size_t changed = 0;
    for (const History::Function &function : history.functions()) {
      if (!function.isEntry)
        continue;
      std::vector<Version> versions = history.versionsOf(function);
      reached.insert_range(versions.front().members);
      // A private function that nothing calls is there to be removed.
      if (!function.exists &&
          !cast<SymbolOpInterface>(versions[0].members[0]->op.get()).isPublic())
        continue;
      changed += versions.size() > 1;
      subjects.emplace_back(function.name, std::move(versions));
    }
    if (history.hasLooseOps())
      send(decideUnrun("", Stop{StopKind::Unsupported,
                                "Ops outside any function cannot be run"}));
    for (StringAttr name : history.changedBeyond(reached))
      send(decideUnrun(name, Stop{StopKind::Evidence,
                                  "It changed, and no function that can be run "
                                  "uses it"}));

    for (const auto &[name, versions] : subjects) {
      // If none changed they are run all the same, as "same" promises a run.
      if (changed > 0 && versions.size() == 1)
        send(decideUnrun(name, std::nullopt));
      else if (spent > options.effort * budget::whole)
        send(decideUnrun(name, Stop{StopKind::Budget,
                                    "The functions before it used up the "
                                    "budget"}));
      else
        check(name, versions,
              allowanceFor(name, changed ? changed : subjects.size()), locate);
    }
  }

  const protocol::CheckRequest &options;
  Reply<protocol::CheckAnswer> reply;
  Conclusion conclusion;
  uint64_t spent = 0;
  /// Of the chunks before this one.
  size_t moments = 0;
};
} // namespace

static const Handler<protocol::CheckRequest> handler([](auto request,
                                                        auto reply) {
  readRecord(request.subject, reply, [&](std::unique_ptr<Reader> reader) {
    Check check(request, reply);
    while (!reply.isFinished() && reader->nextChunk())
      check.checkChunk(*reader);
    check.finish();
  });
});

} // namespace explorer::check
