#pragma once

#include "evaluate/Kernel.h"

namespace explorer::evaluate {

/// A scalar in each lane of a recipe.
struct Term {
  Cell *cells = nullptr;
  mlir::Type type;

  bool isFloat() const { return llvm::isa<mlir::FloatType>(type); }
  /// Truth values are unsigned, and signless integers are signed.
  bool isUnsigned() const {
    return type.isUnsignedInteger() || type.isInteger(1);
  }
};

/// The arithmetic of an op that takes more than one kernel, written as an
/// expression. The op is refused if a kernel is missing for its types.
class Recipe {
public:
  /// Nothing stands for poison.
  using OnIntegers =
      std::function<std::optional<int64_t>(llvm::ArrayRef<int64_t>)>;
  using Step = std::function<bool(Machine &, size_t lanes)>;

  Recipe(Compiler &compiler, size_t lanes)
      : compiler(&compiler), lanes(lanes) {}

  /// A term whose lanes the caller fills.
  Term variable(mlir::Type type);
  Term constant(mlir::Type type, uint64_t bits);
  /// The nearest value of an integer or float type.
  Term number(mlir::Type type, double value);

  /// The result has the type of the first operand, unless `type` is given.
  Term apply(llvm::StringRef kernel, llvm::ArrayRef<Term> operands,
             unsigned promises = 0, mlir::Type type = {});
  /// For a kernel that gives a truth value.
  Term test(llvm::StringRef kernel, llvm::ArrayRef<Term> operands);
  Term select(Term condition, Term yes, Term no);
  /// Poison where the condition is false.
  Term provided(Term condition, Term value);
  /// Where the condition is false, the op allows other values too. So it is
  /// poison there in a precise run, by which Check decides whether a difference
  /// counts.
  Term certainIf(Term condition, Term value);
  /// An integer is extended by its type's sign. A float is rounded to the
  /// nearest float, or toward zero to an integer.
  Term convert(Term value, mlir::Type type);
  /// The operands are integers of up to 64 bits, extended by their types' sign.
  Term compute(mlir::Type type, llvm::ArrayRef<Term> operands,
               OnIntegers function);
  void add(Step step) { steps.push_back(std::move(step)); }

  /// Computes the first `count` lanes of each term.
  bool run(Machine &machine, size_t count) const;
  /// Ends a recipe whose operands are registers.
  void emit() &&;

protected:
  /// Only while the recipe is written.
  Compiler *compiler;
  size_t lanes;

private:
  std::vector<Step> steps;
};

} // namespace explorer::evaluate
