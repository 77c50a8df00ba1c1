#pragma once

#include "check/Values.h"

#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace explorer::check {

/// The free sizes and bounds among a function's arguments. Those that its ops
/// need to be equal are one, so that most choices of them give a defined run.
/// That is only a guess: the run decides.
class Sizes {
public:
  /// `types` are those of the values that the function is given. Without a
  /// function there are none.
  Sizes(mlir::FunctionOpInterface function, llvm::ArrayRef<mlir::Type> types);

  enum class Role : uint8_t { Extent, Lower, Upper, Step, Other };
  llvm::ArrayRef<Role> roles() const { return freeRoles; }

  /// Given a number for each role: the sizes of each shaped argument, and the
  /// value of each integer that is a size or a bound. Others get nothing.
  std::vector<Shape> resolve(llvm::ArrayRef<int64_t> choice) const;

  /// Whether an integer that `resolve` sets may as well be any number, as it
  /// bounds no loop and, if it is an index, selects no element.
  bool isAlsoData(size_t argument) const { return alsoData.contains(argument); }

private:
  /// A dimension of a value or, with `itself`, the value of an integer.
  unsigned node(mlir::Value value, int dimension);
  unsigned fixedNode(int64_t size);
  static constexpr int itself = -1;

  void joinShapes(mlir::Value a, mlir::Value b);
  void relate(mlir::Operation *op);
  /// Null unless this is the first call to a function with a body.
  mlir::FunctionOpInterface calleeOf(mlir::Operation *op);
  void relateCall(mlir::Operation *op, mlir::FunctionOpInterface callee);
  llvm::SetVector<mlir::Value> computedFrom(mlir::Value argument);
  bool mayCount(mlir::Value argument, size_t nth);
  void relateLoops(mlir::Operation *op, llvm::ArrayRef<mlir::AffineMap> maps);
  void relateSlice(mlir::Value part, llvm::ArrayRef<mlir::OpFoldResult> sizes);
  void relatePadding(mlir::Operation *op);
  void relateTiles(mlir::Operation *op, mlir::Value plain, mlir::Value tiled);

  /// A size that follows from others, as a convolution's input does.
  struct Rule {
    unsigned target;
    mlir::AffineExpr size;
    llvm::SmallVector<unsigned> operands;
  };

  llvm::DenseMap<std::pair<mlir::Value, int>, unsigned> nodes;
  llvm::IntEqClasses classes;
  unsigned nodeCount = 0;
  std::vector<std::pair<unsigned, int64_t>> fixed;
  std::vector<Rule> rules;
  llvm::MapVector<mlir::Value, Role> bounds;
  mlir::SymbolTableCollection symbols;
  llvm::DenseMap<mlir::Operation *, mlir::Operation *> callers;
  std::vector<llvm::SmallVector<unsigned>> arguments;
  llvm::SmallVector<unsigned> freeClasses;
  llvm::SmallVector<Role> freeRoles;
  llvm::DenseSet<size_t> alsoData;
};

} // namespace explorer::check
