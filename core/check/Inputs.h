#pragma once

#include "check/Fills.h"
#include "check/Landmarks.h"
#include "check/Program.h"
#include "check/Sizes.h"

#include <deque>
#include <map>

namespace explorer::check {

/// How an input is made.
struct Choice {
  /// A number for each role of `Sizes`.
  Shape sizes;
  /// One for each argument. An integer that is a size has no use for its own.
  std::vector<Filling> fillings;
  /// The integers that are sizes and also data take their fillings after all.
  bool fillsIntegers = false;
};

/// An input on which the original is defined, and what that does with it.
struct Trial {
  /// In the form that `parseValue` reads.
  std::vector<std::string> texts;
  std::vector<Datum> input;
  Behaviour expected;
  /// Nothing for an input that was given, unless it has been generated too.
  std::optional<Choice> choice;
  bool isGiven = false;
  /// What the original does in higher precision, once that has been asked for.
  mutable std::optional<Behaviour> precise;
};

llvm::Expected<std::vector<Datum>> parseInput(llvm::ArrayRef<std::string> texts,
                                              llvm::ArrayRef<mlir::Type> types);

/// The inputs of one function. The same calls always give the same inputs.
class Inputs {
public:
  Inputs(Program &original, uint64_t seed);

  /// Looks for sizes and data on which the original is defined, with no empty
  /// argument if that can be had. `steps` are for one run.
  bool findTypical(uint64_t steps);

  /// These give null unless the original returns within the steps.
  const Trial *attempt(std::vector<std::string> texts, uint64_t steps);
  const Trial *attempt(const Choice &choice, uint64_t steps);

  /// New data for an argument, or for each.
  Filling filling(size_t argument, Fill fill);
  std::vector<Filling> fillings(Fill floats, Fill integers);
  uint64_t nextSeed() { return ++seed; }
  /// Extents begin at `extent`, and are `spread` apart.
  Shape choose(int64_t extent, int64_t spread, int64_t upper,
               int64_t other) const;
  /// Sets some of the sizes to numbers of the pool.
  Shape change(Shape choice, llvm::ArrayRef<int64_t> pool, size_t changes);

  llvm::ArrayRef<mlir::Type> types() const { return original.inputTypes(); }
  /// Whether the trials take as much memory as they may.
  bool isFull() const;

  Program &original;
  const Sizes sizes;
  Random random;

  std::deque<Trial> trials;
  const Trial *typical = nullptr;
  /// What the typical input's integers are filled with. They may be divisors or
  /// indices, on which few other fills are defined.
  Fill integerFill = Fill::Fractions;
  /// How many were dropped because the original is undefined on them.
  size_t dropped = 0;
  /// Why the last attempt failed.
  std::optional<Stop> failure;
  /// Why there are none, or why the original could not be run on some.
  std::optional<Stop> obstacle;
  uint64_t cost = 0;

private:
  Trial *tryTexts(std::vector<std::string> texts, uint64_t steps);
  std::vector<Shape> firstChoices(Landmarks own);
  bool tryAsTypical(const Shape &choice, uint64_t steps);

  std::map<std::vector<std::string>, Trial *> tried;
  uint64_t seed;
  uint64_t bytes = 0;
  unsigned refusals = 0;
};

} // namespace explorer::check
