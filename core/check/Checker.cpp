#include "check/Checker.h"

using namespace mlir;

namespace explorer::check {

/// Lowered code takes more steps than the original for the same work.
constexpr uint64_t slowdown = 4;

Checker::Checker(ArrayRef<Version> versions, Allowance given)
    : versions(versions), original(versions.front(), nullptr),
      standings(versions.size()), allowance(std::move(given)),
      programs(versions.size()) {
  size_t last = versions.size() - 1;
  // Lowering hides tile sizes, so a few versions on the way are looked at.
  for (size_t version : {last / 4, last / 2, last}) {
    if (version > 0 && !programs[version]) {
      programs[version] =
          std::make_unique<Program>(versions[version], &original);
      cost += programs[version]->cost();
    }
    const Program &program = version > 0 ? *programs[version] : original;
    if (!program.obstacle())
      allowance.inputs.later.push_back(program.module());
  }
  inputs = findInputs(original, allowance.inputs);
  cost += original.cost() + inputs.cost;
  standings.front().agreed = inputs.trials.size();
  if (inputs.trials.empty() || last == 0)
    return;
  tolerance.emplace(original);

  // The cheapest input that shows a difference is also the easiest to read.
  SmallVector<const Trial *> trials(llvm::make_pointer_range(inputs.trials));
  MutableArrayRef<const Trial *> generated =
      MutableArrayRef(trials).drop_while([&](const Trial *trial) {
        return llvm::is_contained(allowance.inputs.given, trial->texts);
      });
  const Trial *typical = generated.empty() ? trials.front() : generated.front();
  llvm::stable_sort(generated, [](const Trial *a, const Trial *b) {
    return a->expected.cost < b->expected.cost;
  });
  for (const Trial *trial : trials)
    if (run(last, *trial) == Answer::Differs) {
      bisect(*trial);
      break;
    }
  // If there is time for one input only, it should not be an empty one.
  trials.insert(trials.begin(), typical);
  sweep(trials);
  if (difference) {
    bisect(*difference->trial);
    difference->lasts = run(last, *difference->trial) != Answer::Same;
  }
}

Checker::Answer Checker::run(size_t version, const Trial &trial) {
  auto [entry, isNew] = answers.try_emplace({version, &trial}, Answer::Unknown);
  Standing &standing = standings[version];
  // Another endless run would tell no more than the first.
  if (!isNew || (standing.obstacle && standing.obstacle->isOverBudget()))
    return entry->second;
  std::unique_ptr<Program> &program = programs[version];
  if (!program) {
    program = std::make_unique<Program>(versions[version], &original);
    cost += program->cost();
  }
  Behaviour seen = program->run(
      trial.input, slowdown * allowance.inputs.stepsPerRun, &trial.expected);
  cost += seen.cost;
  if (seen.stop && !seen.stop->isUndefined()) {
    standing.obstacle = std::move(seen.stop);
    return Answer::Unknown;
  }
  std::optional<Mismatch> mismatch = compare(trial.expected, seen, *tolerance);
  if (!mismatch) {
    ++standing.agreed;
    return entry->second = Answer::Same;
  }
  if (!difference || version < difference->version)
    difference = {version, 0, true, &trial, std::move(*mismatch)};
  return entry->second = Answer::Differs;
}

void Checker::bisect(const Trial &trial) {
  size_t right = 0;
  auto open = llvm::to_vector(llvm::seq<size_t>(1, difference->version));
  for (uint64_t limit = cost + (16 * slowdown * allowance.inputs.stepsPerRun);
       !open.empty() && cost < limit;) {
    auto *middle = open.begin() + (open.size() / 2);
    Answer answer = run(*middle, trial);
    if (answer == Answer::Same)
      right = *middle;
    open.erase(answer == Answer::Same ? open.begin() : middle,
               answer == Answer::Differs ? open.end() : middle + 1);
  }
  difference->lastRight = right;
}

void Checker::sweep(ArrayRef<const Trial *> trials) {
  uint64_t start = cost;
  for (const Trial *trial : trials)
    for (size_t version = 1;
         version < (difference ? difference->version : versions.size());
         ++version) {
      // One input for every version comes before a second for any.
      uint64_t limit = allowance.between / (trial == trials.front() ? 1 : 8);
      if (cost - start + trial->expected.cost > limit)
        break;
      run(version, *trial);
    }
}

} // namespace explorer::check
