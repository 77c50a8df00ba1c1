// How a TOSA op gets its operands and results, and TOSA's control flow.
#include "evaluate/Tosa.h"

#include "evaluate/Branches.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

bool readCondition(Machine &machine, const Tensor &tensor,
                   const Layout &element, Cell &truth) {
  View view(tensor, element);
  return requireCount(machine, tensor.shape, {1}) &&
         view.load(machine, view.origin, &truth) && machine.require(truth);
}

/// The types of a region's arguments and results may be more or less static
/// than those of the values that they stand for.
bool requireTypes(Machine &machine, ArrayRef<Register> tensors,
                  TypeRange types) {
  return llvm::all_of(llvm::zip(tensors, types), [&](auto pair) {
    return requireShape(machine, std::get<0>(pair).tensor->shape,
                        std::get<1>(pair));
  });
}

void compileCondIf(Compiler &compiler, tosa::IfOp op) {
  Registers results = compiler.define(op.getResults());
  std::vector<std::pair<Moves, Arm>> arms;
  for (Region *region : {&op.getElseGraph(), &op.getThenGraph()}) {
    Arm arm(compiler, *region, results);
    Registers inputs;
    for (Value input : op.getInputList().take_front(region->getNumArguments()))
      inputs.push_back(compiler.use(input));
    arms.emplace_back(Moves(inputs, arm.body->arguments), arm);
  }
  compiler.emit(
      [arms, results, types = TypeRange(op.getResultTypes()),
       condition = compiler.use(op.getCondition()).tensor,
       element = &compiler.elementOf(op.getCondition())](Machine &machine) {
        Cell truth;
        if (!readCondition(machine, *condition, *element, truth))
          return false;
        arms[truth.bits].first.run();
        return arms[truth.bits].second.run(machine) &&
               requireTypes(machine, results, types);
      });
}

void compileWhileLoop(Compiler &compiler, tosa::WhileOp op) {
  const Body *test = &compiler.body(op.getCondGraph());
  const Body *body = &compiler.body(op.getBodyGraph());
  if (test->results.size() != 1 || !test->results.front().tensor ||
      body->results.size() != op.getNumResults())
    return compiler.refuse("this form of tosa.while_loop");
  Registers carried = compiler.define(op.getResults());
  compiler.move(compiler.take(op.getInputList()), carried);
  compiler.emit(
      [=, types = TypeRange(op.getResultTypes()),
       element = &compiler.layoutOf(IntegerType::get(op.getContext(), 1)),
       ask = Moves(carried, test->arguments),
       enter = Moves(carried, body->arguments),
       repeat = Moves(body->results, carried)](Machine &machine) {
        for (Cell truth;; repeat.run()) {
          ask.run();
          if (!machine.spend(carried.size()) || !machine.run(*test) ||
              !readCondition(machine, *test->results.front().tensor, *element,
                             truth))
            return false;
          if (!truth.bits)
            return requireTypes(machine, carried, types);
          enter.run();
          if (!machine.run(*body))
            return false;
        }
      });
}

} // namespace

bool TosaCall::requireRanks(ArrayRef<size_t> ranks) const {
  return llvm::all_of(llvm::zip(in, ranks), [&](auto pair) {
    return requireShape(machine, std::get<0>(pair).sizes,
                        Sizes(std::get<1>(pair), ShapedType::kDynamic));
  });
}

bool TosaCall::requireAxis(uint64_t axis) const {
  return require(axis < in.front().sizes.size(), "the axis");
}

bool TosaCall::require(bool condition, const Twine &what) const {
  return condition || machine.fail(Fault::InvalidOperand,
                                   what + " is not valid for the shape " +
                                       listOf(in.front().sizes));
}

bool TosaCall::readScalar(size_t operand, Cell &cell) const {
  return requireCount(machine, in[operand].sizes, {1}) &&
         in[operand].load(machine, in[operand].origin, &cell);
}

bool TosaCall::make(ArrayRef<int64_t> shape, View &view, size_t result) const {
  Value value = op->getResult(result);
  const Layout &element = *machine.layouts.find(scalarOf(value));
  if (!requireShape(machine, shape, value.getType()) ||
      !makeTensor(machine, shape, element, *results[result].tensor))
    return false;
  view = View(*results[result].tensor, element);
  return true;
}

bool TosaCall::copy(const View &view, ArrayRef<int64_t> shape) const {
  Tensor &result = *results.front().tensor;
  if (!requireShape(machine, shape, op->getResult(0).getType()) ||
      !view.copyTo(machine, result))
    return false;
  result.shape = Sizes(shape);
  return true;
}

bool TosaCall::makeFilled(ArrayRef<int64_t> shape, Term filler,
                          View &view) const {
  const Layout &element = *machine.layouts.find(filler.type);
  Tensor tensor;
  if (!makeTensor(machine, shape, element, tensor))
    return false;
  view = View(tensor, element);
  return view.fill(machine, filler.cells);
}

void emitTosa(Compiler &compiler, Operation *op,
              std::function<bool(TosaCall &)> run) {
  std::vector<std::pair<Register, const Layout *>> operands;
  for (Value value : op->getOperands())
    operands.emplace_back(compiler.use(value), isa<TensorType>(value.getType())
                                                   ? &compiler.elementOf(value)
                                                   : nullptr);
  compiler.emit(
      [op, operands, run = std::move(run),
       results = compiler.define(op->getResults())](Machine &machine) {
        TosaCall call{machine, op, {}, results};
        for (auto [place, element] : operands) {
          View &view = call.in.emplace_back();
          if (element)
            view = View(*place.tensor, *element);
          if (llvm::is_contained(view.sizes, 0))
            return machine.fail(Fault::InvalidOperand,
                                "TOSA allows no size of 0, as in " +
                                    listOf(view.sizes));
          for (Cell size : place) {
            if (!machine.require(size))
              return false;
            view.sizes.push_back(size.index());
          }
        }
        return machine.spend(8 * operands.size()) && run(call);
      });
}

void addTosa(Handlers &handlers) {
  for (auto add :
       {addTosaElementwise, addTosaLayout, addTosaQuantized, addTosaReductions,
        addTosaResize, addTosaShapes, addTosaWindows})
    add(handlers);
  handlers.exits({"tosa.yield"});
  handlers.on<tosa::IfOp>(compileCondIf);
  handlers.on<tosa::WhileOp>(compileWhileLoop);
  handlers.on<tosa::ConstOp>([](Compiler &compiler, tosa::ConstOp op) {
    emitConstant(compiler, op, op.getValues());
  });
}

} // namespace explorer::evaluate
