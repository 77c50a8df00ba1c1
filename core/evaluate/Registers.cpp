// The part of the compiler that gives values their registers.
#include "evaluate/Compiler.h"
#include "evaluate/Trace.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// Each time that it runs, it runs one of its regions at most, and once.
bool choosesRegion(Operation *op) {
  return llvm::is_contained(
      {"scf.if", "scf.index_switch", "affine.if", "vector.mask"},
      op->getName().getStringRef());
}

/// Whether `other` cannot run after `user` on the same value.
bool precedes(Operation *other, Operation *user, Block *home) {
  for (;; user = user->getParentOp()) {
    Operation *rival = user->getBlock()->findAncestorOpInBlock(*other);
    if (rival)
      return rival != user && rival->isBeforeInBlock(user);
    if (user->getBlock() == home)
      return false;
    if (user->getParentOp()->isProperAncestor(other))
      return true;
  }
}

bool isLastUse(Value value, Operation *user) {
  Block *home = value.getParentBlock();
  // Its shared outputs are written in place, and become its results.
  if (isa<BlockArgument>(value) &&
      home->getParentOp()->getName().getStringRef() == "scf.forall")
    return false;
  for (Operation *op = user; op->getBlock() != home; op = op->getParentOp())
    if (!choosesRegion(op->getParentOp()))
      return false;
  return llvm::count(user->getOperands(), value) == 1 &&
         llvm::all_of(value.getUsers(), [&](Operation *other) {
           return other == user || precedes(other, user, home);
         });
}

} // namespace

Register Compiler::take(Value value) const {
  Register result = use(value);
  result.isLastUse = result.tensor && isLastUse(value, current);
  return result;
}

Registers Compiler::take(ValueRange values) const {
  return llvm::map_to_vector<2>(values,
                                [&](Value value) { return take(value); });
}

void Compiler::release(Operation *op, Deaths &deaths) {
  SmallVector<Tensor *, 2> dying = deaths.lookup(op);
  for (Value result : op->getResults()) {
    Tensor *tensor = use(result).tensor;
    if (!tensor)
      continue;
    // A result that is another name for an operand keeps it alive.
    llvm::erase(dying, tensor);
    if (llvm::any_of(op->getOperands(),
                     [&](Value value) { return use(value).tensor == tensor; }))
      continue;
    Operation *last = op;
    for (Operation *user : result.getUsers()) {
      user = op->getBlock()->findAncestorOpInBlock(*user);
      if (!user || last->isBeforeInBlock(user))
        last = user;
      if (!last)
        break;
    }
    if (last)
      (last == op ? dying : deaths[last]).push_back(tensor);
  }
  if (dying.empty())
    return;
  emit([dying](Machine &) {
    for (Tensor *tensor : dying)
      tensor->storage.reset();
  });
  describe([](Trace &) {});
}

Indices Compiler::indices(ValueRange values) const {
  Indices result;
  for (Value value : values)
    result.cells.push_back(use(value).cells);
  return result;
}

Indices Compiler::indices(ArrayRef<OpFoldResult> values) {
  Indices result;
  for (OpFoldResult value : values) {
    auto number = dyn_cast_if_present<IntegerAttr>(dyn_cast<Attribute>(value));
    result.cells.push_back(number ? constant(cellOf(number.getInt())).cells
                                  : use(cast<Value>(value)).cells);
  }
  return result;
}

Indices Compiler::sizes(ShapedType type, ValueRange dynamic) {
  Indices result;
  auto next = dynamic.begin();
  for (int64_t size : type.getShape())
    result.cells.push_back(ShapedType::isDynamic(size)
                               ? use(*next++).cells
                               : constant(cellOf(size)).cells);
  return result;
}

Register Compiler::temporary(size_t cells) {
  return function.registers.emplace_back(
      Register{machine.makeCells(cells), cells});
}

Register Compiler::temporary(Type type) {
  if (!isa<TensorType>(type))
    return temporary(layoutOf(type).cells * lanes);
  if (isLifting)
    return temporary(getElementTypeOrSelf(type));
  return {nullptr, 0, &function.tensors.emplace_back()};
}

Register Compiler::constant(Cell cell) {
  Register result{machine.makeCells(1), 1};
  *result = cell;
  return result;
}

Register Compiler::define(Value value) {
  return registers[value] = temporary(value.getType());
}

Registers Compiler::define(ValueRange values) {
  return llvm::map_to_vector<2>(values,
                                [&](Value value) { return define(value); });
}

void Compiler::alias(ValueRange values, ArrayRef<Register> places) {
  for (auto [value, place] : llvm::zip(values, places))
    alias(value, place);
}

void Compiler::gather(Value value, std::vector<const Cell *> sources) {
  if (sources.size() == 1)
    return alias(value, {const_cast<Cell *>(sources.front()), 1});
  auto shared = std::make_shared<std::vector<const Cell *>>(std::move(sources));
  Register out = define(value);
  emit([=](Machine &) {
    Cell *next = out.cells;
    for (const Cell *source : *shared)
      *next++ = *source;
  });
  describe([=](Trace &trace) {
    for (auto [source, cell] : llvm::zip(*shared, out))
      trace.copy(source, 1, &cell);
  });
}

} // namespace explorer::evaluate
