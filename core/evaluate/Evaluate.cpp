#include "evaluate/Evaluate.h"

#include "evaluate/View.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

void appendElements(const Layout &layout, const Cell *cells,
                    std::vector<Element> &elements) {
  for (const Layout::Run &run : layout.runs)
    for (uint64_t i = 0; i < run.count; ++i) {
      Cell cell = layout.owner->meter.settle(*cells++);
      elements.push_back({layout.wide->unpack(cell.bits, run.width),
                          !cell.undefined, cell.undefined ? 0 : cell.detail});
    }
}

void fillCells(const Layout &layout, const Datum &datum, uint64_t first,
               Cell *cells) {
  for (const Layout::Run &run : layout.runs)
    for (uint64_t i = 0; i < run.count; ++i) {
      Element element = datum[first++];
      if (run.narrowed == Layout::Narrowed::Index)
        element.bits = element.bits.sextOrTrunc(32).sext(run.width);
      *cells++ = {layout.wide->pack(element.bits.zextOrTrunc(run.width)),
                  !element.defined, element.detail};
    }
}

/// Whether elements with this layout lie as the scalars of the array do.
bool liesAs(const Layout &element, const Array &array) {
  return element.runs.size() == 1 &&
         element.runs.front().width == array.width() &&
         element.runs.front().stride == array.stride() * 8 &&
         element.bytes == element.cells * array.stride();
}

/// `from` holds one period of the array.
void readPlanes(Bytes from, Array &array) {
  auto &[data, marks, details] = array.planes();
  size_t size = data.size();
  auto keep = [&](const uint8_t *plane, std::vector<uint8_t> &kept) {
    if (plane && !areZero(plane, size))
      kept.assign(plane, plane + size);
  };
  std::copy_n(from.data, size, data.data());
  keep(from.marks, marks);
  keep(from.details, details);
}

/// What the caller does between calls, or in the middle of one, leaves no trace
/// in a call's steps or outcome.
struct Aside {
  explicit Aside(Machine &machine)
      : fuel(machine.fuel, UINT64_MAX), outcome(machine.outcome) {
    std::swap(outcome, saved);
  }
  ~Aside() { std::swap(outcome, saved); }

  llvm::SaveAndRestore<uint64_t> fuel;
  Outcome &outcome;
  Outcome saved;
};

/// Room for one value, outside any function.
struct Scratch {
  Scratch(Machine &machine, Type type) : layout(machine.layouts.find(type)) {
    if (layout && layout->cells > machine.budget.bytes / sizeof(Cell))
      layout = nullptr;
    cells.resize(layout ? layout->cells : 0);
  }
  Register place() { return {cells.data(), cells.size()}; }

  const Layout *layout;
  std::vector<Cell> cells;
};

uint64_t indexWidthAround(Operation *op) {
  return DataLayout::closest(op).getTypeSizeInBits(
      IndexType::get(op->getContext()));
}

bool requireUsualTarget(Machine &machine, Operation *function) {
  if (uint64_t width = indexWidthAround(function);
      width != 64 && width != machine.indexWidth)
    return machine.unsupported("an index of " + Twine(width) +
                               " bits is not supported");
  if (Block *siblings = function->getBlock())
    for (Operation &op : *siblings)
      if (op.getName().getStringRef() == "llvm.mlir.global_ctors")
        return machine.unsupported("llvm.mlir.global_ctors is not supported");
  return true;
}

bool callWith(Machine &machine, Operation *op, ArrayRef<Datum> arguments) {
  auto callee = dyn_cast<FunctionOpInterface>(op);
  if (!callee || callee.isExternal())
    return machine.unsupported("the function has no body");
  if (arguments.size() != callee.getNumArguments())
    return machine.unsupported("the function takes " +
                               Twine(callee.getNumArguments()) + " arguments");
  if (!requireUsualTarget(machine, op))
    return false;
  Function &function = machine.functionOf(callee.getFunctionBody());
  const Body &body = *function.body;
  if (body.takesArguments)
    for (auto [argument, type, place] :
         llvm::zip(arguments, callee.getArgumentTypes(), body.arguments))
      if (!machine.fromDatum(argument, type, place))
        return false;
  if (!machine.call(function, {}, {}))
    return false;
  std::vector<Datum> results;
  for (auto [type, place] : llvm::zip(callee.getResultTypes(), body.results)) {
    std::optional<Datum> result = machine.toDatum(place, type);
    if (!result)
      return false;
    results.push_back(std::move(*result));
  }
  machine.outcome.results = std::move(results);
  return true;
}

/// AMD's buffer descriptors check bounds themselves, as the target decides.
bool isCheckedBuffer(Type type) {
  auto memref = dyn_cast<BaseMemRefType>(type);
  Attribute space = memref ? memref.getMemorySpace() : nullptr;
  return space && space.getDialect().getNamespace() == "amdgpu";
}

/// Such a descriptor is on the stack, and lowering the return will copy it.
bool returnsHalfLowered(Operation *op) {
  return op->hasTrait<OpTrait::IsTerminator>() &&
         llvm::any_of(op->getOperands(), [](Value value) {
           return isa<UnrankedMemRefType>(value.getType()) &&
                  value.getDefiningOp<UnrealizedConversionCastOp>();
         });
}

/// Some faults are none in the program that the IR stands for.
void withdrawDoubtfulFault(Outcome &outcome, Operation *function) {
  auto visit = [](Operation *op) {
    return returnsHalfLowered(op) ? WalkResult::interrupt()
                                  : WalkResult::advance();
  };
  if (outcome.fault == Fault::OutOfBounds &&
      llvm::any_of(outcome.op->getOperandTypes(), isCheckedBuffer))
    outcome.reason = "an access outside an AMD buffer is not supported";
  else if (outcome.fault == Fault::UseAfterScope && function->getParentOp() &&
           function->getParentOp()->walk(visit).wasInterrupted())
    outcome.reason = "an unranked result that is half lowered is not supported";
  else
    return;
  outcome.status = Status::Unsupported;
  outcome.fault = Fault::None;
}

} // namespace

std::optional<Datum> Machine::toDatum(Register value, Type type) {
  Datum datum{type};
  if (!value.tensor) {
    appendElements(*layouts.find(type), value.cells, datum.elements);
    return datum;
  }
  const Layout &element = *layouts.find(getElementTypeOrSelf(type));
  datum.shape = value.tensor->shape;
  uint64_t count = countOf(datum.shape);
  if (element.runs.size() != 1) {
    unsupported("a tensor of these elements cannot be passed");
    return std::nullopt;
  }
  Storage &storage = *value.tensor->storage;
  unsigned width = element.runs.front().width;
  if (const Array *assigned = storage.array();
      assigned && liesAs(element, *assigned)) {
    datum.array = *assigned;
    return datum;
  }
  if (Array scalar(width, 0);
      liesAs(element, scalar) &&
      (storage.period == 1 || storage.period % scalar.stride() == 0)) {
    datum.array = Array(width, count * element.cells,
                        llvm::divideCeil(storage.period, scalar.stride()));
    readPlanes(storage.kept(), datum.array);
    return datum;
  }
  if (!storage.beginDefining())
    return std::nullopt;
  datum.array = Array(width, count * element.cells);
  SmallVector<Cell, 1> cells(element.cells);
  std::vector<Element> scalars;
  for (uint64_t i = 0; i < count; ++i, scalars.clear()) {
    element.load(storage.kept() + i * element.bytes, cells.data());
    appendElements(element, cells.data(), scalars);
    for (auto [lane, scalar] : llvm::enumerate(scalars))
      datum.array.set((i * element.cells) + lane, scalar);
  }
  return datum;
}

bool Machine::fromDatum(const Datum &datum, Type type, Register value) {
  const Layout &layout =
      *layouts.find(value.tensor ? getElementTypeOrSelf(type) : type);
  uint64_t count = value.tensor ? countOf(datum.shape) : 1;
  if (datum.size() != llvm::SaturatingMultiply(count, layout.cells))
    return unsupported("a value of " + Twine(datum.size()) +
                       " elements was given for " + textOf(type));
  if (!value.tensor) {
    fillCells(layout, datum, 0, value.cells);
    return true;
  }
  if (!requireShape(*this, datum.shape, type) ||
      !reserveTensor(*this, datum.shape, layout, *value.tensor))
    return false;
  if (liesAs(layout, datum.array))
    return value.tensor->storage->assign(datum.array);
  Bytes bytes = value.tensor->storage->bytes();
  if (!bytes)
    return false;
  SmallVector<Cell, 1> scalars(layout.cells);
  for (uint64_t i = 0; i < count; ++i) {
    fillCells(layout, datum, i * layout.cells, scalars.data());
    layout.store(bytes + i * layout.bytes, scalars.data());
  }
  return true;
}

Evaluator::Evaluator(Budget budget) : machine(std::make_unique<Machine>()) {
  setBudget(budget);
}

Evaluator::~Evaluator() = default;

void Evaluator::reset() { machine->reset(); }

void Evaluator::setBudget(Budget budget) { machine->budget = budget; }

void Evaluator::setTarget(Operation *module, bool lowersIndicesTo32) {
  machine->layouts.setScope(module);
  if (lowersIndicesTo32 || indexWidthAround(module) == 32)
    machine->indexWidth = 32;
}

void Evaluator::setPrecise(bool isPrecise) { machine->isPrecise = isPrecise; }

Coverage &Evaluator::coverage() { return machine->coverage; }

void Evaluator::setForeign(Foreign foreign) {
  machine->foreign = std::move(foreign);
}

Outcome Evaluator::call(Operation *function, ArrayRef<Datum> arguments) {
  machine->fuel = machine->budget.steps;
  callWith(*machine, function, arguments);
  machine->release(std::exchange(machine->printedBytes, 0));
  if (machine->layouts.wide.isFull()) {
    machine->outcome = {};
    machine->overBudget("it makes too many integers of more than 64 bits");
  }
  if (machine->layouts.addresses.isFull()) {
    machine->outcome = {};
    machine->overBudget("it runs out of addresses of 32 bits");
  }
  Outcome outcome = std::exchange(machine->outcome, {});
  outcome.steps = machine->budget.steps - machine->fuel;
  if (outcome.status != Status::Returned && !outcome.op)
    outcome.op = function;
  withdrawDoubtfulFault(outcome, function);
  return outcome;
}

std::optional<uint64_t> Evaluator::allocate(uint64_t bytes) {
  Aside aside(*machine);
  uint64_t address = machine->memory.allocate(bytes, Memory::Heap);
  return address ? std::optional(address) : std::nullopt;
}

std::optional<uint64_t> Evaluator::addressOf(Operation *global) {
  Aside aside(*machine);
  machine->fuel = machine->budget.steps;
  uint64_t address = machine->addressOf(global);
  return address ? std::optional(address) : std::nullopt;
}

std::optional<Datum> Evaluator::load(uint64_t address, Type type) {
  Aside aside(*machine);
  Scratch value(*machine, type);
  if (!value.layout ||
      !machine->memory.load({address}, *value.layout, value.cells.data()))
    return std::nullopt;
  return machine->toDatum(value.place(), type);
}

bool Evaluator::store(uint64_t address, const Datum &datum) {
  Aside aside(*machine);
  Scratch value(*machine, datum.type);
  return value.layout && machine->fromDatum(datum, datum.type, value.place()) &&
         machine->memory.store({address}, *value.layout, value.cells.data());
}

std::optional<Datum> Evaluator::makeBuffer(MemRefType type,
                                           const Datum &contents) {
  Aside aside(*machine);
  Scratch value(*machine, type);
  Tensor tensor;
  Descriptor memref;
  if (!value.layout ||
      !machine->fromDatum(contents, type, {nullptr, 0, &tensor}) ||
      !memref.allocate(*machine, type, tensor.shape, Memory::Heap))
    return std::nullopt;
  const Layout &element = *machine->layouts.find(type.getElementType());
  if (!View(tensor, element)
           .copyTo(*machine, View(*machine, memref, element)) ||
      !memref.write(*machine, value.cells.data(), type))
    return std::nullopt;
  return machine->toDatum(value.place(), type);
}

std::optional<Datum> Evaluator::readBuffer(const Datum &datum) {
  Aside aside(*machine);
  Scratch value(*machine, datum.type);
  auto type = dyn_cast<BaseMemRefType>(datum.type);
  Tensor tensor;
  Descriptor memref;
  if (!type || !value.layout ||
      !TensorType::isValidElementType(type.getElementType()) ||
      !machine->fromDatum(datum, type, value.place()) ||
      !memref.read(*machine, value.cells.data(), type) ||
      !View(*machine, memref, *machine->layouts.find(type.getElementType()))
           .copyTo(*machine, tensor))
    return std::nullopt;
  return machine->toDatum(
      {nullptr, 0, &tensor},
      RankedTensorType::get(tensor.shape, type.getElementType()));
}

} // namespace explorer::evaluate
