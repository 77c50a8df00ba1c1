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
  /// Set if the difference is undefined behaviour, or a race.
  std::optional<Stop> fault;
  std::optional<evaluate::Race> race;
};

/// The numbers of one output, of one argument of a call, or of all the prints.
struct Series {
  uint64_t size() const { return value ? value->size() : printed.size(); }
  Element operator[](uint64_t nth) const {
    return value ? (*value)[nth] : printed[nth]->number;
  }
  mlir::Type typeAt(uint64_t nth) const {
    return value ? scalarOf(value->type) : printed[nth]->type;
  }
  std::string textAt(uint64_t nth) const;
  std::string nameAt(uint64_t nth) const;

  /// A position goes between the two.
  std::string name, owner;
  const Datum *value = nullptr;
  std::vector<const evaluate::Printed *> printed;
};

/// The numbers of two runs that have returned, side by side.
class Comparison {
public:
  /// With `anyOrder`, the order in which things are printed does not count.
  Comparison(const Behaviour &expected, const Behaviour &actual, bool anyOrder);

  /// The first number that is not the same to the bit, unless `excuses` it by
  /// its pair and place. What is undefined in `expected` matches anything, and
  /// one NaN matches another.
  std::optional<Mismatch>
  firstMismatch(llvm::function_ref<bool(size_t, uint64_t)> excuses) const;

  std::vector<std::pair<Series, Series>> pairs;
  /// What differs besides those numbers, such as a shape or a count of calls.
  std::optional<Mismatch> misfit;

private:
  void add(std::string name, std::string owner, const Datum &was,
           const Datum &now);
  void addPrints(bool anyOrder);
  void addCalls();

  const Behaviour &expected, &actual;
};

/// A quick test, which may say no of equal values.
bool areIdentical(const Datum &a, const Datum &b);

/// How many defined numbers, calls and texts a comparison would look at.
uint64_t countDefined(const Datum &value);
uint64_t countDefined(const Behaviour &behaviour);
/// Whether it has a float result, and no result but NaN.
bool isAllNaN(const Behaviour &behaviour);
/// Equal for runs that show the very same.
uint64_t digestOf(const Behaviour &behaviour);

std::string textOf(llvm::ArrayRef<evaluate::Printed> printed);
std::string textOf(const Call &call);

} // namespace explorer::check
