#pragma once

#include "evaluate/Evaluate.h"
#include "evaluate/Layout.h"

namespace explorer::evaluate {

class Races;

/// Counts what a call uses, and records why it stops. Throughout the evaluator,
/// false or null means that it has stopped and that the reason is here.
class Meter {
public:
  bool fail(Fault fault, const llvm::Twine &reason);
  bool unsupported(const llvm::Twine &reason);
  bool overBudget(const llvm::Twine &reason);

  /// Takes back the reason for a stop, which a second attempt will meet again.
  bool retract() {
    outcome.status = Status::Returned;
    outcome.fault = Fault::None;
    outcome.reason.clear();
    return false;
  }

  bool spend(uint64_t steps) {
    if (steps > fuel)
      return outOfSteps();
    fuel -= steps;
    return true;
  }
  bool claim(uint64_t bytes);
  void release(uint64_t bytes) { used -= bytes; }

  /// For a value that decides what happens next.
  bool require(const Cell &cell) {
    return !cell.undefined || usedUndefined(cell);
  }
  /// For a value that leaves the registers. A frozen one becomes like any other
  /// that is defined, and the outcome says that this happened.
  Cell settle(Cell cell);
  bool fitsIndex(int64_t value) const {
    return indexWidth == 64 || llvm::isInt<32>(value);
  }

  Budget budget;
  Outcome outcome;
  uint64_t fuel = 0;
  /// Floats keep more digits than their types have.
  bool isPrecise = false;
  /// 32 or 64.
  unsigned indexWidth = 64;
  /// When the running iteration or thread began its turn, by the clock of
  /// `watcher`. Outside parallel code it is 0.
  uint32_t turnBegan = 0;
  Races *watcher = nullptr;

private:
  bool stop(Status status, const llvm::Twine &reason);
  bool outOfSteps();
  bool usedUndefined(Cell cell);

  uint64_t used = 0;
};

/// Such as "[2, 3]".
std::string listOf(llvm::ArrayRef<int64_t> numbers);

} // namespace explorer::evaluate
