#pragma once

#include "check/Program.h"

namespace explorer::check {

/// What of a function's input can bear on something. Each includes those
/// before.
enum class Source : uint8_t { Nothing, Sizes, Data };

/// Follows values back to a program's input. In doubt, it says more.
class Dependence {
public:
  /// `hasSizes` says whether the inputs have any sizes to choose.
  Dependence(const Program &program, bool hasSizes);

  Source of(mlir::ValueRange values);
  /// What decides whether and how often an op runs its regions.
  Source ofGuard(mlir::Operation *op);

  /// The ops that name a function.
  llvm::ArrayRef<mlir::Operation *> usersOf(mlir::Operation *function) const;

private:
  using Queue = llvm::SetVector<mlir::Value>;

  /// These say what bears on it directly, and queue what else does.
  Source follow(mlir::Value value, Queue &queue);
  Source followParameter(mlir::BlockArgument parameter, Queue &queue);
  Source followGuard(mlir::Operation *op, Queue &queue) const;
  Source followOp(mlir::Operation *op, Queue &queue) const;
  Source drain(Queue &queue, Source found);

  const Program &program;
  /// What a size and what memory can depend on here.
  Source sizes, data;
  bool takesIntegers;
  llvm::DenseMap<mlir::Value, Source> known;
  llvm::DenseMap<mlir::StringAttr, llvm::SmallVector<mlir::Operation *, 1>>
      users;
};

} // namespace explorer::check
