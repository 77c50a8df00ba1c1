// A team's threads run one after the other. Where they would have to wait for
// each other or share out work, the team has one thread, as OpenMP allows.
#include "evaluate/Parallel.h"

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// A region of a privatizer or a reduction, applied to some registers.
struct Recipe {
  Recipe(Compiler &compiler, Region &region, ArrayRef<Register> arguments,
         ArrayRef<Register> results)
      : arm(compiler, region, results), enter(arguments, arm.body->arguments) {}
  bool run(Machine &machine) const {
    enter.run();
    return arm.run(machine);
  }

  Arm arm;
  Moves enter;
};

/// A variable of which each thread has its own.
struct Variable {
  /// Null unless the variable is a pointer, for which room is then made.
  const Layout *layout = nullptr;
  Register original, own;
  std::vector<Recipe> before, after;
  /// For a reduction, the two values that `after` combines into the first.
  Register total, part;
};

/// Runs a construct's region, in the life cycle of its variables.
class Construct {
public:
  Construct(Compiler &compiler, omp::BlockArgOpenMPOpInterface op,
            ArrayAttr privatizers, ArrayAttr reductions)
      : body(&compiler.body(op->getRegion(0))) {
    auto argument = [&](BlockArgument value) {
      return body->arguments[value.getArgNumber()];
    };
    auto find = [&](Attribute name) {
      return compiler.machine.symbols.lookupNearestSymbolFrom(
          op, cast<SymbolRefAttr>(name));
    };
    for (auto [at, value] : llvm::enumerate(op.getPrivateVars()))
      addPrivate(
          compiler,
          dyn_cast_if_present<omp::PrivateClauseOp>(find(privatizers[at])),
          value, argument(op.getPrivateBlockArgs()[at]));
    for (auto [at, value] : llvm::enumerate(op.getReductionVars()))
      addReduction(
          compiler,
          dyn_cast_if_present<omp::DeclareReductionOp>(find(reductions[at])),
          value, argument(op.getReductionBlockArgs()[at]));
  }

  bool run(Machine &machine) const {
    size_t scoped = machine.memory.mark(Memory::Scoped),
           stack = machine.memory.mark(Memory::Stack);
    bool ok =
        llvm::all_of(variables,
                     [&](const Variable &v) { return begin(machine, v); }) &&
        machine.run(*body) && llvm::all_of(variables, [&](const Variable &v) {
          return end(machine, v);
        });
    machine.memory.unwind(Memory::Scoped, scoped);
    machine.memory.unwind(Memory::Stack, stack);
    return ok;
  }

private:
  void addPrivate(Compiler &compiler, omp::PrivateClauseOp recipe, Value value,
                  Register own) {
    if (!recipe)
      return compiler.refuse("a privatizer that is not defined");
    bool isPointer = isa<LLVM::LLVMPointerType>(value.getType());
    Variable variable{
        isPointer ? compiler.machine.layouts.find(recipe.getType()) : nullptr,
        compiler.use(value), own};
    if (own.tensor || (isPointer && !variable.layout))
      return compiler.refuse("a private " + textOf(recipe.getType()));
    for (Region *region : {&recipe.getInitRegion(), &recipe.getCopyRegion()})
      if (!region->empty())
        variable.before.emplace_back(compiler, *region,
                                     Registers{variable.original, own}, own);
    variable.after.emplace_back(compiler, recipe.getDeallocRegion(), own,
                                Registers());
    variables.push_back(std::move(variable));
  }

  void addReduction(Compiler &compiler, omp::DeclareReductionOp recipe,
                    Value value, Register own) {
    const Layout *layout =
        recipe ? compiler.machine.layouts.find(recipe.getType()) : nullptr;
    if (!layout || !isa<LLVM::LLVMPointerType>(value.getType()) ||
        isa<LLVM::LLVMPointerType>(recipe.getType()) ||
        !recipe.getAllocRegion().empty() || !recipe.getCleanupRegion().empty())
      return compiler.refuse("this reduction");
    Variable variable{layout, compiler.use(value), own};
    variable.total = compiler.temporary(layout->cells);
    variable.part = compiler.temporary(layout->cells);
    variable.before.emplace_back(compiler, recipe.getInitializerRegion(),
                                 variable.total, variable.part);
    variable.after.emplace_back(compiler, recipe.getReductionRegion(),
                                Registers{variable.total, variable.part},
                                variable.total);
    variables.push_back(std::move(variable));
  }

  static bool runAll(Machine &machine, ArrayRef<Recipe> recipes) {
    return llvm::all_of(
        recipes, [&](const Recipe &recipe) { return recipe.run(machine); });
  }

  static bool begin(Machine &machine, const Variable &variable) {
    Memory &memory = machine.memory;
    const Layout *layout = variable.layout;
    llvm::fill(variable.own, poison);
    if (layout) {
      *variable.own = {memory.allocate(layout->bytes, Memory::Stack)};
      if (!variable.own->bits)
        return false;
    }
    if (!variable.total.cells)
      return runAll(machine, variable.before);
    return memory.load(*variable.original, *layout, variable.total.cells) &&
           runAll(machine, variable.before) &&
           memory.store(*variable.own, *layout, variable.part.cells);
  }

  static bool end(Machine &machine, const Variable &variable) {
    Memory &memory = machine.memory;
    if (!variable.total.cells)
      return runAll(machine, variable.after);
    return memory.load(*variable.original, *variable.layout,
                       variable.total.cells) &&
           memory.load(*variable.own, *variable.layout, variable.part.cells) &&
           runAll(machine, variable.after) &&
           memory.store(*variable.original, *variable.layout,
                        variable.total.cells);
  }

  const Body *body;
  std::vector<Variable> variables;
};

template <typename Op>
Construct constructOf(Compiler &compiler, Op op) {
  if (!op.getAllocateVars().empty() || op.getReductionMod() ||
      llvm::is_contained(op.getReductionByref().value_or(ArrayRef<bool>()),
                         true))
    compiler.refuse("a clause of this " + op->getName().getStringRef());
  return {compiler, op, op.getPrivateSymsAttr(), op.getReductionSymsAttr()};
}

/// For what was reached through a call, and so was not seen in its team.
void requireOneThread(Compiler &compiler) {
  compiler.emit([](Machine &machine) {
    return machine.teamSize == 1 ||
           machine.unsupported(
               "this construct is not supported in a team of several threads");
  });
}

void compileTeam(Compiler &compiler, omp::ParallelOp op) {
  bool cooperates =
      op.getRegion()
          .walk([](Operation *inner) {
            bool isConstruct =
                isa_and_nonnull<omp::OpenMPDialect>(inner->getDialect()) &&
                !isa<omp::TerminatorOp, omp::ParallelOp, omp::CriticalOp>(
                    inner);
            return isConstruct ? WalkResult::interrupt()
                               : WalkResult::advance();
          })
          .wasInterrupted();
  auto orOne = [&](Value value) {
    return value ? compiler.use(value) : compiler.constant({1});
  };
  compiler.emit([construct = constructOf(compiler, op),
                 isParallel = orOne(op.getIfExpr()),
                 threads = orOne(cooperates ? Value() : op.getNumThreads())](
                    Machine &machine) {
    if (!machine.require(*isParallel) || !machine.require(*threads))
      return false;
    int64_t count = isParallel->bits ? threads->index() : 1;
    if (count <= 0)
      return machine.fail(Fault::InvalidOperand,
                          "the number of threads is not positive");
    llvm::SaveAndRestore inTeam(machine.teamSize, count);
    for (int64_t thread = 0; thread < count; ++thread)
      if (!construct.run(machine))
        return false;
    return true;
  });
}

void compileLoopNest(Compiler &compiler, omp::LoopNestOp op) {
  if (widthOf(op.getLoopSteps().front().getType()) > 64 ||
      !llvm::all_equal(op.getLoopSteps().getTypes()))
    return compiler.refuse("induction variables of these types");
  compiler.emit([width = widthOf(op.getLoopSteps().front().getType()),
                 bounds = compiler.indices(op->getOperands()),
                 isInclusive = op.getLoopInclusive(),
                 body = &compiler.body(op.getRegion())](Machine &machine) {
    Sizes values;
    if (!bounds.read(machine, values))
      return false;
    SmallVector<Range, 3> ranges;
    for (size_t dim = 0, rank = values.size() / 3; dim < rank; ++dim) {
      auto at = [&](size_t part) {
        return llvm::SignExtend64(values[part * rank + dim], width);
      };
      if (at(2) < 0 || (width < 64 && at(0) < 0) || at(1) == INT64_MAX)
        return machine.unsupported("a loop with these bounds is not supported");
      ranges.push_back({at(0), at(1) + isInclusive, at(2)});
    }
    return runParallel(machine, *body, ranges, {}, {}, 0);
  });
}

} // namespace

void addOpenMP(Handlers &handlers) {
  handlers.exits({"omp.terminator", "omp.yield"});
  handlers.ignore({"omp.flush"});
  handlers.on({"omp.critical"}, emitRegion);
  handlers.on({"omp.barrier"}, [](Compiler &compiler, Operation *) {
    requireOneThread(compiler);
  });
  handlers.on({"omp.master", "omp.single"},
              [](Compiler &compiler, Operation *op) {
                if (op->getNumOperands() > 0)
                  return compiler.refuse("a clause of this " +
                                         op->getName().getStringRef());
                requireOneThread(compiler);
                emitRegion(compiler, op);
              });
  handlers.on<omp::ParallelOp>(compileTeam);
  handlers.on<omp::LoopNestOp>(compileLoopNest);
  handlers.on<omp::WsloopOp>([](Compiler &compiler, omp::WsloopOp op) {
    if (!op.getLinearVars().empty())
      return compiler.refuse("a linear clause");
    requireOneThread(compiler);
    compiler.emit([construct = constructOf(compiler, op)](Machine &machine) {
      return construct.run(machine);
    });
  });
}

} // namespace explorer::evaluate
