#pragma once

#include "evaluate/Memory.h"

#include <deque>

/// What a region is compiled to. Each value has a register of its own, at an
/// address that never changes, so an instruction holds plain pointers.
namespace explorer::evaluate {

class HotLoop;
class Trace;

/// Row-major. Tensors share their storage until one of them is written.
struct Tensor {
  StorageRef storage;
  Sizes shape;
};

/// A tensor, or else cells.
struct Register {
  Cell *cells = nullptr;
  size_t size = 0;
  Tensor *tensor = nullptr;
  /// Nothing reads the tensor after this use, which may therefore take it.
  bool isLastUse = false;

  Cell &operator*() const { return *cells; }
  Cell *operator->() const { return cells; }
  Cell &operator[](size_t index) const { return cells[index]; }
  Cell *begin() const { return cells; }
  Cell *end() const { return cells + size; }
  Register slice(size_t first, size_t count) const {
    return {cells + first, count};
  }
  Tensor takeTensor() const {
    if (isLastUse)
      return std::move(*tensor);
    return *tensor;
  }
};

using Registers = llvm::SmallVector<Register, 2>;

/// Assigns registers to others, all at once.
class Moves {
public:
  Moves() = default;
  Moves(llvm::ArrayRef<Register> from, llvm::ArrayRef<Register> to);
  void run() const;
  void trace(Trace &trace) const;
  /// In steps.
  uint64_t cost() const { return cells.size() + words / 4; }

private:
  std::vector<std::pair<Register, Register>> cells, tensors;
  size_t words = 0;
  /// Empty unless one move overwrites the source of another.
  mutable std::vector<Cell> staging;
};

/// Index operands, some of which may be static.
struct Indices {
  /// They must be defined.
  bool read(Meter &meter, Sizes &values) const;

  llvm::SmallVector<const Cell *, 4> cells;
};

struct Instruction {
  virtual ~Instruction() = default;
  virtual bool run(Machine &machine) = 0;
  /// In a batch of points, it need not compute more lanes than these.
  virtual void narrow(size_t /*lanes*/) {}

  mlir::Operation *op = nullptr;
  /// Tells a trace what `run` would do. Without it, no loop around it is
  /// traced.
  std::function<void(Trace &)> trace;
};

struct Sequence {
  std::vector<std::unique_ptr<Instruction>> instructions;
  uint64_t cost = 1;
  /// Set by a branch, as the last thing that the sequence does.
  Sequence *next = nullptr;
  mutable bool hasRun = false;
  /// Null unless it heads a loop of blocks.
  HotLoop *loop = nullptr;
};

/// One way out of a block.
struct Edge {
  bool follow() const {
    arguments.run();
    from->next = to;
    return true;
  }

  Sequence *from;
  Sequence *to;
  Moves arguments;
};

struct Body {
  Sequence entry;
  Registers arguments;
  /// The operands of the terminator that left the region. None if none can.
  Registers results;
  /// False if their types are not covered. It then stops at once.
  bool takesArguments = true;
  bool isAllocationScope = false;
};

/// All that is compiled from one isolated region.
struct Function {
  Body *body = nullptr;
  std::deque<Body> bodies;
  std::deque<Sequence> sequences;
  std::deque<Tensor> tensors;
  /// A recursive call puts these aside, and then back.
  std::vector<Register> registers;
  bool isRunning = false;
};

} // namespace explorer::evaluate
