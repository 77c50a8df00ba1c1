#include "check/Pursuit.h"

#include "check/Steering.h"

#include <cmath>

using namespace mlir;

namespace explorer::check {
namespace {

/// Of the steps, for comparisons of sizes behind which no new code lies.
/// Lowered IR has many, and most cannot be swayed.
constexpr uint64_t shareOfMinorGoals = 32;

/// Adds inputs of sizes far from the typical ones, until `goesOn` says no.
void roamSizes(Inputs &inputs, const Landmarks &landmarks, uint64_t steps,
               size_t rounds, function_ref<bool(const Trial &)> goesOn) {
  // Numbers that many tiles divide, and room for what is laid out in a buffer.
  const Shape round{12, 4, 8, 24, 16, 60, 64, 128};
  Shape pool = round;
  for (int64_t number : landmarks.sizes)
    pool.append({number, number + 1, 2 * number, (3 * number) - 1});
  llvm::append_range(pool, llvm::seq<int64_t>(0, 10));
  uint64_t limit = inputs.cost + steps;
  for (size_t nth = 0; nth < rounds && inputs.cost < limit && !inputs.isFull();
       ++nth) {
    int64_t size = nth < 3 * round.size()
                       ? round[nth / 3]
                       : pool[inputs.random.below(pool.size())];
    Choice choice = *inputs.typical->choice;
    choice.sizes = inputs.choose(nth % 3 == 0 ? 8 * size * size : size, 0, size,
                                 nth % 3 == 1 ? 0 : size);
    if (nth >= 3 * round.size())
      choice.sizes =
          inputs.change(nth % 2 ? choice.sizes : inputs.typical->choice->sizes,
                        pool, 1 + (nth % 5));
    for (auto [argument, filling] : llvm::enumerate(choice.fillings))
      filling = inputs.filling(argument,
                               nth % 4 == 3 ? Fill::Any : inputs.integerFill);
    const Trial *trial = inputs.attempt(choice, steps / 8);
    if (trial && !goesOn(*trial))
      return;
  }
}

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
