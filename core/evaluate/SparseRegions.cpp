// The ops of sparse_tensor that run a region on entries.
#include "evaluate/Branches.h"
#include "evaluate/SparseLevels.h"

#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// The result of these may be missing. It is then zero, and so is a cell that
/// follows its register.
bool mayBeMissing(Value value) {
  return isa_and_present<sparse_tensor::UnaryOp, sparse_tensor::BinaryOp,
                         sparse_tensor::SelectOp>(value.getDefiningOp());
}

/// The operand of a structured op that an argument of its region stands for.
OpOperand *operandBehind(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  auto op = argument
                ? dyn_cast<linalg::LinalgOp>(argument.getOwner()->getParentOp())
                : nullptr;
  return op ? op.getMatchingOpOperand(argument) : nullptr;
}

bool dependsOnEntries(Value value, Block *block) {
  SmallVector<Value> pending = {value};
  llvm::DenseSet<Value> seen;
  while (!pending.empty()) {
    Value next = pending.pop_back_val();
    if (next.getParentBlock() != block || !seen.insert(next).second)
      continue;
    OpOperand *operand = operandBehind(next);
    if (mayBeMissing(next) || (operand && encodingOf(operand->get())))
      return true;
    if (Operation *op = next.getDefiningOp())
      llvm::append_range(pending, op->getOperands());
  }
  return false;
}

/// A scalar in the region of a structured op, which may or may not be an entry.
class Entry {
public:
  Entry(Compiler &compiler, Operation *op, Value value)
      : place(compiler.use(value)) {
    OpOperand *operand = operandBehind(value);
    SparseEncoding encoding = operand ? encodingOf(operand->get()) : nullptr;
    if (mayBeMissing(value)) {
      test = {place.end(), 1};
    } else if (encoding && encoding.getLvlTypes().back().hasSparseSemantic()) {
      test = place;
      requireKnownEntries(compiler, op, operand->get());
    } else if (encoding ? !encoding.isAllDense()
                        : dependsOnEntries(value, op->getBlock())) {
      compiler.refuse("telling whether this operand is stored");
    }
  }

  bool read(Machine &machine, bool &isPresent) const {
    isPresent = true;
    return !test.cells || readNonzero(machine, test, isPresent);
  }

  Register place;

private:
  /// Zero if it is missing. None if it never is.
  Register test;
};

/// What an op gives for one way in which its operands are present.
class Case {
public:
  /// Without a region it gives its one operand if `isIdentity`, or nothing.
  Case(Compiler &compiler, Region &region, ArrayRef<Register> operands,
       Register result, bool isIdentity = false)
      : result(result), gives(isIdentity || !region.empty()) {
    if (!region.empty())
      arm.emplace(compiler, region, result);
    if (gives)
      enter = Moves(operands, arm ? ArrayRef(arm->body->arguments) : result);
  }

  bool run(Machine &machine) const {
    llvm::fill(result, Cell());
    *result.end() = {gives};
    enter.run();
    return !arm || arm->run(machine);
  }

private:
  Register result;
  bool gives;
  Moves enter;
  std::optional<Arm> arm;
};

Register defineMissable(Compiler &compiler, Value result) {
  size_t size = compiler.layoutOf(result.getType()).cells;
  compiler.alias(result, compiler.temporary(size + 1).slice(0, size));
  return compiler.use(result);
}

void compileUnary(Compiler &compiler, sparse_tensor::UnaryOp op) {
  Entry x(compiler, op, op.getX());
  Register out = defineMissable(compiler, op);
  compiler.emit(
      [x, present = Case(compiler, op.getPresentRegion(), x.place, out),
       absent =
           Case(compiler, op.getAbsentRegion(), {}, out)](Machine &machine) {
        bool hasX = false;
        return x.read(machine, hasX) && (hasX ? present : absent).run(machine);
      });
}

void compileBinary(Compiler &compiler, sparse_tensor::BinaryOp op) {
  Entry x(compiler, op, op.getX()), y(compiler, op, op.getY());
  Register out = defineMissable(compiler, op);
  Region none;
  std::array<Case, 4> cases = {
      Case(compiler, none, {}, out),
      Case(compiler, op.getLeftRegion(), x.place, out, op.getLeftIdentity()),
      Case(compiler, op.getRightRegion(), y.place, out, op.getRightIdentity()),
      Case(compiler, op.getOverlapRegion(), {x.place, y.place}, out)};
  compiler.emit([=](Machine &machine) {
    bool hasX = false, hasY = false;
    return x.read(machine, hasX) && y.read(machine, hasY) &&
           cases[hasX + (2 * hasY)].run(machine);
  });
}

void compileSparseSelect(Compiler &compiler, sparse_tensor::SelectOp op) {
  Entry x(compiler, op, op.getX());
  Register out = defineMissable(compiler, op), verdict = compiler.temporary(2);
  Region none;
  compiler.emit(
      [x, verdict,
       ask = Case(compiler, op.getRegion(), x.place, verdict.slice(0, 1)),
       keep = Case(compiler, none, x.place, out, true),
       drop = Case(compiler, none, {}, out)](Machine &machine) {
        bool hasX = false;
        return x.read(machine, hasX) &&
               (!hasX || (ask.run(machine) && machine.require(*verdict))) &&
               (hasX && verdict->bits ? keep : drop).run(machine);
      });
}

/// One operand is the output so far. A sparse output begins as the identity.
void compileSparseReduce(Compiler &compiler, sparse_tensor::ReduceOp op) {
  auto isOutput = [](Value value) {
    OpOperand *operand = operandBehind(value);
    return operand &&
           cast<linalg::LinalgOp>(operand->getOwner()).isDpsInit(operand);
  };
  bool isFirst = isOutput(op.getX());
  Value sum = isFirst ? op.getX() : op.getY();
  if (isFirst == isOutput(op.getY()))
    return compiler.refuse("a reduction of other than one output");
  // The sparsifier then drops the output for the identity, which no document
  // says.
  if (auto unary = (isFirst ? op.getY() : op.getX())
                       .getDefiningOp<sparse_tensor::UnaryOp>();
      unary && unary.getPresentRegion().empty() &&
      unary.getAbsentRegion().empty())
    return compiler.refuse("a reduction that can have no term");
  const Body *body = &compiler.body(op.getRegion());
  compiler.emit([body, isFirst, soFar = Entry(compiler, op, sum),
                 term = Entry(compiler, op, isFirst ? op.getY() : op.getX()),
                 isSparseSum = isSparse(operandBehind(sum)->get().getType()),
                 identity = compiler.use(op.getIdentity()),
                 out = compiler.define(op)](Machine &machine) {
    bool hasSum = false, hasTerm = false, isNonzero = false;
    if (!soFar.read(machine, hasSum) || !term.read(machine, hasTerm))
      return false;
    llvm::copy(soFar.place, out.cells);
    if (!hasTerm)
      return true;
    llvm::copy(hasSum ? soFar.place : identity,
               body->arguments[!isFirst].cells);
    llvm::copy(term.place, body->arguments[isFirst].cells);
    if (!machine.run(*body))
      return false;
    llvm::copy(body->results.front(), out.cells);
    auto isZero = [](Cell cell) { return cell.bits == 0; };
    return !isSparseSum || llvm::all_of(identity, isZero) ||
           (readNonzero(machine, out, isNonzero) &&
            (isNonzero ||
             machine.unsupported("a stored zero here is not supported")));
  });
}

/// The indices at which the op runs its region.
using Visits =
    std::function<bool(Machine &, View, function_ref<bool(ArrayRef<int64_t>)>)>;

Visits entriesOf(Compiler &compiler, sparse_tensor::ForeachOp op) {
  Value tensor = op.getTensor();
  requireKnownEntries(compiler, op, tensor);
  return [levels = Levels::stored(compiler, encodingOf(tensor))](
             Machine &machine, View view,
             function_ref<bool(ArrayRef<int64_t>)> visit) {
    SparseArrays arrays;
    return levels.toLevels(machine, view) &&
           levels.store(machine, view, arrays) &&
           llvm::all_of(arrays.entries, [&](const Sizes &entry) {
             return visit(levels.toDimensions(entry));
           });
  };
}

/// All of them, or those that a sparse constant lists.
Visits elementsOf(sparse_tensor::ForeachOp op) {
  auto rank = static_cast<unsigned>(op.getTensor().getType().getRank());
  AffineMap order = op.getOrder().value_or(
      AffineMap::getMultiDimIdentityMap(rank, op.getContext()));
  Operation *maker = op.getTensor().getDefiningOp();
  std::optional<llvm::DenseSet<uint64_t>> listed;
  if (auto constant =
          maker ? maker->getAttrOfType<SparseElementsAttr>("value") : nullptr;
      constant && rank > 0) {
    listed.emplace();
    Sizes index, strides = stridesOf(constant.getType().getShape());
    for (const APInt &at : constant.getIndices()) {
      index.push_back(at.getSExtValue());
      if (index.size() == rank)
        listed->insert(dot(std::exchange(index, {}), strides));
    }
  }
  return [=](Machine &machine, const View &view,
             function_ref<bool(ArrayRef<int64_t>)> visit) {
    Sizes ranges, index(rank), strides = stridesOf(view.sizes);
    for (unsigned loop = 0; loop < rank; ++loop)
      ranges.push_back(view.sizes[order.getDimPosition(loop)]);
    return forEachIndex(machine, ranges, [&](ArrayRef<int64_t> point) {
      for (unsigned loop = 0; loop < rank; ++loop)
        index[order.getDimPosition(loop)] = point[loop];
      return (listed && !listed->contains(dot(index, strides))) || visit(index);
    });
  };
}

void compileForeach(Compiler &compiler, sparse_tensor::ForeachOp op) {
  if (op.getOrder() && !op.getOrder()->isPermutation())
    return compiler.refuse("this order");
  const Body *body = &compiler.body(op.getRegion());
  size_t rank = op.getTensor().getType().getRank();
  ArrayRef<Register> carried = ArrayRef(body->arguments).drop_front(rank + 1);
  compiler.move(compiler.take(op.getInitArgs()), carried);
  compiler.emit([=, source = Shaped(compiler, op.getTensor()),
                 visits = encodingOf(op.getTensor()) ? entriesOf(compiler, op)
                                                     : elementsOf(op),
                 repeat = Moves(body->results, carried)](Machine &machine) {
    View view;
    return source.open(machine, view) &&
           visits(machine, view, [&](ArrayRef<int64_t> index) {
             for (auto [argument, at] : llvm::zip(body->arguments, index))
               *argument = cellOf(at);
             return view.load(machine, view.offsetOf(index),
                              body->arguments[rank].cells) &&
                    machine.run(*body) && (repeat.run(), true);
           });
  });
  compiler.move(carried, compiler.define(op.getResults()));
}

} // namespace

void addSparseRegions(Handlers &handlers) {
  handlers.exits({"sparse_tensor.yield"});
  handlers.on<sparse_tensor::BinaryOp>(compileBinary);
  handlers.on<sparse_tensor::ForeachOp>(compileForeach);
  handlers.on<sparse_tensor::ReduceOp>(compileSparseReduce);
  handlers.on<sparse_tensor::SelectOp>(compileSparseSelect);
  handlers.on<sparse_tensor::UnaryOp>(compileUnary);
}

} // namespace explorer::evaluate
