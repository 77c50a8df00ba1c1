#pragma once

#include "check/Report.h"

/// The one place where verdicts are decided. "Same" needs evidence: defined
/// outputs were compared, and the code that the steps changed was run.
namespace explorer::check {

/// `refusal` is why the input could not be run, if the checker began later.
protocol::FunctionVerdict decide(llvm::StringRef function, Checker &checker,
                                 const std::optional<Stop> &refusal,
                                 Locate locate);
/// On a function that was not run: "unknown", or without a reason "unchanged".
protocol::FunctionVerdict decideUnrun(llvm::StringRef function,
                                      const std::optional<Stop> &reason);

/// The verdict on a whole run, from those on its functions.
class Conclusion {
public:
  /// `failure` says why the run is not whole, if it is not.
  explicit Conclusion(std::optional<std::string> failure)
      : failure(std::move(failure)) {}

  /// `order` tells which of two differences came about first.
  void add(const protocol::FunctionVerdict &function, size_t order);
  /// Never "same" unless it `isComplete`.
  protocol::Conclusion get(bool isComplete) const;

private:
  std::optional<std::string> failure;
  protocol::Conclusion totals;
  std::optional<protocol::FunctionVerdict> differing, unknown;
  std::pair<bool, size_t> rank;
};

} // namespace explorer::check
