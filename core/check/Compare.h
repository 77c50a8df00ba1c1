#pragma once

#include "check/Program.h"

namespace explorer::check {

/// The first thing in which two runs differ.
struct Mismatch {
  /// Such as "result 0[2, 1]" or "printed number 3".
  std::string what;
  std::string expected;
  std::string actual;
  /// How many elements of that value differ, and how many it has.
  size_t count = 1;
  size_t total = 1;
  /// The value or the text around it, if there is more to it.
  std::string wholeExpected;
  std::string wholeActual;
  /// Set if the difference is undefined behaviour.
  std::optional<Stop> fault;
};

/// What two runs may differ in. docs/checking.md states the rules.
struct Tolerance {
  /// For a function and all that it uses, as they were at first.
  explicit Tolerance(const Program &original);

  /// Whether they agree, in a value whose largest element is `scale`.
  bool allows(double expected, double actual, double scale) const;

  double relative = 0;
  double leastScale = 0;
  /// The order in which things are printed.
  bool anyOrder = false;
};

/// `expected` has returned, and `actual` has returned or is undefined. What is
/// undefined in `expected` matches anything.
std::optional<Mismatch> compare(const Behaviour &expected,
                                const Behaviour &actual, Tolerance tolerance);

/// Whether anything that `compare` looks at is defined.
bool showsAnything(const Behaviour &behaviour);

std::string textOf(llvm::ArrayRef<evaluate::Printed> printed);
std::string textOf(const Call &call);

} // namespace explorer::check
