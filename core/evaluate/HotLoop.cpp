#include "evaluate/HotLoop.h"

#include "evaluate/Compiler.h"

#include "mlir/IR/Dominance.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// A trace may take a tenth of the time that its loop has taken.
constexpr uint64_t stepsInEffort = 8, creditInEffort = 10 * stepsInEffort;
constexpr uint64_t mostEffort = 1 << 21;
constexpr size_t mostPlans = 8, mostPlanBytes = 64 << 20;

} // namespace

HotLoop &HotLoop::make(Machine &machine, ArrayRef<Register> carried,
                       TypeRange types) {
  HotLoop &loop = *machine.loops.emplace_back(std::make_shared<HotLoop>());
  for (auto [place, type] : llvm::zip(carried, types)) {
    if (place.tensor) {
      loop.tensors.push_back(place.tensor);
      continue;
    }
    // Otherwise the loop stops at once.
    const Layout *layout = machine.layouts.find(type);
    if (!layout || layout->cells != place.size)
      continue;
    Cell *cell = place.cells;
    for (const Layout::Run &run : layout->runs)
      for (uint64_t at = 0; at < run.count; ++at)
        loop.scalars.push_back({cell++, run.width, run.isFloat});
    if (place.size == 1 && !loop.scalars.back().isFloat)
      loop.variables.push_back(place.cells);
  }
  return loop;
}

bool HotLoop::makePlan(Machine &machine, uint64_t most, Iteration iteration) {
  for (const Cell *cell : variables)
    state.roles.try_emplace(cell, Role::Variable);
  uint64_t effort = std::min(state.credit / creditInEffort, mostEffort);
  std::unique_ptr<Plan> plan;
  state.hasLeft = false;
  for (bool isWorthTrying = true; isWorthTrying;) {
    Trace trace(machine, scalars, state.roles, effort);
    for (Tensor *tensor : tensors)
      trace.own(tensor, true);
    iteration(trace);
    trace.finish(tensors);
    machine.fuel -=
        std::min(machine.fuel, (effort - trace.effortLeft) * stepsInEffort);
    isWorthTrying = trace.hasLearnt;
    if (!trace.hasFailed())
      plan = Plan::make(std::move(trace.flow), most);
  }
  // It was the last iteration, so the next one may do.
  if (state.hasLeft)
    return false;
  if (plan)
    plan->rivalTicks =
        state.credit * ticksInStep / std::max<uint64_t>(state.iterations, 1);
  state.credit = state.iterations = 0;
  if (!plan || state.plans.size() == mostPlans)
    state.price = llvm::SaturatingMultiply<uint64_t>(state.price, 3);
  if (!plan)
    return false;
  machine.planBytes += plan->bytes();
  if (machine.planBytes > mostPlanBytes) {
    for (const auto &loop : machine.loops)
      loop->state.plans.clear();
    machine.planBytes = plan->bytes();
  }
  if (state.plans.size() == mostPlans)
    state.plans.pop_back();
  state.plans.insert(state.plans.begin(), std::move(plan));
  return true;
}

uint64_t HotLoop::runPlans(Machine &machine, uint64_t most,
                           Iteration iteration) {
  if (machine.indexWidth != 64 || machine.isResuming())
    return 0;
  if (state.pause > 0 && state.credit < state.price)
    return --state.pause, 0;
  auto &plans = state.plans;
  for (auto plan = plans.begin(); plan != plans.end();) {
    const Dataflow::Pin *pin = (*plan)->findBrokenPin();
    if (pin && pin->mayVary && !pin->cell->undefined) {
      state.roles.try_emplace(pin->cell, Role::Variable);
      plan = plans.erase(plan);
    } else if (uint64_t done = pin ? 0 : (*plan)->run(machine, most)) {
      std::rotate(plans.begin(), plan, plan + 1);
      state.pause = state.nextPause = 0;
      return done;
    } else {
      ++plan;
    }
  }
  state.pause = std::exchange(
      state.nextPause, std::min<uint64_t>((2 * state.nextPause) + 1, 255));
  if (state.credit < state.price || most < 2 ||
      !makePlan(machine, most, iteration))
    return 0;
  uint64_t done = plans.front()->run(machine, most);
  if (done > 0)
    state.pause = state.nextPause = 0;
  else
    state.price = llvm::SaturatingMultiply<uint64_t>(state.price, 3);
  return done;
}

bool HotLoop::arrive(Machine &machine, const Sequence *from) {
  bool isFirst = !blocks.contains(from);
  if (!recurrence.begin(machine, isFirst))
    return false;
  if (state.fuelAtHeader > machine.fuel && !isFirst)
    ran(state.fuelAtHeader - machine.fuel);
  auto iteration = [&](Trace &trace) {
    const Sequence *block = trace.run(*header);
    while (block && block != header && blocks.contains(block))
      block = trace.run(*block);
    // Leaving from further in took some effort, and counts as a failure.
    state.hasLeft = block && block != header && trace.flow.blocks.size() == 1;
    if (block != header)
      trace.fail();
  };
  while (run(machine, UINT64_MAX, iteration) > 0)
    continue;
  state.fuelAtHeader = machine.fuel;
  return true;
}

void findLoops(Compiler &compiler, Region &region,
               function_ref<Sequence *(Block *)> codeOf) {
  if (region.hasOneBlock())
    return;
  DominanceInfo dominance;
  for (Block &header : region) {
    Sequence *code = codeOf(&header);
    if (!code)
      continue;
    SmallVector<Block *> inside;
    for (Block *from : header.getPredecessors())
      if (codeOf(from) && dominance.dominates(&header, from))
        inside.push_back(from);
    if (inside.empty())
      continue;
    HotLoop &loop =
        HotLoop::make(compiler.machine,
                      llvm::map_to_vector<2>(
                          header.getArguments(),
                          [&](Value value) { return compiler.use(value); }),
                      header.getArgumentTypes());
    code->loop = &loop;
    loop.header = code;
    loop.blocks.insert(code);
    SmallVector<Block *> members{&header};
    while (!inside.empty())
      if (Block *block = inside.pop_back_val();
          codeOf(block) && loop.blocks.insert(codeOf(block)).second) {
        members.push_back(block);
        llvm::append_range(inside, block->getPredecessors());
      }
    loop.recurrence = Recurrence(compiler, &header, members);
  }
}

} // namespace explorer::evaluate
