#include "evaluate/Branches.h"
#include "evaluate/Recurrence.h"
#include "evaluate/Trace.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

void compileFor(Compiler &compiler, scf::ForOp op) {
  Type type = op.getStep().getType();
  unsigned width = type.isIndex() ? ofIndex : widthOf(type);
  if (width > 64)
    return compiler.refuse("so wide an induction variable");
  Bounds bounds{compiler.indices(ValueRange(op.getLowerBound())),
                compiler.indices(ValueRange(op.getUpperBound())),
                compiler.indices(ValueRange(op.getStep()))};
  Loop loop(compiler, op, op.getInitArgs());
  bool isUnsigned = op.getUnsignedCmp();
  compiler.emit([=](Machine &machine) {
    SmallVector<Range, 1> ranges;
    return bounds.read(machine, ranges) &&
           loop.run(machine, ranges.front(), width, isUnsigned);
  });
  compiler.describe([=](Trace &trace) {
    loop.trace(trace, bounds.lower.cells.front(), bounds.upper.cells.front(),
               trace.forms.pin(
                   trace.integer(bounds.step.cells.front(), widthOf(type))),
               widthOf(type), isUnsigned);
  });
}

void compileWhile(Compiler &compiler, scf::WhileOp op) {
  const Body *before = &compiler.body(op.getBefore());
  const Body *after = &compiler.body(op.getAfter());
  ArrayRef<Register> forwarded = ArrayRef(before->results).drop_front();
  compiler.emit(
      [=, condition = before->results.front(),
       enter = Moves(compiler.take(op.getInits()), before->arguments),
       proceed = Moves(forwarded, after->arguments),
       repeat = Moves(after->results, before->arguments),
       leave = Moves(forwarded, compiler.define(op.getResults())),
       recurrence = Recurrence(compiler, op)](Machine &machine) mutable {
        if (!machine.isResuming())
          enter.run();
        // The two regions have the even and the odd turns.
        for (uint64_t turn = machine.resumedTurn();; ++turn) {
          if (turn % 2 == 0 && !recurrence.begin(machine, turn == 0))
            return false;
          if (!machine.run(turn % 2 ? *after : *before))
            return machine.stopAt(turn);
          if (turn % 2) {
            repeat.run();
            continue;
          }
          if (!machine.require(*condition) ||
              !machine.spend(proceed.cost() + repeat.cost()))
            return false;
          if (!condition->bits)
            return leave.run(), true;
          proceed.run();
        }
      });
}

void compileIf(Compiler &compiler, scf::IfOp op) {
  Registers results = compiler.define(op.getResults());
  const Cell *condition = compiler.use(op.getCondition()).cells;
  Arm yes(compiler, op.getThenRegion(), results),
      no(compiler, op.getElseRegion(), results);
  compiler.emit([=](Machine &machine) {
    return machine.require(*condition) &&
           (condition->bits ? yes : no).run(machine);
  });
  compiler.describe(
      [=](Trace &trace) { (trace.truth(condition) ? yes : no).trace(trace); });
}

void compileIndexSwitch(Compiler &compiler, scf::IndexSwitchOp op) {
  Registers results = compiler.define(op.getResults());
  std::vector<Arm> arms;
  for (Region &region : op.getCaseRegions())
    arms.emplace_back(compiler, region, results);
  arms.emplace_back(compiler, op.getDefaultRegion(), results);
  compiler.emit([arms, cases = op.getCases(),
                 flag = compiler.use(op.getArg())](Machine &machine) {
    size_t at = llvm::find(cases, flag->index()) - cases.begin();
    return machine.require(*flag) && machine.spend(at / 4) &&
           arms[at].run(machine);
  });
}

} // namespace

void addScf(Handlers &handlers) {
  handlers.exits({"scf.yield", "scf.condition"});
  handlers.on({"scf.execute_region"}, emitRegion);
  handlers.on<scf::ForOp>(compileFor);
  handlers.on<scf::WhileOp>(compileWhile);
  handlers.on<scf::IfOp>(compileIf);
  handlers.on<scf::IndexSwitchOp>(compileIndexSwitch);
}

} // namespace explorer::evaluate
