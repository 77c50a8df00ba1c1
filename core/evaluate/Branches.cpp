#include "evaluate/Branches.h"

#include "evaluate/HotLoop.h"
#include "evaluate/Undefined.h"
#include "evaluate/View.h"

#include "mlir/Interfaces/ControlFlowInterfaces.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

std::vector<Edge> edgesOf(Compiler &compiler, Operation *op) {
  std::vector<Edge> edges;
  for (auto [at, successor] : llvm::enumerate(op->getSuccessors()))
    edges.push_back(compiler.edge(successor, cast<BranchOpInterface>(op)
                                                 .getSuccessorOperands(at)
                                                 .getForwardedOperands()));
  return edges;
}

} // namespace

void emitBranch(Compiler &compiler, Operation *op) {
  std::vector<Edge> edges = edgesOf(compiler, op);
  const Edge &yes = edges.front(), &no = edges.back();
  if (edges.size() == 1) {
    compiler.emit([=](Machine &) { yes.follow(); });
    return compiler.describe([=](Trace &trace) { trace.follow(yes); });
  }
  const Cell *condition = compiler.use(op->getOperand(0)).cells;
  compiler.emit([=](Machine &machine) {
    return machine.require(*condition) && (condition->bits ? yes : no).follow();
  });
  compiler.describe(
      [=](Trace &trace) { trace.follow(trace.truth(condition) ? yes : no); });
}

void emitSwitch(Compiler &compiler, Operation *op, DenseIntElementsAttr cases) {
  std::vector<uint64_t> values;
  if (cases)
    for (const APInt &value : cases.getValues<APInt>())
      values.push_back(compiler.machine.layouts.wide.pack(value));
  compiler.emit([values, flag = compiler.use(op->getOperand(0)),
                 edges = edgesOf(compiler, op)](Machine &machine) {
    size_t at = llvm::find(values, flag->bits) - values.begin();
    return machine.require(*flag) && machine.spend(at / 4) &&
           edges[at < values.size() ? at + 1 : 0].follow();
  });
}

void emitUnreachable(Compiler &compiler, Operation *) {
  compiler.emit([](Machine &machine) {
    return machine.fail(Fault::Unreachable, "it should never be reached");
  });
}

void emitPoison(Compiler &compiler, Operation *op) {
  Value result = op->getResult(0);
  Tensor *tensor = compiler.define(result).tensor;
  if (!tensor)
    return;
  auto type = cast<TensorType>(result.getType());
  if (!type.hasStaticShape())
    return compiler.refuse("poison of an unknown shape");
  compiler.emit([=, element = &compiler.elementOf(result)](Machine &machine) {
    return makePoison(machine, type.getShape(), *element, *tensor);
  });
}

void Arm::trace(Trace &trace) const {
  trace.run(*body);
  yield.trace(trace);
}

void emitRegion(Compiler &compiler, Operation *op) {
  compiler.emit([arm = Arm(compiler, op->getRegion(0),
                           compiler.define(op->getResults()))](
                    Machine &machine) { return arm.run(machine); });
}

std::optional<uint64_t> countIterations(Meter &meter, Range range,
                                        unsigned width, bool isUnsigned) {
  if (width == ofIndex)
    width = meter.indexWidth;
  // Adding this makes signed numbers compare as unsigned ones do.
  uint64_t bias = isUnsigned ? 0 : uint64_t{1} << (width - 1);
  uint64_t greatest = llvm::maxUIntN(width);
  uint64_t lower = (range.lower + bias) & greatest;
  uint64_t upper = (range.upper + bias) & greatest;
  uint64_t step = range.step & greatest;
  if (step == 0 || step & bias) {
    meter.fail(Fault::InvalidOperand, "the step is not positive");
    return std::nullopt;
  }
  if (lower >= upper)
    return 0;
  uint64_t count = (upper - lower - 1) / step + 1;
  if (step <= greatest - (lower + (count - 1) * step))
    return count;
  meter.fail(Fault::InvalidOperand, "the induction variable overflows");
  return std::nullopt;
}

Loop::Loop(Compiler &compiler, Operation *op, ValueRange initial)
    : body(&compiler.body(op->getRegion(0))),
      hot(&HotLoop::make(compiler.machine, body->arguments,
                         op->getRegion(0).getArgumentTypes())),
      stride(compiler.temporary(1)) {
  ArrayRef<Register> carried = ArrayRef(body->arguments).drop_front();
  enter = Moves(compiler.take(initial), carried);
  repeat = Moves(body->results, carried);
  compiler.alias(op->getResults(), carried);
}

bool Loop::run(Machine &machine, Range range, unsigned width,
               bool isUnsigned) const {
  std::optional<uint64_t> count =
      countIterations(machine, range, width, isUnsigned);
  if (!count)
    return false;
  uint64_t turn = machine.resumedTurn(),
           mask = llvm::maxUIntN(width == ofIndex ? 64 : width);
  if (!machine.isResuming())
    enter.run();
  unsigned bits = llvm::popcount(mask);
  Cell *variable = body->arguments.front().cells;
  auto iteration = [&](Trace &trace) {
    Linear value = trace.integer(variable, bits);
    trace.run(*body);
    repeat.trace(trace);
    int64_t step = trace.forms.pin(trace.integer(stride.cells, bits));
    trace.setInteger(variable, trace.forms.add(value, step), bits);
  };
  *stride = {range.step & mask};
  while (turn < *count) {
    *variable = {(range.lower + (turn * range.step)) & mask};
    if (uint64_t done = hot->run(machine, *count - turn, iteration)) {
      turn += done;
      continue;
    }
    uint64_t fuel = machine.fuel;
    if (!machine.run(*body) || !machine.spend(repeat.cost()))
      return machine.stopAt(turn);
    repeat.run();
    hot->ran(fuel - machine.fuel);
    ++turn;
  }
  return true;
}

void Loop::trace(Trace &trace, const Cell *lower, const Cell *upper,
                 int64_t step, unsigned width, bool isUnsigned) const {
  Linear value = trace.integer(lower, width), end = trace.integer(upper, width);
  if (step <= 0 ||
      (isUnsigned && (trace.forms.less(value, 0) || trace.forms.less(end, 0))))
    return trace.fail();
  enter.trace(trace);
  for (;; value = trace.forms.add(value, step)) {
    trace.setInteger(body->arguments.front().cells, value, width);
    if (!trace.forms.less(value, end) || trace.hasFailed())
      return;
    trace.run(*body);
    repeat.trace(trace);
  }
}

} // namespace explorer::evaluate
