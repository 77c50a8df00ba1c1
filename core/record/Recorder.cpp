#include "record/Recorder.h"
#include "record/HandleSummary.h"
#include "support/Limits.h"
#include "trace/Scope.h"
#include "upstream/Private.h"

#include "mlir/Dialect/Transform/IR/TransformOps.h"

using namespace mlir;

namespace explorer::record {

/// A step may change more than it declares, so all the IR is looked at after
/// each, as far as these allow. They are ops and not time, so that a replay
/// looks where its run did.
constexpr size_t firstCredit = 250'000, creditPerStep = 100;

Recorder::Recorder(Tracer &tracer, const Sources &sources)
    : capacity(limits::recordBytes), tracer(tracer), sources(sources),
      credit(firstCredit) {}

void Recorder::look(Look how, const Watch::Scope &scope) {
  if (how == Look::EverywhereIfCheap && watch->opCount() <= credit) {
    credit -= watch->opCount();
    how = Look::Everywhere;
  }
  if (how != Look::Everywhere || unseenSince)
    watch->lookAt(scope);
  if (how == Look::EverywhereIfCheap && !unseenSince)
    unseenSince = latestStep;
  if (how != Look::Everywhere)
    return;
  std::optional<int> since = std::exchange(unseenSince, std::nullopt);
  if (since && watch->isWhole(scope))
    return;
  Fingerprint expected = watch->fingerprint();
  watch->lookEverywhere();
  if (since && counts(expected, watch->fingerprint()))
    doubtSince = since;
}

bool Recorder::counts(const Fingerprint &before,
                      const Fingerprint &after) const {
  return !before.hasContentOf(after) ||
         (showsLocations && before.differsIn(Fingerprint::Locations, after));
}

void Recorder::noteDialects() {
  std::vector<Dialect *> loaded =
      watch->root->getContext()->getLoadedDialects();
  if (std::exchange(dialects, loaded.size()) == loaded.size())
    return;
  Out names;
  for (Dialect *dialect : loaded)
    names.number(tape.numberOf(dialect->getNamespace()));
  tape.add(Entry::Dialects, names.str());
}

void Recorder::mark(Moment moment, bool isOutermost) {
  bool isInput = moment.kind == Moment::Kind::Input;
  // The run is about to be refused, and writing might use up its memory first.
  bool isTooLarge = watch->opCount() > limits::ops;
  bool keeps = !isTooLarge && tape.takesIR &&
               (isOutermost || tape.size() < capacity / 2);
  Fingerprint before = version.fingerprint;
  const Fingerprint &now = watch->fingerprint();
  bool isNew = (!isTooLarge && watch->write(keeps)) || now != before;
  bool isRollback = std::exchange(watch->lives.hasRolledBack, false);
  if (isNew || (keeps && !version.isKept)) {
    noteDialects();
    version = {version.number + isNew,
               watch->serialOf(watch->root),
               watch->opCount(),
               now,
               keeps,
               watch->isDangling(),
               isRollback};
    tape.put(Entry::Version, version);
  }
  isAllVerified = (isAllVerified && !isNew) ||
                  (moment.isVerified && moment.anchor == version.root);
  moment.isAllVerified = isAllVerified;
  tape.put(Entry::Moment, moment);
  tape.takesIR = tape.size() < capacity;

  passage = {isInput || before.differsIn(Fingerprint::Payload, now),
             std::exchange(doubtSince, std::nullopt)};
  if (!running.empty())
    running.back().changedItself |= counts(before, now);
}

void Recorder::begin() {
  showsLocations = OpPrintingFlags().shouldPrintDebugInfo();
  dialects = 0;
  isAllVerified = false;
  hasScheduleSpans = false;
}

void Recorder::writeSpans(bool ofSchedule) {
  sources.forEachSpan([&](Location location, StringRef file, const Span &span) {
    if ((file == scheduleFile) != ofSchedule)
      return;
    Out out;
    out.number(watch->elements.of(location).number);
    out.number(tape.numberOf(file));
    out.number(span.offset);
    out.number(span.length);
    tape.add(Entry::Span, out.str());
  });
}

void Recorder::opened(Operation *root) {
  tape.add(Entry::Chunk, {});
  watch.emplace(root, tracer, tape);
  begin();
  watch->lookEverywhere();
  writeSpans(/*ofSchedule=*/false);
  mark({.kind = Moment::Kind::Input,
        .anchor = watch->serialOf(root),
        .isVerified = verifiesInput},
       true);
}

static Premise premiseOf(const Step &step) {
  Operation *op = step.transform;
  if (op && step.name() == "transform.scf.take_assumed_branch")
    return op->hasAttr("take_else_branch") ? Premise::Else : Premise::Then;
  if (!op || step.name() != "transform.structured.vectorize")
    return Premise::None;
  return op->hasAttr("assume_dynamic_dims_match_vec_sizes")
             ? Premise::SizesMatch
             : Premise::SizesFit;
}

void Recorder::began(const Step &step) {
  credit += creditPerStep;
  // Not before, so that the record up to here also serves another schedule.
  if (step.transform && !std::exchange(hasScheduleSpans, true))
    writeSpans(/*ofSchedule=*/true);
  bool parentWorks = step.parent && !onlyRunsSteps(*step.parent);
  look(parentWorks ? Look::EverywhereIfCheap : Look::Scope);
  Watch::Scope scope = watch->unitsOf(scopeOf(step));
  // Or this step would be credited with what an earlier one did.
  if (unseenSince && watch->isWhole(scope))
    look(Look::Everywhere);
  latestStep = step.id;
  Out handles = summarizeOperands(step, sources, tape);
  mark({.kind = Moment::Kind::Begin,
        .step = step.id,
        .anchor = step.anchor ? watch->serialOf(step.anchor) : 0,
        .isAlternatives =
            isa_and_present<transform::AlternativesOp>(step.transform),
        .premise = premiseOf(step),
        .handles = handles.str()},
       !step.parent);
  running.push_back({std::move(scope), version.fingerprint});
}

void Recorder::ended(const Step &step) {
  const Watch::Scope &scope = running.back().scope;
  if (onlyRunsSteps(step))
    look(Look::Scope);
  else if (!watch->isWhole(scope))
    look(Look::EverywhereIfCheap, scope);
  else
    // Transform ops make all of the interpreter's changes.
    look(Look::Everywhere,
         step.name() == "transform-interpreter" ? Watch::Scope() : scope);
  Out handles = summarizeResults(step, sources, tape);
  mark({.kind = Moment::Kind::End,
        .step = step.id,
        .anchor = step.anchor ? watch->serialOf(step.anchor) : 0,
        .isVerified = step.pass && !step.parent && verifiesPasses &&
                      step.status == Status::Ok &&
                      !upstream::claimsNoChange(*step.pass),
        .isAlternatives =
            isa_and_present<transform::AlternativesOp>(step.transform),
        .handles = handles.str()},
       !step.parent);

  const Running &own = running.back();
  bool changed = counts(own.before, version.fingerprint);
  effect = {changed,
            !changed && own.before.differsIn(Fingerprint::Locations,
                                             version.fingerprint),
            own.changedItself};
  running.pop_back();
}

void Recorder::closed(LogicalResult result) {
  look(unseenSince ? Look::Everywhere : Look::Scope);
  mark({.kind = Moment::Kind::Output, .hasFailed = failed(result)}, true);
  watch.reset();
}

} // namespace explorer::record
