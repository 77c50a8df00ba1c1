#pragma once

#include "evaluate/Code.h"

#include "mlir/IR/SymbolTable.h"
#include "llvm/Support/Allocator.h"

namespace explorer::evaluate {

/// The state of an evaluation.
class Machine : public Meter {
public:
  void reset();

  bool run(const Body &body);
  /// Without its successors, and free of charge.
  bool run(const Sequence &sequence) {
    sequence.hasRun = true;
    for (const auto &instruction : sequence.instructions) {
      running = instruction->op;
      if (!instruction->run(*this))
        return blame(instruction->op);
    }
    return true;
  }
  /// Compiles it when it is first asked for.
  Function &functionOf(mlir::Region &region);
  /// `arguments` fills its parameters, and `results` empties its results.
  bool call(Function &function, const Moves &arguments, const Moves &results);
  /// Of a global or a function. 0 if it fails.
  uint64_t addressOf(mlir::Operation *symbol);
  mlir::Operation *symbolAt(uint64_t address) const {
    return symbolsByNumber.lookup(Memory::numberOf(address));
  }

  /// Outlives every function.
  Cell *makeCells(size_t count);
  size_t cellCount() const { return cells.getBytesAllocated() / sizeof(Cell); }

  std::optional<Datum> toDatum(Register value, mlir::Type type);
  bool fromDatum(const Datum &datum, mlir::Type type, Register value);
  bool print(Printed piece);

  Layouts layouts;
  Memory memory{*this};
  mlir::SymbolTableCollection symbols;
  Foreign foreign;
  Coverage coverage;
  /// The op whose instruction began last.
  mlir::Operation *running = nullptr;
  /// Of the innermost omp.parallel.
  int64_t teamSize = 1;
  uint64_t printedBytes = 0;
  /// Regions are compiled and run by recursion, and a worker's stack is small.
  unsigned depth = 0;
  static constexpr unsigned deepest = 300;
  bool tooDeep();

private:
  bool blame(mlir::Operation *op);
  uint64_t place(mlir::Operation *symbol);
  bool initialize(mlir::Operation *global, uint64_t address);

  llvm::BumpPtrAllocator cells;
  llvm::DenseMap<mlir::Region *, std::unique_ptr<Function>> functions;
  llvm::DenseMap<mlir::Operation *, uint64_t> addresses;
  llvm::DenseMap<uint64_t, mlir::Operation *> symbolsByNumber;
};

} // namespace explorer::evaluate
