#pragma once

#include "check/Dependence.h"

namespace explorer::check {

struct Trial;

/// How much of what changed in one program its runs have reached.
class Reach {
public:
  /// `other` is the program that it is compared with.
  Reach(Program &program, const Program &other, bool hasSizes);

  /// Puts probes on the program's choices and comparisons. Runs that are
  /// watched are slower, so one that `isSparing` is watched only where data
  /// decides a changed choice.
  void watch(bool isSparing);
  /// A run whose outputs were compared.
  void add(const Trial &trial, const Behaviour &behaviour);

  /// Adds to the counts, and gives the first changed code that might run and
  /// has not, if there is any.
  std::optional<Stop> tally(protocol::Coverage &counts);
  /// Also where that does not stand in the way of a verdict.
  bool hasUnrunCode();

  /// A comparison of sizes is a major goal only while `tally` gives something.
  enum class Goals : uint8_t { Major, All };
  /// Comparisons that ran, but not with every outcome, and that an input might
  /// sway. Those most likely to reach more come first.
  std::vector<mlir::Operation *> openComparisons(Goals goals);
  /// Its first operand less its second, where they came nearest on that input.
  std::optional<double> distance(const Trial &trial,
                                 mlir::Operation *comparison) const;
  bool isSettled(mlir::Operation *comparison) const;

  /// With the choices that a changed condition decides, and the ends of their
  /// arms.
  const std::vector<mlir::Operation *> changed;

private:
  bool hasRun(mlir::Block *block) const;
  /// What decides whether a block that has not run would.
  Source guardOf(mlir::Block *block);
  /// Whether its work is done by ops of the same origin that have run.
  bool isCopyOfRunCode(mlir::Block *block);
  /// Of the sides that count for an op, those that have not been seen.
  unsigned missingSides(mlir::Operation *op) const;
  Source sourceOf(const evaluate::Probe &probe);

  Program &program;
  Dependence dependence;
  llvm::DenseSet<mlir::Block *> ran;
  /// The names and locations of the ops in so many of those blocks.
  llvm::DenseSet<std::pair<mlir::OperationName, mlir::Location>> opsRun;
  size_t blocksListed = 0;
  llvm::DenseMap<mlir::Operation *, unsigned> seen;
  llvm::DenseMap<const Trial *, Readings> readings;
};

} // namespace explorer::check
