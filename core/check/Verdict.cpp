#include "check/Verdict.h"

using namespace mlir;

namespace explorer::check {

using protocol::Verdict;

static std::optional<Place> nowhere(Location) { return std::nullopt; }

/// Whether it has a defined element that it did not have before.
static bool isWritten(const Datum &buffer, const Datum &before) {
  return !areIdentical(buffer, before) &&
         llvm::any_of(llvm::seq(buffer.size()), [&](uint64_t nth) {
           return buffer[nth].defined && buffer[nth].bits != before[nth].bits;
         });
}

/// Why the outputs of these runs cannot show a step to be right, if so.
static std::optional<Stop> weighOutputs(ArrayRef<const Trial *> trials,
                                        protocol::Coverage &counts) {
  // Those that are somewhere undefined, and those that ever show a number.
  SetVector<StringRef> doubtful;
  DenseSet<StringRef> shown;
  bool showsWork = false;
  for (const Trial *trial : trials) {
    counts.compared += countDefined(trial->expected);
    for (const Output &output : trial->expected.outputs()) {
      uint64_t defined = countDefined(output.value);
      if (defined < output.value.size())
        doubtful.insert(output.name);
      if (defined > 0 && !shown.contains(output.name) &&
          (!output.argument ||
           isWritten(output.value, trial->input[*output.argument])))
        shown.insert(output.name);
    }
    showsWork |= !shown.empty() || !trial->expected.calls.empty() ||
                 !trial->expected.printed.empty();
  }
  if (counts.compared == 0)
    return Stop{StopKind::Evidence,
                "No defined output was compared: the original returns, writes "
                "and prints nothing that is defined"};
  // A buffer may be scratch space, if something else shows the function's work.
  for (StringRef name : doubtful)
    if (!shown.contains(name) && (name.starts_with("result") || !showsWork))
      return Stop{StopKind::Evidence,
                  ("No defined output was compared for " + name +
                   ", of which the original defines no element on any input")
                      .str()};
  if (!trials.front()->input.empty() &&
      llvm::all_of(
          trials, [](const Trial *trial) { return isAllNaN(trial->expected); }))
    return Stop{StopKind::Evidence,
                "The original gives nothing but NaN on every input"};
  return std::nullopt;
}

/// Why the last version is not known to be right, if it is not.
static std::optional<Stop> weigh(Checker &checker,
                                 protocol::FunctionVerdict &verdict) {
  size_t last = checker.versions.size() - 1;
  std::vector<const Trial *> compared;
  size_t moot = 0;
  for (const Trial &trial : checker.inputs.trials) {
    const Finding *finding = checker.findingOf(last, trial);
    if (last == 0 || (finding && finding->kind <= Finding::Differs))
      compared.push_back(&trial);
    moot += finding && finding->kind == Finding::Moot;
  }
  verdict.inputs = compared.size();
  std::optional<Stop> reason = checker.inputs.obstacle;
  if (!reason)
    reason = checker.standings.back().obstacle;
  if (!reason && compared.size() <= moot)
    reason = {StopKind::Evidence,
              "On most inputs, what the original does depends on rounding or "
              "on an arbitrary value"};
  if (reason)
    return reason;
  reason = weighOutputs(compared, verdict.coverage);
  for (Reach &reach : checker.reaches)
    if (std::optional<Stop> gap = reach.tally(verdict.coverage); !reason)
      reason = gap;
  return reason;
}

protocol::FunctionVerdict decide(StringRef function, Checker &checker,
                                 const std::optional<Stop> &refusal,
                                 Locate locate) {
  protocol::FunctionVerdict verdict = describeEvidence(checker, locate);
  verdict.function = function;
  std::optional<Stop> reason = weigh(checker, verdict);
  // The steps up to there have changed code that was never run.
  if (refusal) {
    verdict.from = checker.versions.front().step;
    reason = refusal;
  }
  if (verdict.difference && reason && reason->kind == StopKind::Evidence)
    reason.reset();
  verdict.reason = describe(reason, locate);
  verdict.verdict = verdict.difference ? Verdict::Differs
                    : reason           ? Verdict::Unknown
                                       : Verdict::Same;
  return verdict;
}

protocol::FunctionVerdict decideUnrun(StringRef function,
                                      const std::optional<Stop> &reason) {
  return {.function = function.str(),
          .verdict = reason ? Verdict::Unknown : Verdict::Unchanged,
          .reason = describe(reason, nowhere)};
}

void Conclusion::add(const protocol::FunctionVerdict &function, size_t order) {
  totals.inputs += function.inputs;
  using protocol::Coverage;
  for (auto count : {&Coverage::changedOps, &Coverage::opsRun, &Coverage::sides,
                     &Coverage::sidesRun, &Coverage::compared})
    totals.coverage.*count += function.coverage.*count;
  if (function.rounding && (!totals.rounding || function.rounding->gap.size >
                                                    totals.rounding->gap.size))
    totals.rounding = function.rounding;
  if (function.verdict == Verdict::Unknown && !unknown)
    unknown = function;
  if (!function.difference)
    return;
  std::pair own(function.difference->promise.has_value(), order);
  if (!differing || own < rank)
    std::tie(differing, rank) = std::pair(function, own);
}

protocol::Conclusion Conclusion::get(bool isComplete) const {
  protocol::Conclusion result = totals;
  auto blame = [&](const protocol::FunctionVerdict &function) {
    if (!function.function.empty())
      result.function = function.function;
    result.from = function.from;
  };
  if (differing) {
    blame(*differing);
    result.difference = differing->difference;
    result.step = differing->difference->step;
  } else if (failure || !isComplete) {
    result.reason = {StopKind::Run,
                     failure.value_or("The check did not finish")};
  } else if (unknown) {
    blame(*unknown);
    result.reason = unknown->reason;
  } else if (totals.inputs == 0) {
    result.reason = {StopKind::Signature, "There is no function to run"};
  }
  using protocol::ConclusionVerdict;
  result.verdict = differing       ? ConclusionVerdict::Differs
                   : result.reason ? ConclusionVerdict::Unknown
                                   : ConclusionVerdict::Same;
  if (result.verdict != ConclusionVerdict::Same)
    result.rounding.reset();
  return result;
}

} // namespace explorer::check
