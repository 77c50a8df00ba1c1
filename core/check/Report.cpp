#include "check/Report.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace explorer::check {

constexpr size_t spelledElements = 64;

std::optional<protocol::Stop> describe(const std::optional<Stop> &stop,
                                       Locate locate) {
  if (!stop)
    return std::nullopt;
  protocol::Stop result{.kind = stop->kind, .message = stop->message};
  if (stop->fault != evaluate::Fault::None)
    result.fault = evaluate::nameOf(stop->fault);
  if (!stop->op.empty())
    result.op = stop->op;
  if (stop->location)
    result.place = locate(*stop->location);
  return result;
}

protocol::Race describe(const evaluate::Race &race, Locate locate) {
  protocol::Race result{race.element};
  for (const evaluate::Race::Party &party : {race.first, race.second})
    result.accesses.push_back({party.who, party.writes,
                               party.op->getName().getStringRef().str(),
                               locate(party.op->getLoc())});
  return result;
}

protocol::Mismatch describe(const Mismatch &mismatch, Locate locate) {
  protocol::Mismatch result{.what = mismatch.what,
                            .expected = mismatch.expected,
                            .actual = mismatch.actual,
                            .count = mismatch.count,
                            .total = mismatch.total,
                            .fault = describe(mismatch.fault, locate)};
  if (mismatch.race)
    result.race = describe(*mismatch.race, locate);
  if (mismatch.wholeExpected != mismatch.wholeActual)
    result.whole = {mismatch.wholeExpected, mismatch.wholeActual};
  return result;
}

protocol::Arguments describeInput(ArrayRef<std::string> texts,
                                  ArrayRef<Datum> input, ArrayRef<Type> types) {
  protocol::Arguments arguments;
  for (auto [text, value, type] : llvm::zip(texts, input, types)) {
    std::string shown = text;
    // An empty list would not say what its other sizes are.
    if (value.size() > 0 && value.size() <= spelledElements) {
      shown = textOf(value, spelledElements);
      llvm::erase(shown, '\n');
      shown.erase(
          llvm::unique(shown,
                       [](char a, char b) { return a == ' ' && b == ' '; }),
          shown.end());
    }
    arguments.push_back({.type = textOf(type), .text = std::move(shown)});
  }
  return arguments;
}

static protocol::Difference describeDifference(const Checker &checker,
                                               Locate locate) {
  const Difference &difference = *checker.difference;
  protocol::Difference result{.mismatch = describe(difference.mismatch, locate),
                              .arguments =
                                  describeInput(difference.trial->texts,
                                                difference.trial->input,
                                                checker.original.inputTypes()),
                              .step = checker.versions[difference.version].step,
                              .lasts = difference.lasts,
                              .promise = difference.promise};
  for (size_t nth = difference.lastRight + 1; nth < difference.version; ++nth)
    result.suspects.push_back(checker.versions[nth].step);
  return result;
}

protocol::FunctionVerdict describeEvidence(const Checker &checker,
                                           Locate locate) {
  const Inputs &inputs = checker.inputs;
  protocol::FunctionVerdict result{.dropped = inputs.dropped,
                                   .rounding = checker.rounding};
  SetVector<StringRef> externals;
  for (const Trial &trial : inputs.trials)
    for (const Call &call : trial.expected.calls)
      externals.insert(call.callee);
  result.externals =
      std::vector<std::string>(externals.begin(), externals.end());

  for (auto [version, standing] :
       llvm::drop_begin(llvm::zip(checker.versions, checker.standings)))
    result.steps.push_back({.step = version.step,
                            .inputs = standing.agreed,
                            .reason = describe(standing.obstacle, locate)});
  if (checker.difference)
    result.difference = describeDifference(checker, locate);
  return result;
}

} // namespace explorer::check
