#include "check/Pursuit.h"

#include "check/Steering.h"
#include "check/Variations.h"

#include <cmath>

using namespace mlir;

namespace explorer::check {
namespace {

/// Of the steps, for comparisons of sizes behind which no new code lies.
/// Lowered IR has many, and most cannot be swayed.
constexpr uint64_t shareOfMinorGoals = 32;

class Pursuer : Pursuit {
public:
  explicit Pursuer(const Pursuit &pursuit) : Pursuit(pursuit) {}

  void steer(Reach::Goals goals, uint64_t allowed) {
    limit = cost() + allowed;
    // One comparison that is swayed may lead on to others.
    for (size_t before = SIZE_MAX;
         std::exchange(before, tried.size()) != tried.size();)
      for (Reach &reach : llvm::reverse(reaches))
        for (Operation *goal : isOver() ? std::vector<Operation *>()
                                        : reach.openComparisons(goals))
          if (!isOver() && tried.insert(goal).second)
            steerTo(reach, goal, allowed / 2);
  }

  void roam() {
    auto goesOn = [&] {
      return !hasFound &&
             llvm::any_of(reaches, [](Reach &of) { return of.hasUnrunCode(); });
    };
    if (inputs.typical && goesOn())
      roamSizes(inputs, landmarks, steps, rounds, [&](const Trial &trial) {
        hasFound = !examine(trial);
        return goesOn();
      });
  }

private:
  bool isOver() const { return hasFound || inputs.isFull() || cost() > limit; }

  void steerTo(Reach &reach, Operation *goal, uint64_t stepsOfRun) {
    const Trial *from = nullptr;
    double least = INFINITY;
    // Rounding hides the slope at the large numbers that come later.
    for (const Trial &trial : inputs.trials)
      if (std::optional<double> gap = reach.distance(trial, goal);
          gap && trial.choice && !trial.choice->fillsIntegers &&
          std::abs(*gap) < least / 2)
        std::tie(from, least) = std::pair(&trial, std::abs(*gap));
    auto distance = [&](const Trial &trial) {
      hasFound |= !examine(trial);
      return reach.distance(trial, goal);
    };
    auto isDone = [&] { return isOver() || reach.isSettled(goal); };
    if (from)
      Steering{inputs, stepsOfRun, distance, isDone}.steer(*from);
  }

  DenseSet<Operation *> tried;
  uint64_t limit = 0;
  bool hasFound = false;
};

} // namespace

void Pursuit::run() {
  Pursuer pursuer(*this);
  pursuer.steer(Reach::Goals::Major, steps);
  pursuer.roam();
  pursuer.steer(Reach::Goals::All, steps / shareOfMinorGoals);
}

} // namespace explorer::check
