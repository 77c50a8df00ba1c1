// Any thread may be given any iteration of a loop. Here one thread is given
// them all, and they are watched for races as if each had a thread of its own.
#include "evaluate/Parallel.h"
#include "evaluate/Team.h"

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// A region of a privatizer or a reduction, applied to some registers.
struct Routine {
  Routine(Compiler &compiler, Region &region, ArrayRef<Register> arguments,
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
  std::vector<Routine> before, after;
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
        (machine.isResuming() ||
         llvm::all_of(variables,
                      [&](const Variable &v) { return begin(machine, v); })) &&
        machine.run(*body) && llvm::all_of(variables, [&](const Variable &v) {
          return end(machine, v);
        });
    if (machine.isSuspending)
      return false;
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

  static bool runAll(Machine &machine, ArrayRef<Routine> recipes) {
    return llvm::all_of(
        recipes, [&](const Routine &recipe) { return recipe.run(machine); });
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
    // The first value is only a model, and reading it races with nothing.
    llvm::SaveAndRestore<Operation *> unwatched(machine.running, nullptr);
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

/// Null if the running thread is alone.
Team *findOpenMPTeam(Machine &machine) {
  Team *team = machine.team;
  return team && team->kind == TeamKind::OpenMP && team->size() > 1 ? team
                                                                    : nullptr;
}

/// Whether a construct's work falls to the running thread. Threads take such
/// work in rotation, so that a barrier that is missing between two shows.
bool takesWork(Machine &machine, bool isForFirst) {
  Team *team = findOpenMPTeam(machine);
  return !team ||
         team->current->number ==
             (isForFirst ? 0 : ++team->current->constructs % team->size());
}

void emitTeamBarrier(Compiler &compiler, Operation *) {
  emitMeeting(compiler, {Meeting::OpenMPTeam});
}

void compileTeam(Compiler &compiler, omp::ParallelOp op) {
  auto valueOr = [&](Value value, uint64_t otherwise) {
    return value ? compiler.use(value) : compiler.constant({otherwise});
  };
  RegisterCount first = countRegisters(compiler.function);
  Construct construct = constructOf(compiler, op);
  compiler.emit([construct = std::move(construct),
                 registers = ThreadRegisters{&compiler.function, first,
                                             countRegisters(compiler.function)},
                 isParallel = valueOr(op.getIfExpr(), 1),
                 threads = valueOr(op.getNumThreads(), 2)](Machine &machine) {
    if (!machine.require(*isParallel) || !machine.require(*threads))
      return false;
    int64_t count = isParallel->bits ? threads->index() : 1;
    if (count <= 0)
      return machine.fail(Fault::InvalidOperand,
                          "the number of threads is not positive");
    return Team(machine, TeamKind::OpenMP)
        .run(
            count, registers, [&](uint64_t) { return construct.run(machine); },
            [](uint64_t number, unsigned) {
              return "thread " + std::to_string(number);
            });
  });
}

void compileSingle(Compiler &compiler, Operation *op) {
  if (op->getNumOperands() > 0)
    return compiler.refuse("a clause of this " + op->getName().getStringRef());
  compiler.emit([isForFirst = isa<omp::MasterOp>(op),
                 body = &compiler.body(op->getRegion(0))](Machine &machine) {
    return !takesWork(machine, isForFirst) || machine.run(*body);
  });
  if (auto single = dyn_cast<omp::SingleOp>(op); single && !single.getNowait())
    emitTeamBarrier(compiler, op);
}

void compileCritical(Compiler &compiler, omp::CriticalOp op) {
  compiler.emit([name = op.getNameAttr(),
                 body = &compiler.body(op.getRegion())](Machine &machine) {
    machine.races.lock(name);
    return machine.run(*body) && machine.races.unlock(name);
  });
}

void compileLoopNest(Compiler &compiler, omp::LoopNestOp op) {
  if (widthOf(op.getLoopSteps().front().getType()) > 64 ||
      !llvm::all_equal(op.getLoopSteps().getTypes()))
    return compiler.refuse("induction variables of these types");
  // Static schedules promise to share out two like loops alike.
  auto wrapper = dyn_cast<omp::WsloopOp>(op->getParentOp());
  bool isStatic =
      wrapper && wrapper.getScheduleKind() == omp::ClauseScheduleKind::Static;
  compiler.emit([isStatic, width = widthOf(op.getLoopSteps().front().getType()),
                 bounds = compiler.indices(op->getOperands()),
                 isInclusive = op.getLoopInclusive(),
                 body = &compiler.body(op.getRegion())](Machine &machine) {
    if (!takesWork(machine, isStatic))
      return true;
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
    Team *team = findOpenMPTeam(machine);
    return runParallel(machine, *body, ranges, {}, {}, team ? team->opened : 0);
  });
}

} // namespace

void addOpenMP(Handlers &handlers) {
  handlers.exits({"omp.terminator", "omp.yield"});
  handlers.ignore({"omp.flush"});
  addOpenMPAtomics(handlers);
  handlers.on({"omp.barrier"}, emitTeamBarrier);
  handlers.on({"omp.master", "omp.single"}, compileSingle);
  handlers.on<omp::CriticalOp>(compileCritical);
  handlers.on<omp::ParallelOp>(compileTeam);
  handlers.on<omp::LoopNestOp>(compileLoopNest);
  handlers.on<omp::WsloopOp>([](Compiler &compiler, omp::WsloopOp op) {
    if (!op.getLinearVars().empty())
      return compiler.refuse("a linear clause");
    compiler.emit([construct = constructOf(compiler, op)](Machine &machine) {
      return construct.run(machine);
    });
    if (!op.getNowait())
      emitTeamBarrier(compiler, op);
  });
}

} // namespace explorer::evaluate
