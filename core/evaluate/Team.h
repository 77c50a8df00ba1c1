#pragma once

#include "evaluate/Compiler.h"

/// Threads that can wait for each other. Each runs until it ends or comes to a
/// meeting, and then the next has its turn.
namespace explorer::evaluate {

/// The lanes of a GPU's subgroup.
constexpr uint64_t subgroupSize = 32;

enum class TeamKind : uint8_t {
  GpuBlock,
  /// The iterations of an scf.forall that is to be mapped to a GPU's threads.
  Forall,
  OpenMP,
};

struct Meeting;

struct Thread {
  uint64_t number = 0;
  /// Where it waits, with its operands and then its results.
  const Meeting *meeting = nullptr;
  llvm::SmallVector<Cell, 3> offer, reply;
  /// How many of OpenMP's constructs that share out work it has come to.
  uint64_t constructs = 0;

  bool isDone = false;
  Trail trail;
  Snapshot registers;
  Memory::Stacks stacks;
};

/// An op at which threads come together. It orders their accesses to memory.
struct Meeting {
  enum Scope : uint8_t { Subgroup, GpuBlock, OpenMPTeam };
  /// Gives a reply to each thread of the scope. Those that are absent are null.
  using Exchange = std::function<bool(Machine &, llvm::ArrayRef<Thread *>)>;

  Scope scope;
  /// If so, it is undefined behaviour for a thread to be absent.
  bool needsAll = true;
  /// A barrier has none.
  Exchange exchange;
};

/// Outside a team, the one thread meets only itself.
void emitMeeting(Compiler &compiler, Meeting meeting,
                 llvm::ArrayRef<Register> offer = {},
                 llvm::ArrayRef<Register> reply = {});

/// The registers of a region, of which each thread has its own.
struct ThreadRegisters {
  Function *function = nullptr;
  RegisterCount first, end;
};

struct GpuBlock;

class Team {
public:
  static constexpr uint64_t mostThreads = 1 << 16;

  Team(Machine &machine, TeamKind kind, GpuBlock *block = nullptr);
  ~Team();
  Team(const Team &) = delete;
  Team &operator=(const Team &) = delete;

  /// `runThread` runs a region or calls a function. It is called again for a
  /// thread that goes on after a meeting.
  bool run(uint64_t size, const ThreadRegisters &registers,
           llvm::function_ref<bool(uint64_t)> runThread,
           Concurrency::Namer namer = {},
           llvm::ArrayRef<Register> results = {});
  uint64_t size() const { return threads.size(); }

  const TeamKind kind;
  GpuBlock *const block;
  Team *const outer;
  /// What is allocated from this time on is some thread's own.
  uint32_t opened = 0;
  Thread *current = nullptr;

private:
  bool runGroup(llvm::MutableArrayRef<Thread> group, Concurrency::Namer namer);
  bool step(Thread &thread);
  /// Holds the earliest meeting of that scope, if any of them waits at one.
  bool meet(llvm::MutableArrayRef<Thread> among, bool isSubgroup, bool &hasMet);

  Machine &machine;
  std::vector<Thread> threads;
  ThreadRegisters own;
  llvm::function_ref<bool(uint64_t)> body;
  uint64_t claimed = 0;
};

} // namespace explorer::evaluate
