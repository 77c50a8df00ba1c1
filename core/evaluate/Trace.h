#pragma once

#include "evaluate/Dataflow.h"
#include "evaluate/Machine.h"

#include "llvm/ADT/SmallBitVector.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace explorer::evaluate {

struct SliceOperands;

/// What a cell holds, in a trace.
struct Symbol {
  enum Kind : uint8_t {
    /// What `cell` held as the iteration began.
    Input,
    Integer,
    Data,
    Undefined,
  };

  Kind kind = Undefined;
  /// The node of data, or the marks of an undefined value.
  uint32_t number = poison.undefined;
  Linear integer = {};
  const Cell *cell = nullptr;
};

/// A tensor or memref, in a trace. The origin and strides count elements.
struct TracedView {
  /// 0 for a memref. Otherwise it numbers the contents of a tensor.
  uint32_t space = 0;
  /// How often those had been overwritten.
  uint32_t version = 0;
  bool isWhole = false;
  Linear pointer, origin;
  llvm::SmallVector<Linear, 4> sizes;
  Sizes strides;
  const Layout *element = nullptr;
};

using Linears = llvm::SmallVector<Linear, 4>;

/// What traces have found out about the cells that a loop reads as integers.
/// Any other is taken for a constant.
enum class Role : uint8_t { Constant, Variable, Data };
using Roles = llvm::DenseMap<const Cell *, Role>;

/// A scalar that one iteration leaves for the next.
struct Carried {
  Cell *cell;
  unsigned width;
  bool isFloat;
};

/// Follows one iteration of a loop through the `trace` of each instruction,
/// without running it. It takes the branches that the iteration would take, and
/// so it unrolls inner loops.
///
/// It fails at whatever could be a fault, and at anything rare. The methods are
/// still safe to call after that.
class Trace {
public:
  /// It fails after `effort` operations on cells.
  Trace(Machine &machine, llvm::ArrayRef<Carried> carried, Roles &roles,
        uint64_t effort)
      : machine(machine), effortLeft(effort), carried(carried), roles(roles) {}

  void fail() { forms.hasFailed = true; }
  bool hasFailed() const { return forms.hasFailed; }
  /// Counts work. False once it has failed.
  bool work(uint64_t effort = 1);

  void run(const Body &body);
  /// Gives the sequence to which it branches.
  const Sequence *run(const Sequence &sequence);
  void follow(const Edge &edge);
  /// Ends the iteration. A failure may have changed the roles, and `hasLearnt`
  /// then says that another trace would do better.
  void finish(llvm::ArrayRef<Tensor *> owned);

  // Cells.

  Symbol read(const Cell *cell) const;
  void write(const Cell *cell, const Symbol &symbol);
  /// The two do not overlap.
  void copy(const Cell *from, size_t count, const Cell *to);
  Linear integer(const Cell *cell, unsigned width = 64) {
    return integerOf(read(cell), width);
  }
  Linears integers(const Indices &indices);
  /// It must fit.
  void setInteger(const Cell *cell, Linear value, unsigned width = 64);
  bool truth(const Cell *cell) { return forms.pin(integer(cell, 1)) != 0; }

  /// As `Kernel::apply`.
  void apply(Kernel &kernel, Cell *out, const Cell *a, const Cell *b,
             size_t count = 1, const Cell *c = nullptr);
  /// `width` is 0 unless they are scalars.
  void select(Cell *out, const Cell *condition, const Cell *yes, const Cell *no,
              unsigned width, bool isFloat);

  // Memory and tensors.

  void access(Access access, Linear pointer, const Layout &layout, Cell *cells);
  /// One element, counted from the view's origin.
  void accessAt(Access access, const TracedView &view, Linear at, Cell *cells);
  /// Counted from the origin. The index need not lie inside.
  Linear offsetOf(const TracedView &view, llvm::ArrayRef<Linear> index);
  /// The index must lie inside.
  void access(Access access, const TracedView &view,
              llvm::ArrayRef<Linear> index, Cell *cells);
  Sizes pin(llvm::ArrayRef<Linear> sizes);
  /// Visits each index, until it fails.
  void forEachIndex(llvm::ArrayRef<int64_t> shape,
                    llvm::function_ref<void(llvm::ArrayRef<int64_t>)> visit);

  TracedView open(Register place, mlir::Type type, const Layout &element);
  /// Makes `result` a tensor like that of `place`, to be written.
  TracedView overwrite(Register place, Tensor *result, const Layout &element);
  /// Lets the iteration write a tensor in place. It `mustOwn` one that may
  /// still share its storage.
  void own(Tensor *tensor, bool mustOwn);
  /// Its elements are undefined.
  TracedView makeTensor(llvm::ArrayRef<Linear> sizes, const Layout &element);
  /// A new tensor with the same elements.
  TracedView clone(const TracedView &view);
  /// The same view, or a clone if the iteration might overwrite it.
  TracedView isolate(const TracedView &view);
  TracedView narrow(TracedView view, const SliceOperands &slice,
                    const llvm::SmallBitVector &dropped);
  /// As tensor.pad does.
  TracedView pad(const TracedView &view, llvm::ArrayRef<Linear> low,
                 llvm::ArrayRef<Linear> high, const Body &body);
  /// Writes the descriptor of a view into the buffer of `source`.
  void describe(const TracedView &view, Register source, Register result,
                mlir::MemRefType type);
  TracedView tensorOf(Tensor *tensor);
  void setTensor(const Tensor *tensor, const TracedView &view) {
    tensors[tensor] = view;
  }
  void copy(const TracedView &from, const TracedView &to);
  /// `expected` may have dynamic sizes.
  void requireShape(llvm::ArrayRef<Linear> actual,
                    llvm::ArrayRef<int64_t> expected);

  Machine &machine;
  Dataflow flow;
  Forms &forms = flow.forms;
  bool hasLearnt = false;
  uint64_t effortLeft;

private:
  /// The contents of a tensor from outside, or of one that the iteration makes.
  struct Space {
    Tensor *tensor = nullptr;
    bool isOwned = false, mustOwn = false;
    uint32_t version = 0;
    llvm::DenseMap<int64_t, Symbol> cells = llvm::DenseMap<int64_t, Symbol>();
  };
  /// What an element of a stream holds by now.
  struct Held {
    Symbol symbol;
    unsigned width;
    bool isFloat, isWritten;
  };
  struct Operands {
    Symbol a, b, c;
    unsigned secondWidth;
  };

  /// An input that is undefined becomes an undefined symbol.
  Symbol resolve(const Symbol &symbol);
  bool isInteger(const Symbol &symbol) const;
  Linear integerOf(const Symbol &symbol, unsigned width);
  Symbol symbolOf(Linear value, unsigned width);
  uint32_t nodeOf(const Symbol &symbol, unsigned width, bool isFloat);
  /// Whether it is kept as a double. In a precise run, floats but f32 fail.
  bool isPrecise(unsigned width, bool isFloat);
  uint32_t add(Node node);
  uint32_t constant(uint64_t bits, unsigned size = 4);
  uint32_t fix(unsigned size);
  uint32_t simd(Packed operation, uint32_t a, uint32_t b, uint32_t c);
  void carry(const Carried &scalar, Symbol last);
  void carry(Tensor *tensor);
  void learn(const Cell *cell, Role role);

  Symbol compute(Kernel &kernel, const Operands &in);
  std::optional<Symbol> computeInteger(Kernel &kernel, const Operands &in);
  /// These three give 0 unless there is a packed form.
  uint32_t packFloat(Kernel &kernel, uint32_t a, uint32_t b, uint32_t c);
  uint32_t packPrecise(const Kernel &kernel, uint32_t a, uint32_t b,
                       uint32_t c);
  uint32_t packInteger(const Kernel &kernel, uint32_t a, uint32_t b);
  uint32_t toSingle(uint32_t node, mlir::Type type);
  uint32_t fromSingle(uint32_t node, mlir::Type type);
  uint32_t extendSign(uint32_t node, unsigned width);
  uint32_t truncate(uint32_t node, unsigned width);

  void access(Access access, uint32_t space, Linear place, const Layout &layout,
              Cell *cells);
  uint32_t streamOf(uint32_t space, Linear place);
  void finishStreams();

  llvm::ArrayRef<Carried> carried;
  Roles &roles;
  llvm::DenseMap<const Cell *, Symbol> symbols;
  /// How the inputs have been read.
  llvm::DenseMap<const Cell *, Symbol> asIntegers;
  llvm::DenseMap<const Cell *, uint32_t> asData;
  llvm::DenseMap<std::pair<uint64_t, unsigned>, uint32_t> constants;
  llvm::DenseMap<std::tuple<unsigned, uint32_t, uint32_t, uint32_t>, uint32_t>
      computed;
  llvm::DenseMap<const Tensor *, TracedView> tensors;
  std::vector<Space> spaces{1};
  /// By form, and by space or allocation.
  llvm::DenseMap<std::tuple<uint32_t, uint32_t, uint64_t>, uint32_t> streams;
  llvm::MapVector<std::pair<uint32_t, int64_t>, Held> held;
  llvm::DenseMap<const Instruction *, uint32_t> sites;
  llvm::SmallPtrSet<const Sequence *, 8> blocks;
  const Instruction *running = nullptr;
  const Sequence *branchedTo = nullptr;
  /// Holds one element while it is copied.
  Cell spare;
};

class Compiler;
/// Describes the instruction of an op whose handler does not.
void describeOp(Compiler &compiler, mlir::Operation *op);

} // namespace explorer::evaluate
