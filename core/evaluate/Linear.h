#pragma once

#include "evaluate/Layout.h"

#include "llvm/ADT/MapVector.h"

#include <map>

namespace explorer::evaluate {

/// A signed integer in one iteration of a loop: a form plus a number.
struct Linear {
  Linear(int64_t offset = 0, uint32_t form = 0) : offset(offset), form(form) {}
  bool isConstant() const { return form == 0; }

  int64_t offset;
  uint32_t form;
};

/// The indices and addresses of a traced iteration. A form is a sum of
/// multiples of variables, each of which moves by a fixed step from one
/// iteration to the next.
///
/// Whatever the trace asks about an integer is answered for the iteration at
/// hand, and becomes a guard: a range in which the form must stay.
class Forms {
public:
  Forms() : forms(1) {}

  /// One that is not carried stays as it is while the loop runs.
  Linear variable(const Cell *cell, unsigned width, bool isCarried);
  /// `a + factor * b`.
  Linear add(Linear a, Linear b, int64_t factor = 1);
  Linear scale(Linear a, int64_t factor) { return add(0, a, factor); }
  /// It pins one that stays as it is, and gives nothing if neither does.
  std::optional<Linear> multiply(Linear a, Linear b);
  /// Rounds down. The divisor is positive.
  Linear divide(Linear a, int64_t divisor);
  /// As `Memory::advance`, where that gives no poison.
  Linear advance(Linear pointer, Linear bytes);

  bool less(Linear a, Linear b);
  /// Guards that it keeps its value, and gives that.
  int64_t pin(Linear a);
  /// Fails unless it is so.
  void require(Linear a, int64_t least, int64_t greatest);
  void requireBelow(Linear index, Linear size);
  /// In the first iteration.
  int64_t valueOf(Linear a) const { return forms[a.form].value + a.offset; }

  /// Gives the variable of a cell its step. False unless `next` is the variable
  /// plus a number.
  bool setStep(const Cell *cell, Linear next);
  /// Once the variables have their steps.
  void finish();
  int64_t stepOf(Linear a) const { return forms[a.form].step; }
  /// Reads the variables anew. Gives the number of iterations, up to `most`,
  /// for which all guards hold.
  uint64_t enter(uint64_t most);
  size_t size() const { return forms.size() + variables.size(); }

  /// The iteration does something that cannot be traced. Results then mean
  /// nothing, but are safe to use.
  bool hasFailed = false;

private:
  /// No form or offset is larger, so that their sums do not overflow.
  static constexpr int64_t largest = int64_t{1} << 61;
  using Terms = std::vector<std::pair<uint32_t, int64_t>>;

  struct Variable {
    /// Null for a quotient.
    const Cell *cell;
    unsigned width;
    Linear dividend;
    int64_t divisor;
    int64_t value, step;
    bool mayMove;
  };
  struct Form {
    Terms terms;
    int64_t value = 0, step = 0;
    int64_t least = -largest, greatest = largest;
  };

  bool mayMove(Linear a) const;
  Linear make(const Variable &variable);
  uint32_t intern(const Terms &terms);
  std::optional<int64_t> evaluate(const Terms &terms) const;
  Linear fail() { return hasFailed = true, Linear(); }

  std::vector<Variable> variables;
  std::vector<Form> forms;
  std::map<Terms, uint32_t> numbers;
  llvm::DenseMap<std::tuple<uint32_t, uint32_t, int64_t>, uint32_t> sums;
  llvm::DenseMap<std::tuple<uint32_t, int64_t, int64_t>, Linear> quotients;
  /// The least and greatest offsets of the pointers of a form and allocation.
  llvm::MapVector<std::pair<uint32_t, uint64_t>, std::pair<int64_t, int64_t>>
      pointers;
};

/// How many of `first`, `first + step` and so on, up to `most`, lie in a range.
uint64_t countWithin(int64_t first, int64_t step, int64_t least,
                     int64_t greatest, uint64_t most);

} // namespace explorer::evaluate
