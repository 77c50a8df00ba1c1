#pragma once

#include "evaluate/Sweep.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/TypeUtilities.h"

/// What the handlers of TOSA's ops share. Where an element breaks a REQUIRE of
/// the specification, it is poison. An ERROR_IF is undefined behaviour.
namespace explorer::evaluate {

/// A TOSA op while it runs.
struct TosaCall {
  /// Of the first operands, which may be unranked.
  bool requireRanks(llvm::ArrayRef<size_t> ranks) const;
  bool requireAxis(uint64_t axis) const;
  /// Says that `what` is invalid, unless the condition holds.
  bool require(bool condition, const llvm::Twine &what) const;
  /// The one element of an operand.
  bool readScalar(size_t operand, Cell &cell) const;

  /// Makes a result, whose elements are undefined.
  bool make(llvm::ArrayRef<int64_t> shape, View &view, size_t result = 0) const;
  /// Makes the result a copy of a view's elements, under another shape.
  bool copy(const View &view, llvm::ArrayRef<int64_t> shape) const;
  /// A tensor for the op's own use, with this term's first lane everywhere.
  bool makeFilled(llvm::ArrayRef<int64_t> shape, Term filler, View &view) const;

  Machine &machine;
  mlir::Operation *op;
  /// The operands. A !tosa.shape has only `sizes`, which are its values.
  llvm::SmallVector<View, 5> in;
  llvm::ArrayRef<Register> results;
};

void emitTosa(Compiler &compiler, mlir::Operation *op,
              std::function<bool(TosaCall &)> run);

inline mlir::Type scalarOf(mlir::Value value) {
  return mlir::getElementTypeOrSelf(value.getType());
}

/// An associative operation, and the value that it leaves others unchanged by.
enum class Combiner : uint8_t { Sum, Product, Maximum, Minimum, All, Any };
/// `op` may have a `nan_mode`.
Term combine(Recipe &recipe, mlir::Operation *op, Combiner how, Term a, Term b);
Term identityOf(Recipe &recipe, mlir::Operation *op, Combiner how,
                mlir::Type type);
/// `value - zeroPoint`, as a `type`. Only an integer has a zero point.
Term centre(Recipe &recipe, Term value, Term zeroPoint, mlir::Type type);

/// Combines the elements of one view into those of another.
struct Fold {
  Fold(Compiler &compiler, mlir::Operation *op, Combiner how, mlir::Type type);
  bool run(Machine &machine, llvm::ArrayRef<int64_t> ranges, const View &from,
           const View &into) const {
    return sweep.run(machine, ranges, {from, into, into});
  }

  Sweep sweep;
  Term identity;
};

/// `value * multiplier / 2^shift`, rounded, as the specification's
/// apply_scale_32 has it.
std::optional<int64_t> applyScale(int64_t value, int64_t multiplier,
                                  int64_t shift, bool roundsTwice);
/// Adds a zero point in 32 bits, and clips the sum to an integer type.
Term addZeroPoint(Recipe &recipe, Term value, Term zeroPoint, mlir::Type type);

/// `formula` gets a term for each operand. All operands are broadcast.
void emitElementwise(
    Compiler &compiler, mlir::Operation *op,
    llvm::function_ref<Term(Recipe &, llvm::ArrayRef<Term>)> formula);

void addTosaElementwise(Handlers &handlers);
void addTosaLayout(Handlers &handlers);
void addTosaQuantized(Handlers &handlers);
void addTosaReductions(Handlers &handlers);
void addTosaResize(Handlers &handlers);
void addTosaShapes(Handlers &handlers);
void addTosaWindows(Handlers &handlers);

} // namespace explorer::evaluate
