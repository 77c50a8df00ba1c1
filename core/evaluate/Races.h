#pragma once

#include "evaluate/Code.h"
#include "evaluate/Shadow.h"

#include "llvm/ADT/DenseSet.h"

/// Parallel code runs one iteration or thread at a time, under a clock that
/// ticks between them. So the time of an earlier access tells who made it, and
/// whether anything orders it before the present one.
namespace explorer::evaluate {

/// While it lives, its members (iterations, threads or blocks) take turns, and
/// nothing orders one member's accesses before another's.
class Concurrency {
public:
  /// Names a member, given the GPU thread that made the access.
  using Namer = llvm::function_ref<std::string(uint64_t, unsigned)>;
  static constexpr uint32_t never = UINT32_MAX;

  explicit Concurrency(Machine &machine, Namer namer = {});
  ~Concurrency();
  Concurrency(const Concurrency &) = delete;
  Concurrency &operator=(const Concurrency &) = delete;

  /// Between barriers, members take one turn each, in the order of their
  /// numbers.
  bool turn(uint64_t next);
  /// Orders all that the members have done before all that they will do.
  bool barrier();
  /// Ends it. If a read has raced, that leaves its results undefined.
  bool finish(llvm::ArrayRef<Register> results = {});

  /// No member's turn is earlier.
  const uint32_t opened;
  /// Each member has its own copy of what was allocated from this time on.
  uint32_t privateSince = never;
  /// A write that changes nothing is no race. A GPU block's threads often all
  /// store one value.
  bool allowsEqualWrites = false;

private:
  friend class Races;

  /// Members in a row, one at each tick. The last may have taken more ticks.
  struct Turns {
    uint32_t time;
    uint32_t count;
    uint64_t member;
  };
  /// A write that races, with the data and then the marks that it replaced.
  struct Clash {
    Shadow *shadow;
    uint64_t offset;
    Stamp earlier, later;
    bool wasRead;
    llvm::SmallVector<uint8_t, 16> replaced;
  };

  uint64_t memberAt(uint32_t time) const;
  /// Such as "iteration (1) of iteration (0, 2)".
  std::string nameAt(Stamp stamp) const;
  void report(const Shadow &shadow, uint64_t offset, Stamp earlier, Stamp later,
              Access first, Access second) const;
  bool settleClashes();

  Races &races;
  Concurrency *const outer;
  const Namer namer;
  const size_t printedBefore;
  /// When the last barrier was, and when the present turn began.
  uint32_t phase, start;
  /// Through atomics and locks, the present member has seen all up to this.
  uint32_t acquired = 0;
  llvm::SmallVector<Turns, 1> turns;
  std::vector<Clash> clashes;
};

/// Finds the first race of a call, and makes undefined what depends on a race.
class Races {
public:
  explicit Races(Machine &machine);
  /// The memory must be empty.
  void reset();

  /// Notes that the running op is about to access `count` bytes at each index
  /// of a strided shape. They must lie inside.
  bool touch(Shadow &shadow, uint32_t born, Access access, uint64_t offset,
             uint64_t count, llvm::ArrayRef<int64_t> sizes = {},
             llvm::ArrayRef<int64_t> strides = {});
  /// Around a critical section. The name may be null.
  void lock(mlir::Attribute name);
  bool unlock(mlir::Attribute name);

  void adopt(Shadow &shadow) { shadows.insert(&shadow); }
  void forget(Shadow &shadow);

  Machine &machine;
  /// In the running GPU block.
  uint16_t thread = 0;
  /// Of the shared outputs of each running scf.forall.
  llvm::DenseMap<mlir::Value, Shadow *> sharedOutputs;

private:
  friend class Concurrency;
  /// An Exchange is atomic too, but its outcome depends on who comes first.
  enum class Manner : uint8_t { Unwatched, Plain, Atomic, Exchange };
  /// Bytes of one page, and the access to them.
  struct Touch {
    Shadow &shadow;
    Shadow::Page &page;
    uint32_t born;
    Access access;
    uint64_t offset, count;
  };

  static Manner mannerOf(mlir::Operation *op);
  bool tick();
  bool identify();
  /// The one in which that time was another member's, and is not ordered.
  Concurrency *rivalAt(uint32_t time, uint32_t born) const;
  /// False if that time was already ordered before now.
  bool acquire(uint32_t time);
  bool touchPage(const Touch &touch);
  bool findConflicts(const Touch &touch, Shadow::Plane plane);
  bool conflict(const Touch &touch, Concurrency &rival, Stamp earlier,
                Shadow::Plane plane);
  Stamp now() const { return {clock, op, thread}; }

  Concurrency *innermost = nullptr;
  uint32_t clock = 0;
  /// A read has raced, so anything that is computed from here to the end of the
  /// outermost parallel op may depend on the order.
  bool isTainted = false;
  /// The ops that stamps name by number, and the one that was named last.
  std::vector<std::pair<mlir::Operation *, Manner>> ops;
  llvm::DenseMap<mlir::Operation *, uint16_t> numbers;
  uint16_t op = 0;
  llvm::DenseMap<mlir::Attribute, uint32_t> unlocked;
  llvm::DenseSet<Shadow *> shadows;
};

} // namespace explorer::evaluate
