#include "check/Report.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace explorer::check {

constexpr size_t spelledElements = 64;

json::Value describe(const std::optional<Stop> &stop, Locate locate) {
  if (!stop)
    return nullptr;
  json::Object object{
      {"kind", stop->kind},
      {"message", jsonText(stop->message)},
      {"fault", nullptr},
      {"op", stop->op.empty() ? nullptr : jsonText(stop->op)},
      {"place", stop->location ? locate(*stop->location) : std::nullopt}};
  if (stop->fault != evaluate::Fault::None)
    object["fault"] = evaluate::nameOf(stop->fault);
  return object;
}

json::Object describe(const Mismatch &mismatch, Locate locate) {
  json::Value whole = nullptr;
  if (mismatch.wholeExpected != mismatch.wholeActual)
    whole = json::Object{{"expected", jsonText(mismatch.wholeExpected)},
                         {"actual", jsonText(mismatch.wholeActual)}};
  return json::Object{{"what", jsonText(mismatch.what)},
                      {"expected", jsonText(mismatch.expected)},
                      {"actual", jsonText(mismatch.actual)},
                      {"count", mismatch.count},
                      {"total", mismatch.total},
                      {"whole", std::move(whole)},
                      {"fault", describe(mismatch.fault, locate)}};
}

json::Array describeInput(ArrayRef<std::string> texts, ArrayRef<Datum> input,
                          ArrayRef<Type> types) {
  json::Array arguments;
  for (auto [text, value, type] : llvm::zip(texts, input, types)) {
    std::string shown = text;
    // An empty list would not say what its other sizes are.
    if (!value.elements.empty() && value.elements.size() <= spelledElements) {
      shown = textOf(value, spelledElements);
      llvm::erase(shown, '\n');
      shown.erase(
          llvm::unique(shown,
                       [](char a, char b) { return a == ' ' && b == ' '; }),
          shown.end());
    }
    arguments.push_back(json::Object{{"type", jsonText(textOf(type))},
                                     {"text", jsonText(shown)}});
  }
  return arguments;
}

json::Object reportUnchecked(StringRef function,
                             const std::optional<Stop> &reason) {
  return json::Object{
      {"function", jsonText(function)},
      {"verdict", reason ? "unknown" : "unchanged"},
      {"inputs", 0},
      {"dropped", 0},
      {"silent", false},
      {"externals", json::Array()},
      {"steps", json::Array()},
      {"reason", describe(reason, [](Location) { return std::nullopt; })},
      {"difference", nullptr}};
}

static json::Object describeDifference(const Checker &checker, Locate locate) {
  const Difference &difference = *checker.difference;
  json::Object object = describe(difference.mismatch, locate);
  object["step"] = checker.versions[difference.version].step;
  json::Array suspects;
  for (size_t nth = difference.lastRight + 1; nth < difference.version; ++nth)
    suspects.push_back(checker.versions[nth].step);
  object["suspects"] = std::move(suspects);
  object["lasts"] = difference.lasts;
  object["arguments"] =
      describeInput(difference.trial->texts, difference.trial->input,
                    checker.original.inputTypes());
  return object;
}

json::Object report(StringRef function, const Checker &checker, Locate locate) {
  const Inputs &inputs = checker.inputs;
  const std::optional<Stop> &reason =
      inputs.obstacle ? inputs.obstacle : checker.standings.back().obstacle;
  json::Object object = reportUnchecked(function, std::nullopt);
  object["verdict"] = checker.difference ? "differs"
                      : reason           ? "unknown"
                                         : "same";
  object["inputs"] = inputs.trials.size();
  object["dropped"] = inputs.dropped;
  object["reason"] = describe(reason, locate);
  object["silent"] = !inputs.trials.empty() &&
                     llvm::none_of(inputs.trials, [](const Trial &trial) {
                       return showsAnything(trial.expected);
                     });

  SetVector<StringRef> externals;
  for (const Trial &trial : inputs.trials)
    for (const Call &call : trial.expected.calls)
      externals.insert(call.callee);
  object["externals"] = json::Array(llvm::map_range(externals, jsonText));

  json::Array steps;
  for (auto [version, standing] :
       llvm::drop_begin(llvm::zip(checker.versions, checker.standings)))
    steps.push_back(
        json::Object{{"step", version.step},
                     {"inputs", standing.agreed},
                     {"reason", describe(standing.obstacle, locate)}});
  object["steps"] = std::move(steps);
  if (checker.difference)
    object["difference"] = describeDifference(checker, locate);
  return object;
}

} // namespace explorer::check
