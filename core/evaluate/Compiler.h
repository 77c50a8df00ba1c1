#pragma once

#include "evaluate/Machine.h"

#include "mlir/IR/OpDefinition.h"

namespace explorer::evaluate {

/// Turns regions into code. The handler of each op calls on it, once all the
/// op's types are known to be covered.
class Compiler {
public:
  Compiler(Machine &machine, Function &function)
      : machine(machine), function(function) {}

  /// An operand.
  Register use(mlir::Value value) const { return registers.lookup(value); }
  /// An operand whose tensor the op takes over, if nothing else needs it.
  Register take(mlir::Value value) const;
  Registers take(mlir::ValueRange values) const;
  Indices indices(mlir::ValueRange values) const;
  Indices indices(llvm::ArrayRef<mlir::OpFoldResult> values);
  /// All the sizes of a type, given the dynamic ones.
  Indices sizes(mlir::ShapedType type, mlir::ValueRange dynamic);

  /// A result. Its cells are poison until they are written.
  Register define(mlir::Value value);
  Registers define(mlir::ValueRange values);
  /// A result that is, or is part of, another value.
  void alias(mlir::Value value, Register place) { registers[value] = place; }
  void alias(mlir::ValueRange values, llvm::ArrayRef<Register> places);
  /// A result whose cells are copies of these.
  void gather(mlir::Value value, std::vector<const Cell *> sources);
  Register temporary(mlir::Type type);
  Register temporary(size_t cells);
  Register constant(Cell cell);

  const Layout &layoutOf(mlir::Type type) {
    return *machine.layouts.find(type);
  }
  /// Of the elements of a vector, tensor or memref.
  const Layout &elementOf(mlir::Value shaped) {
    return layoutOf(
        llvm::cast<mlir::ShapedType>(shaped.getType()).getElementType());
  }

  /// `run` takes the machine, and returns whether to go on, or nothing.
  template <typename Run>
  void emit(Run run) {
    struct Closure final : Instruction {
      explicit Closure(Run &&code) : code(std::move(code)) {}
      bool run(Machine &machine) override {
        if constexpr (std::is_void_v<decltype(code(machine))>)
          return code(machine), true;
        else
          return code(machine);
      }
      Run code;
    };
    add(new Closure(std::move(run)));
  }
  /// Takes ownership.
  void add(Instruction *instruction);
  /// Gives the instruction that the op has just emitted its `trace`.
  void describe(std::function<void(Trace &)> trace);
  void move(llvm::ArrayRef<Register> from, llvm::ArrayRef<Register> to);
  /// Makes the op unsupported, should it ever be reached.
  void refuse(const llvm::Twine &what);
  bool hasStopped() const { return stopped; }

  Body &body(mlir::Region &region);
  /// Compiles a nested op as if it stood in its parent's place.
  void compile(mlir::Operation *op);
  Edge edge(mlir::Block *successor, mlir::ValueRange operands);

  Machine &machine;
  Function &function;
  /// Of the vector.mask around this op. An op that honours it takes it.
  std::optional<Register> mask;
  /// Where the innermost structured op is in its iteration space.
  Register point;
  /// How many points are run at a time. Each scalar has a cell for each.
  size_t lanes = 1;

private:
  bool covers(mlir::TypeRange types);
  void compile(mlir::Block &block, Body &body);
  /// The tensors that nothing needs after each op of a block.
  using Deaths =
      llvm::SmallDenseMap<mlir::Operation *, llvm::SmallVector<Tensor *, 2>>;
  /// Notes when the op's results die, and frees the tensors that die with it.
  void release(mlir::Operation *op, Deaths &deaths);
  /// Applies an elementwise op to each element of its tensors.
  void lift(llvm::function_ref<void()> compileScalar);

  llvm::DenseMap<mlir::Value, Register> registers;
  llvm::DenseMap<mlir::Block *, Sequence *> sequences;
  /// The blocks of this region to which a branch has been compiled.
  llvm::SmallVector<mlir::Block *, 0> reached;
  mlir::Operation *current = nullptr;
  Sequence *sequence = nullptr;
  /// The rest of this block cannot be reached.
  bool stopped = false;
  bool isLifting = false;
};

/// How each op that is covered is compiled.
class Handlers {
public:
  template <typename Op>
  struct Of {
    using Handler = void (*)(Compiler &, Op);
  };
  using Handler = Of<mlir::Operation *>::Handler;

  template <typename Op>
  void on(typename Of<Op>::Handler handler) {
    entries[Op::getOperationName()] = {
        reinterpret_cast<void (*)()>(handler),
        [](void (*erased)(), Compiler &compiler, mlir::Operation *op) {
          reinterpret_cast<typename Of<Op>::Handler>(erased)(compiler, Op(op));
        }};
  }
  void on(std::initializer_list<llvm::StringRef> names, Handler handler);
  /// Ops that do nothing here.
  void ignore(std::initializer_list<llvm::StringRef> names);
  /// Terminators that leave their region, with their operands as its results.
  void exits(std::initializer_list<llvm::StringRef> names) {
    on(names, nullptr);
  }

  struct Entry {
    void (*handler)();
    void (*call)(void (*)(), Compiler &, mlir::Operation *);
  };
  static const Entry *find(mlir::Operation *op);

private:
  llvm::StringMap<Entry> entries;
};

void addAffine(Handlers &handlers);
void addArith(Handlers &handlers);
void addBufferization(Handlers &handlers);
void addComplex(Handlers &handlers);
void addControlFlow(Handlers &handlers);
void addDma(Handlers &handlers);
void addGpu(Handlers &handlers);
void addLinalg(Handlers &handlers);
void addLlvm(Handlers &handlers);
void addLlvmIntrinsics(Handlers &handlers);
void addMemRef(Handlers &handlers);
void addMemRefViews(Handlers &handlers);
void addOpenMP(Handlers &handlers);
void addOpenMPAtomics(Handlers &handlers);
void addParallelLoops(Handlers &handlers);
void addRelayout(Handlers &handlers);
void addScf(Handlers &handlers);
void addSparse(Handlers &handlers);
void addTensor(Handlers &handlers);
void addTensorGathers(Handlers &handlers);
void addTosa(Handlers &handlers);
void addTransfers(Handlers &handlers);
void addVectorAccesses(Handlers &handlers);
void addVectorReductions(Handlers &handlers);
void addVectorShuffles(Handlers &handlers);
void addWinograd(Handlers &handlers);

template <typename T>
std::string textOf(const T &printable) {
  std::string text;
  llvm::raw_string_ostream(text) << printable;
  return text;
}

} // namespace explorer::evaluate
