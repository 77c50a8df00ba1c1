#pragma once

#include "check/Judge.h"
#include "check/Reach.h"
#include "check/Variations.h"

namespace explorer::check {

/// What the check of one function may spend, in steps of the evaluator. It
/// counts steps and not time, so that a verdict is the same on every machine.
struct Allowance {
  /// For one run of the original.
  uint64_t run = 0;
  /// These count the steps of both the first and the last version.
  Tiers tiers;
  uint64_t steering = 0;
  /// Choices are watched only if the typical input takes no more.
  uint64_t watched = 0;
  /// For the versions between the first and the last, where those two agree.
  uint64_t between = 0;
  uint64_t seed = 0;
  bool callsUnknownOps = false;
  /// Tried before any other input.
  std::vector<std::vector<std::string>> given;
};

struct Difference {
  /// The first version that shows it.
  size_t version = 0;
  /// The last version before it that is known to be right on this input.
  size_t lastRight = 0;
  /// False if the last version is right on this input all the same.
  bool lasts = true;
  const Trial *trial = nullptr;
  Mismatch mismatch;
  std::optional<std::string> promise;
};

/// Gathers the evidence on the versions of one function. Verdict.h weighs it.
///
/// The last version that can be run is compared with the first on every input,
/// and a difference there is traced back by bisection. The others are then run
/// as far as the allowance goes, cheap inputs first, since a later step may
/// hide what an earlier one did.
class Checker {
public:
  /// This only finds a typical input.
  Checker(std::vector<Version> versions, Allowance allowance);
  void check();

  uint64_t cost() const { return spent + original.cost() + inputs.cost; }
  const Finding *findingOf(size_t version, const Trial &trial) const;

  struct Standing {
    /// On how many inputs it did as the first version does.
    size_t agreed = 0;
    /// Why it could not be run on the others.
    std::optional<Stop> obstacle;
  };

  const std::vector<Version> versions;
  Program original;
  Inputs inputs;
  std::vector<Standing> standings;
  /// One that breaks a promise stands only if there is no other.
  std::optional<Difference> difference;
  std::optional<protocol::Rounding> rounding;
  /// Of the first version and of the last that can be run.
  std::vector<Reach> reaches;

private:
  Program &programOf(size_t version);
  uint64_t stepsFor(const Trial &trial) const;
  const Finding &run(size_t version, const Trial &trial);
  /// The first version up to `known` that `is` so on this input, and the last
  /// before it that is not.
  std::pair<size_t, size_t> bisect(size_t known, const Trial &trial,
                                   llvm::function_ref<bool(Finding::Kind)> is);
  /// Runs a version, and traces what differs.
  void examine(size_t version, const Trial &trial);
  bool isSettled() const { return difference && !difference->promise; }

  void findTarget();
  void addInputs();
  std::vector<const Trial *> cheapestFirst() const;
  void compareTarget();
  void sweep();
  void traceRounding();

  Allowance allowance;
  uint64_t spent = 0;
  size_t target = 0;
  uint64_t targetCost = 0;
  Landmarks landmarks;
  std::vector<std::unique_ptr<Program>> programs;
  std::map<std::pair<size_t, const Trial *>, Finding> findings;
  /// The findings that took precise runs, by the digest of what was seen.
  std::map<std::pair<uint64_t, const Trial *>, const Finding *> precedents;
  llvm::DenseSet<const Trial *> excused;
};

} // namespace explorer::check
