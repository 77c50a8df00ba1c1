#include "evaluate/Branches.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

struct Bounds {
  bool read(Meter &meter, SmallVectorImpl<Range> &ranges) const {
    for (auto [low, high, by] :
         llvm::zip(lower.cells, upper.cells, step.cells)) {
      if (!meter.require(*low) || !meter.require(*high) || !meter.require(*by))
        return false;
      ranges.push_back({low->index(), high->index(), by->index()});
    }
    return true;
  }

  Indices lower, upper, step;
};

void compileFor(Compiler &compiler, scf::ForOp op) {
  unsigned width = widthOf(op.getStep().getType());
  if (width > 64)
    return compiler.refuse("so wide an induction variable");
  Bounds bounds{compiler.indices(ValueRange(op.getLowerBound())),
                compiler.indices(ValueRange(op.getUpperBound())),
                compiler.indices(ValueRange(op.getStep()))};
  compiler.emit([=, loop = Loop(compiler, op, op.getInitArgs()),
                 isUnsigned = op.getUnsignedCmp()](Machine &machine) {
    SmallVector<Range, 1> ranges;
    return bounds.read(machine, ranges) &&
           loop.run(machine, ranges.front(), width, isUnsigned);
  });
}

void compileWhile(Compiler &compiler, scf::WhileOp op) {
  const Body *before = &compiler.body(op.getBefore());
  const Body *after = &compiler.body(op.getAfter());
  ArrayRef<Register> forwarded = ArrayRef(before->results).drop_front();
  compiler.emit([=, condition = before->results.front(),
                 enter = Moves(compiler.take(op.getInits()), before->arguments),
                 proceed = Moves(forwarded, after->arguments),
                 repeat = Moves(after->results, before->arguments),
                 leave = Moves(forwarded, compiler.define(op.getResults()))](
                    Machine &machine) {
    for (enter.run();; repeat.run()) {
      if (!machine.run(*before) || !machine.require(*condition) ||
          !machine.spend(proceed.cost() + repeat.cost()))
        return false;
      if (!condition->bits)
        return leave.run(), true;
      proceed.run();
      if (!machine.run(*after))
        return false;
    }
  });
}

void compileIf(Compiler &compiler, scf::IfOp op) {
  Registers results = compiler.define(op.getResults());
  compiler.emit(
      [condition = compiler.use(op.getCondition()),
       yes = Arm(compiler, op.getThenRegion(), results),
       no = Arm(compiler, op.getElseRegion(), results)](Machine &machine) {
        return machine.require(*condition) &&
               (condition->bits ? yes : no).run(machine);
      });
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

void compileParallel(Compiler &compiler, scf::ParallelOp op) {
  const Body *body = &compiler.body(op.getRegion());
  Registers results = compiler.define(op.getResults());
  std::vector<std::pair<Moves, Arm>> reductions;
  for (auto [region, result, operand] :
       llvm::zip(op.getBody()->back().getRegions(), results, body->results)) {
    Arm arm(compiler, region, result);
    // Another reduction may have the same operand.
    Register shared = operand;
    shared.isLastUse = false;
    reductions.emplace_back(Moves({result, shared}, arm.body->arguments), arm);
  }
  Bounds bounds{compiler.indices(op.getLowerBound()),
                compiler.indices(op.getUpperBound()),
                compiler.indices(op.getStep())};
  compiler.move(compiler.take(op.getInitVals()), results);
  compiler.emit([=](Machine &machine) {
    SmallVector<Range, 3> ranges;
    return bounds.read(machine, ranges) &&
           runParallel(machine, *body, ranges, [&] {
             return llvm::all_of(reductions, [&](const auto &reduction) {
               reduction.first.run();
               return reduction.second.run(machine);
             });
           });
  });
}

void compileForall(Compiler &compiler, scf::ForallOp op) {
  const Body *body = &compiler.body(op.getRegion());
  ArrayRef<Register> shared =
      ArrayRef(body->arguments).drop_front(op.getRank());
  Bounds bounds{compiler.indices(op.getMixedLowerBound()),
                compiler.indices(op.getMixedUpperBound()),
                compiler.indices(op.getMixedStep())};
  compiler.move(compiler.take(op.getOutputs()), shared);
  compiler.alias(op.getResults(), shared);
  compiler.emit([=](Machine &machine) {
    SmallVector<Range, 3> ranges;
    return bounds.read(machine, ranges) &&
           runParallel(machine, *body, ranges, [] { return true; });
  });
}

} // namespace

void addScf(Handlers &handlers) {
  handlers.exits(
      {"scf.yield", "scf.condition", "scf.reduce", "scf.reduce.return"});
  handlers.on({"scf.execute_region"}, emitRegion);
  handlers.on<scf::ForOp>(compileFor);
  handlers.on<scf::WhileOp>(compileWhile);
  handlers.on<scf::IfOp>(compileIf);
  handlers.on<scf::IndexSwitchOp>(compileIndexSwitch);
  handlers.on<scf::ParallelOp>(compileParallel);
  handlers.on<scf::ForallOp>(compileForall);
  handlers.on<scf::InParallelOp>([](Compiler &compiler, scf::InParallelOp op) {
    for (Operation &write : op.getYieldingOps())
      compiler.compile(&write);
  });
}

} // namespace explorer::evaluate
