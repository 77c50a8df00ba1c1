#include "evaluate/Team.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

enum class Progress : uint8_t { Behind, Level, Ahead, Unknown };

Progress behindIf(bool isBehind) {
  return isBehind ? Progress::Behind : Progress::Ahead;
}

/// Where neither thread can come to the other's place, either may go first.
Progress compareTrails(const Trail &mine, const Trail &other) {
  for (auto [here, there] :
       llvm::zip(llvm::reverse(mine), llvm::reverse(other))) {
    if (here.turn != there.turn)
      return behindIf(here.turn < there.turn);
    if (here.instruction == there.instruction)
      continue;
    Operation *a = here.instruction->op, *b = there.instruction->op;
    if (a->getBlock() == b->getBlock())
      return behindIf(a->isBeforeInBlock(b));
    if (a->getParentRegion() != b->getParentRegion() ||
        !a->getBlock()->isReachable(b->getBlock()))
      return Progress::Ahead;
    return b->getBlock()->isReachable(a->getBlock()) ? Progress::Unknown
                                                     : Progress::Behind;
  }
  return Progress::Level;
}

/// Whether its handler can enter its region again where a thread left it.
bool canResume(Operation *op) {
  return isa<FunctionOpInterface>(op) ||
         llvm::is_contained({"gpu.launch", "omp.parallel", "scf.for", "scf.if",
                             "scf.while", "scf.index_switch", "scf.forall",
                             "scf.parallel", "scf.execute_region", "affine.for",
                             "affine.if", "affine.parallel",
                             "memref.alloca_scope"},
                            op->getName().getStringRef());
}

/// Null if the running thread has no others to meet.
Team *teamAt(Machine &machine, const Meeting &meeting) {
  Team *team = machine.team;
  return team && team->size() > 1 &&
                 (team->kind == TeamKind::OpenMP) ==
                     (meeting.scope == Meeting::OpenMPTeam)
             ? team
             : nullptr;
}

void deliverReply(const Thread &thread, ArrayRef<Register> results) {
  const Cell *next = thread.reply.data();
  for (Register result : results)
    for (Cell &cell : result)
      cell = *next++;
}

} // namespace

void emitMeeting(Compiler &compiler, Meeting meeting, ArrayRef<Register> offer,
                 ArrayRef<Register> reply) {
  auto shared = std::make_shared<const Meeting>(std::move(meeting));
  Registers in(offer), out(reply);
  compiler.emit([shared, in, out](Machine &machine) {
    Team *team = machine.team;
    if (team && team->kind == TeamKind::Forall &&
        (shared->exchange ||
         (team->outer && team->outer->kind == TeamKind::Forall)))
      return machine.unsupported("this op is not supported among threads that "
                                 "are not yet mapped");
    team = teamAt(machine, *shared);
    Thread alone, &thread = team ? *team->current : alone;
    thread.offer.clear();
    thread.reply.clear();
    for (Register operand : in)
      llvm::append_range(thread.offer, operand);
    for (Register result : out)
      thread.reply.append(result.size, poison);
    if (team) {
      thread.meeting = shared.get();
      machine.isSuspending = true;
      return false;
    }
    if (shared->exchange && !shared->exchange(machine, &alone))
      return false;
    deliverReply(alone, out);
    return true;
  });
  compiler.emit([shared, out](Machine &machine) {
    if (Team *team = teamAt(machine, *shared))
      deliverReply(*team->current, out);
  });
}

Team::Team(Machine &machine, TeamKind kind, GpuBlock *block)
    : kind(kind), block(block), outer(std::exchange(machine.team, this)),
      machine(machine) {}

Team::~Team() {
  machine.team = outer;
  machine.release(claimed);
}

bool Team::run(uint64_t size, const ThreadRegisters &registers,
               function_ref<bool(uint64_t)> runThread, Concurrency::Namer namer,
               ArrayRef<Register> results) {
  if (size > mostThreads)
    return machine.overBudget("it has more than " + Twine(mostThreads) +
                              " threads in one block or team");
  if (!machine.spend(16 + (8 * size)))
    return false;
  own = registers;
  body = runThread;
  threads.resize(size);
  for (auto [number, thread] : llvm::enumerate(threads))
    thread.number = number;
  uint64_t groupSize = kind == TeamKind::GpuBlock ? subgroupSize : size;
  Concurrency groups(machine);
  groups.allowsEqualWrites = kind == TeamKind::GpuBlock;
  opened = groups.opened;
  for (bool hasMet = true; hasMet;) {
    for (uint64_t first = 0; first < size; first += groupSize)
      if (!groups.turn(first / groupSize) ||
          !runGroup({&threads[first],
                     static_cast<size_t>(std::min(groupSize, size - first))},
                    namer))
        return false;
    if (!groups.barrier() || !meet(threads, /*isSubgroup=*/false, hasMet))
      return false;
  }
  return groups.finish(results);
}

bool Team::runGroup(MutableArrayRef<Thread> group, Concurrency::Namer namer) {
  Concurrency lanes(machine, namer);
  lanes.allowsEqualWrites = kind == TeamKind::GpuBlock;
  for (bool hasMet = true; hasMet;) {
    for (Thread &thread : group)
      if (!thread.isDone && !thread.meeting &&
          (!lanes.turn(thread.number) || !step(thread)))
        return false;
    if (!lanes.barrier() || !meet(group, /*isSubgroup=*/true, hasMet))
      return false;
  }
  return true;
}

bool Team::step(Thread &thread) {
  current = &thread;
  if (kind == TeamKind::GpuBlock)
    machine.races.thread = thread.number;
  bool isFirstTurn = thread.trail.empty();
  machine.memory.swap(thread.stacks);
  machine.trail.swap(thread.trail);
  thread.registers.restore();
  thread.isDone = body(thread.number);
  bool waits = std::exchange(machine.isSuspending, false);
  machine.trail.swap(thread.trail);
  if (!waits)
    for (Memory::Kind stack : {Memory::Scoped, Memory::Stack})
      machine.memory.unwind(stack, 0);
  machine.memory.swap(thread.stacks);
  if (!waits)
    return thread.isDone;

  if (own.function)
    thread.registers = Snapshot(*own.function, own.first, own.end);
  uint64_t cells = thread.registers.size();
  for (const Place &place : thread.trail)
    cells += 8 + place.registers.size();
  if (isFirstTurn && !machine.claim(cells * sizeof(Cell)))
    return false;
  claimed += isFirstTurn ? cells * sizeof(Cell) : 0;
  return machine.spend(16 + (cells / 2));
}

bool Team::meet(MutableArrayRef<Thread> among, bool isSubgroup, bool &hasMet) {
  auto waits = [&](const Thread &thread) {
    return thread.meeting &&
           (thread.meeting->scope == Meeting::Subgroup) == isSubgroup;
  };
  const Thread *first = nullptr;
  for (const Thread &thread : among)
    if (waits(thread) && (!first || compareTrails(thread.trail, first->trail) ==
                                        Progress::Behind))
      first = &thread;
  hasMet = first != nullptr;
  if (!first)
    return true;
  const Meeting &meeting = *first->meeting;
  Operation *op = first->trail.front().instruction->op;
  auto hold = [&] {
    for (const Place &place : first->trail)
      if (Operation *parent = place.instruction->op->getParentOp();
          !canResume(parent))
        return machine.unsupported("waiting for other threads inside " +
                                   parent->getName().getStringRef() +
                                   " is not supported");
    SmallVector<Thread *, subgroupSize> present;
    for (Thread &thread : among) {
      Progress progress = waits(thread)
                              ? compareTrails(thread.trail, first->trail)
                              : Progress::Ahead;
      if (progress != Progress::Level && meeting.needsAll)
        return machine.fail(Fault::DivergentBarrier,
                            "thread " + Twine(first->number) +
                                " waits here, and thread " +
                                Twine(thread.number) + " does not");
      if (progress == Progress::Unknown)
        return machine.unsupported(
            "lanes that part in a cycle of branches are not supported");
      present.push_back(progress == Progress::Level ? &thread : nullptr);
    }
    for (Thread *thread : present)
      if (thread)
        thread->meeting = nullptr;
    return !meeting.exchange || meeting.exchange(machine, present);
  };
  if (hold())
    return true;
  if (!machine.outcome.op)
    machine.outcome.op = op;
  return false;
}

} // namespace explorer::evaluate
