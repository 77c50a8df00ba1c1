#include "evaluate/Compiler.h"

#include "evaluate/Calls.h"
#include "evaluate/Gpu.h"
#include "evaluate/HotLoop.h"
#include "evaluate/Parallel.h"
#include "evaluate/Sparse.h"
#include "evaluate/View.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using llvm::SaveAndRestore;

namespace explorer::evaluate {
namespace {

constexpr size_t mostRegisterCells = size_t{1} << 22;

bool isExit(Operation *op) {
  const Handlers::Entry *entry = Handlers::find(op);
  return entry && !entry->handler &&
         op->getDialect() == op->getParentOp()->getDialect();
}

bool needsLifting(Operation *op) {
  if (!op->hasTrait<OpTrait::Elementwise>() ||
      llvm::none_of(op->getResultTypes(), llvm::IsaPred<TensorType>))
    return false;
  // With one condition it chooses between whole tensors, of any shapes.
  return op->getName().getStringRef() != "arith.select" ||
         isa<TensorType>(op->getOperand(0).getType());
}

} // namespace

void Compiler::add(Instruction *instruction) {
  instruction->op = current;
  sequence->instructions.emplace_back(instruction);
  size_t cost = 1;
  if (current)
    for (ValueRange values : {ValueRange(current->getOperands()),
                              ValueRange(current->getResults())})
      for (Value value : values)
        if (!isa<MemRefType>(value.getType()))
          cost = std::max(cost, use(value).size / 2);
  sequence->cost += cost;
}

void Compiler::describe(std::function<void(Trace &)> trace) {
  if (!stopped)
    sequence->instructions.back()->trace = std::move(trace);
}

void Compiler::move(ArrayRef<Register> from, ArrayRef<Register> to) {
  if (from.empty())
    return;
  Moves moves(from, to);
  emit([moves](Machine &) { moves.run(); });
  describe([moves](Trace &trace) { moves.trace(trace); });
}

void Compiler::refuse(const Twine &what) {
  emit([reason = (what + " is not supported").str()](Machine &machine) {
    return machine.unsupported(reason);
  });
  stopped = true;
}

bool Compiler::covers(TypeRange types) {
  size_t cells = machine.cellCount();
  for (Type type : types) {
    auto tensor = dyn_cast<TensorType>(type);
    auto ranked = dyn_cast<RankedTensorType>(type);
    const Layout *layout =
        machine.layouts.find(tensor ? tensor.getElementType() : type);
    if (!layout || (ranked && !coversEncoding(ranked))) {
      refuse("the type " + textOf(type));
      return false;
    }
    cells += layout->cells * lanes;
  }
  if (cells <= mostRegisterCells)
    return true;
  emit([](Machine &machine) {
    return machine.overBudget("its values have more than " +
                              Twine(mostRegisterCells) + " elements in all");
  });
  stopped = true;
  return false;
}

void Compiler::compile(Operation *op) {
  SaveAndRestore inOp(current, op);
  if (stopped || !covers(op->getResultTypes()))
    return;
  if (!llvm::all_of(op->getOperands(),
                    [&](Value value) { return registers.contains(value); }))
    return refuse("a value from outside the function");
  const Handlers::Entry *entry = Handlers::find(op);
  if (!entry && !op->isRegistered() && !op->getNumRegions() &&
      op != &op->getBlock()->back())
    return callForeign(*this, op, op->getOperands(),
                       op->getName().getStringRef());
  if (!entry || !entry->handler)
    return refuse(op->getName().getStringRef());
  auto handle = [&] {
    machine.coverage.watch(*this, op);
    entry->call(entry->handler, *this, op);
    if (!stopped && !sequence->instructions.empty() &&
        sequence->instructions.back()->op == op)
      describeOp(*this, op);
  };
  watchSharedOutputs(*this, op);
  if (needsLifting(op))
    lift(handle);
  else
    handle();
  allowSkippedZeros(*this, op);
}

void Compiler::compile(Block &block, Body &body) {
  SaveAndRestore inBlock(sequence, sequences.lookup(&block));
  machine.coverage.noteBlock(&block, sequence);
  Deaths deaths;
  for (Operation &op : block) {
    if (stopped)
      return;
    if (&op != &block.back() || !isExit(&op)) {
      compile(&op);
      if (!stopped && &op != &block.back())
        release(&op, deaths);
      continue;
    }
    SaveAndRestore inOp(current, &op);
    if (block.getParent()->hasOneBlock())
      body.results = take(op.getOperands());
    else
      move(take(op.getOperands()), body.results);
  }
}

Body &Compiler::body(Region &region) {
  Body &body = function.bodies.emplace_back();
  if (region.empty())
    return body;
  body.isAllocationScope =
      region.getParentOp()->hasTrait<OpTrait::AutomaticAllocationScope>();
  SaveAndRestore inRegion(reached, {&region.front()});
  SaveAndRestore inEntry(sequence, &body.entry);
  SaveAndRestore inParent(current, region.getParentOp());
  SaveAndRestore fresh(stopped, machine.depth >= Machine::deepest);
  SaveAndRestore deeper(machine.depth, machine.depth + 1);
  if (stopped)
    emit([](Machine &machine) { return machine.tooDeep(); });
  for (Block &block : region)
    sequences.erase(&block);
  sequences[&region.front()] = &body.entry;

  // A body that stops at once still has registers, for its parent to name.
  auto makeRegisters = [&](TypeRange types) {
    bool isCovered = covers(types);
    return llvm::map_to_vector<2>(types, [&](Type type) {
      return isCovered ? temporary(type) : temporary(1);
    });
  };
  body.arguments = makeRegisters(region.getArgumentTypes());
  body.takesArguments = !stopped;
  alias(region.getArguments(), body.arguments);
  if (!stopped)
    emitKernelArguments(*this, region);
  auto leaving = llvm::find_if(region, [](Block &block) {
    return !block.empty() && isExit(&block.back());
  });
  bool leaves = leaving != region.end();
  if (leaves && !region.hasOneBlock())
    body.results = makeRegisters(leaving->back().getOperandTypes());

  // In this order a block comes after those that dominate it.
  for (size_t next = 0; next < reached.size(); ++next) {
    compile(*reached[next], body);
    stopped = false;
  }
  findLoops(*this, region,
            [&](Block *block) { return sequences.lookup(block); });
  if (leaves)
    body.results.resize(leaving->back().getNumOperands(), constant(poison));
  return body;
}

Edge Compiler::edge(Block *successor, ValueRange operands) {
  if (!covers(successor->getArgumentTypes()))
    return {sequence, nullptr, {}};
  Sequence *&target = sequences[successor];
  if (!target) {
    target = &function.sequences.emplace_back();
    define(successor->getArguments());
    reached.push_back(successor);
  }
  Registers arguments = llvm::map_to_vector<2>(
      successor->getArguments(), [&](Value value) { return use(value); });
  Moves moves(take(operands), arguments);
  sequence->cost += moves.cost();
  return {sequence, target, std::move(moves)};
}

void Compiler::lift(function_ref<void()> compileScalar) {
  struct Lifted {
    Value value;
    Tensor *tensor;
    const Layout *element;
    Register scalar;
  };
  SmallVector<Lifted, 3> inputs, outputs;
  for (Value operand : current->getOperands())
    if (Tensor *tensor = use(operand).tensor) {
      const Layout &element = elementOf(operand);
      inputs.push_back({operand, tensor, &element, temporary(element.cells)});
      alias(operand, inputs.back().scalar);
    }
  Sequence *each = &function.sequences.emplace_back();
  {
    SaveAndRestore inEach(sequence, each);
    SaveAndRestore lifting(isLifting, true);
    compileScalar();
  }
  for (const Lifted &input : inputs)
    alias(input.value, {nullptr, 0, input.tensor});
  for (Value result : current->getResults()) {
    Register scalar = use(result);
    outputs.push_back(
        {result, define(result).tensor, &elementOf(result), scalar});
  }
  if (stopped || inputs.empty())
    return refuse(current->getName().getStringRef() + " on these tensors");

  emit([=](Machine &machine) {
    Sizes shape = inputs.front().tensor->shape;
    for (const Lifted &input : inputs)
      if (!requireShape(machine, input.tensor->shape, shape))
        return false;
    for (const Lifted &output : outputs)
      if (!makeTensor(machine, shape, *output.element, *output.tensor))
        return false;
    for (uint64_t i = 0, count = countOf(shape); i < count; ++i) {
      for (const auto &[value, tensor, element, scalar] : inputs) {
        Bytes bytes = tensor->storage->find(i * element->bytes, element->extent,
                                            Access::Read);
        if (!bytes)
          return false;
        element->load(bytes, scalar.cells);
      }
      if (!machine.spend(each->cost + 2) || !machine.run(*each))
        return false;
      for (const auto &[value, tensor, element, scalar] : outputs)
        element->store(tensor->storage->bytes() + i * element->bytes,
                       scalar.cells);
    }
    return true;
  });
}

} // namespace explorer::evaluate
