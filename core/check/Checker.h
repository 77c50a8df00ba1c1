#pragma once

#include "check/Compare.h"
#include "check/Inputs.h"

namespace explorer::check {

/// What the check of one function may spend, in steps of the evaluator. It
/// counts steps and not time, so that a verdict is the same on every machine.
struct Allowance {
  InputSearch inputs;
  /// For the versions between the first and the last, where those two agree.
  uint64_t between = 0;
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
};

/// Compares the versions of one function with the first.
///
/// The last one is run on every input, and a difference there is traced back by
/// bisection. The others are then run as far as the allowance goes, cheap
/// inputs first, since a later step may hide what an earlier one did.
class Checker {
public:
  Checker(llvm::ArrayRef<Version> versions, Allowance allowance);

  struct Standing {
    /// On how many inputs it did as the first version does.
    size_t agreed = 0;
    /// Why it could not be run on the others.
    std::optional<Stop> obstacle;
  };

  llvm::ArrayRef<Version> versions;
  Program original;
  Inputs inputs;
  std::vector<Standing> standings;
  std::optional<Difference> difference;
  uint64_t cost = 0;

private:
  enum class Answer : uint8_t { Same, Differs, Unknown };

  /// Notes a difference if it is the earliest so far.
  Answer run(size_t version, const Trial &trial);
  void bisect(const Trial &trial);
  void sweep(llvm::ArrayRef<const Trial *> trials);

  Allowance allowance;
  std::optional<Tolerance> tolerance;
  std::vector<std::unique_ptr<Program>> programs;
  llvm::DenseMap<std::pair<size_t, const Trial *>, Answer> answers;
};

} // namespace explorer::check
