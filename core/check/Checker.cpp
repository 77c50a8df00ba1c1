#include "check/Checker.h"

#include "check/Promises.h"
#include "check/Pursuit.h"

using namespace mlir;

namespace explorer::check {

/// A later version may take this many times a run's budget, and this many times
/// the original's steps. One scalar loop nest is that much slower than a
/// kernel.
constexpr uint64_t slowdown = 4, worstSlowdown = 2000;
constexpr uint64_t leastSteps = 20'000'000, quickRun = 100'000;
/// The choices that data decides are watched in runs this many times as long.
constexpr uint64_t watchedForData = 8;

static bool agrees(Finding::Kind kind) {
  return kind == Finding::Same || kind == Finding::Rounding;
}

Checker::Checker(std::vector<Version> given, Allowance allowed)
    : versions(std::move(given)), original(versions.front(), nullptr),
      inputs(original, allowed.seed), standings(versions.size()),
      allowance(std::move(allowed)), programs(versions.size()) {
  original.callsUnknownOps = allowance.callsUnknownOps;
  for (const std::vector<std::string> &texts : allowance.given)
    inputs.attempt(texts, allowance.run);
  inputs.findTypical(allowance.run);
}

Program &Checker::programOf(size_t version) {
  if (version == 0)
    return original;
  std::unique_ptr<Program> &program = programs[version];
  if (!program) {
    program = std::make_unique<Program>(versions[version], &original);
    spent += program->cost();
  }
  return *program;
}

uint64_t Checker::stepsFor(const Trial &trial) const {
  return std::min(slowdown * allowance.run,
                  (worstSlowdown * trial.expected.cost) + leastSteps +
                      (allowance.run / 100));
}

const Finding *Checker::findingOf(size_t version, const Trial &trial) const {
  auto entry = findings.find({version, &trial});
  return entry == findings.end() ? nullptr : &entry->second;
}

const Finding &Checker::run(size_t version, const Trial &trial) {
  auto [entry, isNew] = findings.try_emplace({version, &trial});
  Finding &finding = entry->second;
  Standing &standing = standings[version];
  // Once it has run out of steps, only a quick difference would tell more.
  bool hasOverrun = standing.obstacle && standing.obstacle->isOverBudget();
  if (!isNew || (hasOverrun && trial.expected.cost > quickRun))
    return finding;
  Program &program = programOf(version);
  Behaviour seen =
      program.run(trial.input,
                  hasOverrun ? slowdown * trial.expected.cost : stepsFor(trial),
                  &trial.expected);
  spent += seen.cost;
  std::pair key(seen.stop || seen.race ? 0 : digestOf(seen), &trial);
  if (auto known = precedents.find(key); known != precedents.end()) {
    finding = *known->second;
  } else {
    finding = judge(original, program, trial, seen, stepsFor(trial));
    spent += finding.cost;
    if (finding.cost > 0)
      precedents[key] = &finding;
  }
  if (finding.obstacle && !hasOverrun)
    standing.obstacle = finding.obstacle;
  standing.agreed += agrees(finding.kind);
  if (version != target)
    return finding;
  if (&trial == inputs.typical)
    targetCost = finding.obstacle && trial.expected.cost <= quickRun
                     ? slowdown * trial.expected.cost
                     : seen.cost + finding.cost;
  if (agrees(finding.kind) && !reaches.empty()) {
    reaches.front().add(trial, trial.expected);
    reaches.back().add(trial, seen);
  }
  return finding;
}

std::pair<size_t, size_t>
Checker::bisect(size_t known, const Trial &trial,
                function_ref<bool(Finding::Kind)> is) {
  size_t before = 0;
  auto open = llvm::to_vector(llvm::seq<size_t>(1, known));
  for (uint64_t limit = spent + (4 * slowdown * allowance.run);
       !open.empty() && spent < limit;) {
    auto *middle = open.begin() + (open.size() / 2);
    Finding::Kind kind = run(*middle, trial).kind;
    if (is(kind)) {
      known = *middle;
      open.erase(middle, open.end());
    } else if (agrees(kind)) {
      before = *middle;
      open.erase(open.begin(), middle + 1);
    } else {
      open.erase(middle);
    }
  }
  return {known, before};
}

void Checker::examine(size_t version, const Trial &trial) {
  if (excused.contains(&trial) || run(version, trial).kind != Finding::Differs)
    return;
  auto promiseAt = [&](size_t blamed) {
    return brokenPromise(original, versions[blamed - 1], versions[blamed],
                         trial, stepsFor(trial), spent);
  };
  // Most inputs that differ after one has broken a promise break it too.
  if (difference && difference->promise && promiseAt(difference->version)) {
    excused.insert(&trial);
    return;
  }
  auto [blamed, lastRight] = bisect(version, trial, [](Finding::Kind kind) {
    return kind == Finding::Differs;
  });
  Difference found{
      blamed,           lastRight, true, &trial, *run(blamed, trial).mismatch,
      promiseAt(blamed)};
  bool isReal = !found.promise;
  if (!isReal)
    excused.insert(&trial);
  if (!difference || isReal)
    difference = std::move(found);
}

/// Where the last versions are for another machine, the one before them.
void Checker::findTarget() {
  const Trial &trial = inputs.typical ? *inputs.typical : inputs.trials.front();
  auto isRefused = [&](size_t version) {
    const std::optional<Stop> &obstacle = run(version, trial).obstacle;
    return obstacle && !obstacle->isOverBudget();
  };
  auto aimAt = [&](size_t version) {
    target = version;
    reaches.clear();
    Program &program = programOf(version);
    if (version == 0 || program.obstacle())
      return;
    bool hasSizes = !inputs.sizes.roles().empty();
    reaches.emplace_back(original, program, hasSizes);
    reaches.emplace_back(program, original, hasSizes);
  };
  aimAt(versions.size() - 1);
  if (target == 0 || !isRefused(target))
    return;
  auto earlier = llvm::to_vector(llvm::seq<size_t>(1, target));
  aimAt(llvm::partition_point(earlier,
                              [&](size_t at) { return !isRefused(at); }) -
        earlier.begin());
}

void Checker::addInputs() {
  uint64_t own = inputs.typical->expected.cost;
  for (const Reach &reach : reaches)
    for (Operation *op : reach.changed)
      landmarks.addConstantsAround(op);
  // Lowering hides tile sizes, so a few versions on the way are looked at.
  for (size_t version : {size_t{0}, target, target / 2, target / 4})
    if (!programOf(version).obstacle())
      landmarks.add(programOf(version).module());
  if (own + targetCost <= watchedForData * allowance.watched)
    for (Reach &reach : reaches)
      reach.watch(/*isSparing=*/own + targetCost > allowance.watched);

  Tiers tiers = allowance.tiers;
  // Once a difference is known, they only serve to find a simpler one.
  const Finding *typical = findingOf(target, *inputs.typical);
  if (typical && typical->kind == Finding::Differs)
    tiers.first = tiers.kinds = tiers.mixtures;
  for (uint64_t *tier : {&tiers.first, &tiers.kinds, &tiers.mixtures})
    *tier = static_cast<uint64_t>(static_cast<double>(*tier) *
                                  static_cast<double>(own) /
                                  static_cast<double>(own + targetCost));
  vary(inputs, landmarks, tiers);
}

/// The cheapest input that shows a difference is also the easiest to read.
std::vector<const Trial *> Checker::cheapestFirst() const {
  std::vector<const Trial *> trials;
  trials.reserve(inputs.trials.size());
  for (const Trial &trial : inputs.trials)
    trials.push_back(&trial);
  auto rank = [](const Trial *trial) {
    return trial->isGiven ? 0 : trial->expected.cost;
  };
  llvm::stable_sort(trials, [&](const Trial *a, const Trial *b) {
    return rank(a) < rank(b);
  });
  return trials;
}

void Checker::compareTarget() {
  auto goesOn = [&](const Trial &trial) {
    examine(target, trial);
    return !isSettled();
  };
  std::vector<const Trial *> trials = cheapestFirst();
  if (llvm::all_of(llvm::make_pointee_range(trials), goesOn))
    Pursuit{inputs,
            landmarks,
            reaches,
            allowance.steering,
            4 * allowance.tiers.mostMixtures,
            goesOn,
            [&] { return cost(); }}
        .run();
}

void Checker::sweep() {
  std::vector<const Trial *> trials = cheapestFirst();
  // If there is time for one input only, it should not be an empty one.
  if (inputs.typical)
    trials.insert(trials.begin(), inputs.typical);
  uint64_t start = spent;
  for (const Trial *trial : trials)
    for (size_t version = 1;
         version < (isSettled() ? difference->version : versions.size());
         ++version) {
      // One input for every version comes before a second for any.
      uint64_t limit = allowance.between / (trial == trials.front() ? 1 : 8);
      if (spent - start + trial->expected.cost > limit)
        break;
      examine(version, *trial);
    }
}

void Checker::traceRounding() {
  // The first inputs are the most like real data.
  for (const Trial &trial : inputs.trials)
    if (const Finding *finding = findingOf(target, trial);
        finding && finding->kind == Finding::Rounding) {
      size_t first = bisect(target, trial, [](Finding::Kind kind) {
                       return kind == Finding::Rounding;
                     }).first;
      rounding = {*finding->gap, versions[first].step};
      return;
    }
}

void Checker::check() {
  if (inputs.trials.empty())
    return;
  findTarget();
  if (inputs.typical)
    addInputs();
  standings.front().agreed = inputs.trials.size();
  if (target > 0)
    compareTarget();
  sweep();
  if (difference)
    difference->lasts =
        !agrees(run(versions.size() - 1, *difference->trial).kind);
  else
    traceRounding();
}

} // namespace explorer::check
