#pragma once

#include "evaluate/Races.h"
#include "evaluate/Suspension.h"

#include "mlir/IR/SymbolTable.h"
#include "llvm/Support/Allocator.h"

namespace explorer::evaluate {

class Team;

/// The state of an evaluation.
class Machine : public Meter {
public:
  void reset();

  bool run(const Body &body);
  /// Without its successors, and free of charge.
  bool run(const Sequence &sequence) {
    sequence.hasRun = true;
    mlir::Operation *parent = running;
    for (const auto &instruction : sequence.instructions) {
      running = instruction->op;
      if (!instruction->run(*this))
        return blame(*instruction);
    }
    running = parent;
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
  /// The running op promised that this holds, and it does not. The run goes on.
  void breakPromise(llvm::StringRef promise) {
    if (!outcome.promise)
      outcome.promise = {running, promise.str()};
  }

  /// Whether an op is entering its region again, for a thread that waited
  /// there.
  bool isResuming() const { return !trail.empty(); }
  /// A loop goes on from the turn that it gave to `stopAt`, which is false.
  uint64_t resumedTurn() const { return isResuming() ? trail.back().turn : 0; }
  bool stopAt(uint64_t turn) {
    if (isSuspending)
      trail.back().turn = turn;
    return false;
  }

  Races races{*this};
  Memory memory{*this};
  Layouts layouts{*this, memory};
  mlir::SymbolTableCollection symbols;
  Foreign foreign;
  Coverage coverage;
  std::vector<std::shared_ptr<HotLoop>> loops;
  /// Of the plans that those have made.
  size_t planBytes = 0;
  /// The innermost op that is running.
  mlir::Operation *running = nullptr;
  /// The innermost that is running.
  Team *team = nullptr;
  /// The running thread is on its way out of its regions, to wait.
  bool isSuspending = false;
  Trail trail;
  uint64_t printedBytes = 0;
  /// Regions are compiled and run by recursion, and a worker's stack is small.
  unsigned depth = 0;
  static constexpr unsigned deepest = 300;
  bool tooDeep();

private:
  bool blame(const Instruction &instruction);
  /// Runs the rest of the sequence in which the thread waited.
  bool resume(const Sequence *&sequence, size_t &scopedMark);
  uint64_t place(mlir::Operation *symbol);
  bool initialize(mlir::Operation *global, uint64_t address);

  /// The one that was blamed last.
  const Instruction *halted = nullptr;
  llvm::BumpPtrAllocator cells;
  llvm::DenseMap<mlir::Region *, std::unique_ptr<Function>> functions;
  llvm::DenseMap<mlir::Operation *, uint64_t> addresses;
  llvm::DenseMap<uint64_t, mlir::Operation *> symbolsByNumber;
};

} // namespace explorer::evaluate
