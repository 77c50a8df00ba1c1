#pragma once

#include "check/Values.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace explorer::check {

/// How a function, as it stands at some step, takes the arguments and gives the
/// results of the function that it was at first.
struct Convention {
  explicit Convention(mlir::FunctionOpInterface original);

  /// Takes in what one step did to the signature.
  void follow(mlir::FunctionOpInterface before,
              mlir::FunctionOpInterface after);

  /// The signature as it last was outside the LLVM dialect, which no longer
  /// says what a pointer leads to. Parameters that a step added come last.
  llvm::SmallVector<mlir::Type> parameters;
  llvm::SmallVector<mlir::Type> results;

  struct Source {
    bool isParameter = false;
    unsigned index = 0;
  };
  /// Where each of the original results now is.
  llvm::SmallVector<Source> sources;
  /// A step changed the signature in some other way.
  bool isLost = false;
  /// The widest integer to which any version of the function lowers its
  /// indices, or 0. A lowering to 32 bits says what the target is, and so holds
  /// for the versions before it too, which share this.
  std::shared_ptr<unsigned> loweredIndexWidth;
};

/// Whether it is a function or a call of the LLVM dialect.
bool isLowered(mlir::Operation *op);
bool isPointer(mlir::Type type);

/// A value as the evaluator takes it for `type`. A memref gets a new buffer, as
/// does a tensor that is `lowered`. Nothing if the two do not fit.
std::optional<Datum> pass(evaluate::Evaluator &evaluator, const Datum &value,
                          mlir::Type type, bool lowered);

/// Spreads what `pass` made for `parameters` over those that the function has:
/// once it is lowered, descriptors or bare pointers. Only memrefs are left in
/// `values`.
std::optional<std::vector<Datum>> explode(llvm::MutableArrayRef<Datum> values,
                                          llvm::ArrayRef<mlir::Type> parameters,
                                          mlir::FunctionOpInterface function);

/// The reverse of `explode`, for operands and for results packed in a struct.
std::optional<std::vector<Datum>> gather(llvm::ArrayRef<Datum> lowered,
                                         llvm::ArrayRef<mlir::Type> types);

/// The reverse of `pass`. Nothing if a memref's memory is not there.
std::optional<Datum> receive(evaluate::Evaluator &evaluator,
                             const Datum &value);

} // namespace explorer::check
