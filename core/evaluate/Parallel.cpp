#include "evaluate/Parallel.h"

#include "evaluate/Team.h"
#include "evaluate/View.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/InterleavedRange.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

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
           runParallel(
               machine, *body, ranges,
               [&] {
                 return llvm::all_of(reductions, [&](const auto &reduction) {
                   reduction.first.run();
                   return reduction.second.run(machine);
                 });
               },
               results);
  });
}

/// A shared output of an scf.forall, for as long as that runs.
class SharedOutput {
public:
  SharedOutput(Races &races, Value argument, const Tensor &tensor)
      : races(races), argument(argument),
        contents{argument.getType(), tensor.shape},
        shadow(races, *tensor.storage, contents),
        previous(std::exchange(races.sharedOutputs[argument], &shadow)) {}
  ~SharedOutput() { races.sharedOutputs[argument] = previous; }
  SharedOutput(const SharedOutput &) = delete;
  SharedOutput &operator=(const SharedOutput &) = delete;

private:
  Races &races;
  Value argument;
  Contents contents;
  Shadow shadow;
  Shadow *previous;
};

bool isMappedToThreads(scf::ForallOp op) {
  return op.getMapping() &&
         llvm::any_of(
             *op.getMapping(),
             llvm::IsaPred<gpu::GPUThreadMappingAttr, gpu::GPULaneMappingAttr,
                           gpu::GPUWarpMappingAttr,
                           gpu::GPUWarpgroupMappingAttr>);
}

/// Whether its iterations are threads that may wait for each other.
bool formsTeam(scf::ForallOp op) {
  auto visit = [](Operation *inner) {
    return isa<CallOpInterface>(inner) ||
                   llvm::is_contained({"gpu", "nvvm", "rocdl", "amdgpu"},
                                      inner->getName().getDialectNamespace())
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return isMappedToThreads(op) && op->walk(visit).wasInterrupted();
}

bool runAsTeam(Machine &machine, const Body &body, ArrayRef<Range> ranges,
               const ThreadRegisters &registers, ArrayRef<Register> results) {
  Iterations iterations;
  return iterations.count(machine, ranges) &&
         Team(machine, TeamKind::Forall)
             .run(
                 iterations.size(), registers,
                 [&](uint64_t number) {
                   iterations.enter(body, number);
                   return machine.run(body);
                 },
                 [&](uint64_t number, unsigned) {
                   return iterations.nameOf(number);
                 },
                 results);
}

void compileForall(Compiler &compiler, scf::ForallOp op) {
  RegisterCount first = countRegisters(compiler.function);
  // The first tensors are the shared outputs, which are no one thread's.
  first.tensors += op.getNumResults();
  const Body *body = &compiler.body(op.getRegion());
  ThreadRegisters registers{&compiler.function, first,
                            countRegisters(compiler.function)};
  ArrayRef<Register> shared =
      ArrayRef(body->arguments).drop_front(op.getRank());
  if (!body->takesArguments)
    return compiler.refuse("a loop with so many values");
  Bounds bounds{compiler.indices(op.getMixedLowerBound()),
                compiler.indices(op.getMixedUpperBound()),
                compiler.indices(op.getMixedStep())};
  compiler.move(compiler.take(op.getOutputs()), shared);
  compiler.alias(op.getResults(), shared);
  compiler.emit([=, isTeam = formsTeam(op),
                 arguments = op.getRegionOutArgs()](Machine &machine) {
    SmallVector<std::unique_ptr<SharedOutput>, 2> outputs;
    for (auto [argument, place] : llvm::zip(arguments, shared))
      outputs.push_back(std::make_unique<SharedOutput>(machine.races, argument,
                                                       *place.tensor));
    SmallVector<Range, 3> ranges;
    return bounds.read(machine, ranges) &&
           (isTeam ? runAsTeam(machine, *body, ranges, registers, shared)
                   : runParallel(machine, *body, ranges, {}, shared));
  });
}

} // namespace

std::string tupleOf(ArrayRef<int64_t> numbers) {
  return llvm::interleaved(numbers, ", ", "(", ")").str();
}

bool Iterations::count(Meter &meter, ArrayRef<Range> loops) {
  ranges.assign(loops.begin(), loops.end());
  for (Range range : ranges) {
    std::optional<uint64_t> count = countIterations(meter, range);
    if (!count)
      return false;
    counts.push_back(static_cast<int64_t>(*count));
  }
  return true;
}

Sizes Iterations::valuesAt(uint64_t number) const {
  Sizes values(ranges.size());
  for (size_t dim = ranges.size(); dim-- > 0; number /= counts[dim])
    values[dim] = static_cast<int64_t>(
        ranges[dim].lower + ((number % counts[dim]) * ranges[dim].step));
  return values;
}

void Iterations::enter(const Body &body, uint64_t number) const {
  Sizes values = valuesAt(number);
  for (auto [variable, value] : llvm::zip(body.arguments, values))
    *variable = cellOf(value);
}

std::string Iterations::nameOf(uint64_t number) const {
  return "iteration " + tupleOf(valuesAt(number));
}

bool runParallel(Machine &machine, const Body &body, ArrayRef<Range> ranges,
                 function_ref<bool()> after, ArrayRef<Register> results,
                 uint32_t privateSince) {
  Iterations iterations;
  if (!iterations.count(machine, ranges) ||
      (!machine.isResuming() && !machine.spend(iterations.size())))
    return false;
  auto name = [&](uint64_t number, unsigned) {
    return iterations.nameOf(number);
  };
  Concurrency loop(machine, name);
  loop.privateSince = privateSince;
  for (uint64_t number = machine.resumedTurn(), end = iterations.size();
       number < end; ++number) {
    iterations.enter(body, number);
    if (!loop.turn(number) || !machine.run(body))
      return machine.stopAt(number);
    if (after && !after())
      return false;
  }
  return loop.finish(results);
}

void addParallelLoops(Handlers &handlers) {
  handlers.exits({"scf.reduce", "scf.reduce.return"});
  handlers.on<scf::ParallelOp>(compileParallel);
  handlers.on<scf::ForallOp>(compileForall);
  handlers.on<scf::InParallelOp>([](Compiler &compiler, scf::InParallelOp op) {
    for (Operation &write : op.getYieldingOps())
      compiler.compile(&write);
  });
}

} // namespace explorer::evaluate
