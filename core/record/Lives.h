#pragma once

#include "record/Fingerprinter.h"
#include "record/Quarantine.h"
#include "trace/Tracer.h"

#include "llvm/ADT/IntrusiveRefCntPtr.h"

namespace explorer::record {

template <typename T>
using Ref = llvm::IntrusiveRefCntPtr<T>;

/// A function or a module as it was last looked at.
struct Unit : llvm::RefCountedBase<Unit> {
  /// Null once it has been erased.
  mlir::Operation *op = nullptr;
  /// With the units inside it.
  Fingerprint fingerprint;
  size_t ops = 0;

  Ref<Unit> parent;
  Fingerprinter::Member place;
  /// It is still in its parent if that was last scanned when it was seen there.
  unsigned scans = 0;
  unsigned seenInScan = 0;

  /// An op of its own has been made or erased.
  bool isTouched = false;
  /// A step has had it, and all that is in it, as its scope.
  bool isSuspect = false;
  /// The record does not have it as it is.
  bool isUnwritten = false;
};

/// An op from its making to its erasure. That of an op which is gone lasts for
/// as long as an op that was made from it has not been recorded.
struct Life : llvm::RefCountedBase<Life> {
  /// Its serial is 0 until the record refers to it.
  Origin origin;
  Ref<Life> source;
  /// How many sources lie behind it.
  unsigned depth = 0;
  bool isOriginWritten = false;
  /// A hash of its latest entry.
  uint64_t written = 0;

  /// The unit that it was last seen in, and the one that it is.
  Ref<Unit> owner;
  Ref<Unit> unit;
};

/// Follows the identity of ops and blocks, and notes what each op is made from.
/// The clone on which transform.alternatives works shares the identity of its
/// original. Only one may exist at a time.
class Lives : private RewriteWatcher::Listener {
public:
  Lives(Tracer &tracer, ElementWriter &elements, Tape &tape);
  ~Lives() override;
  Lives(const Lives &) = delete;
  Lives &operator=(const Lives &) = delete;

  Life &of(mlir::Operation *op);
  Life *find(mlir::Operation *op) const;

  Serial serialOf(Life &life);
  Serial serialOf(mlir::Block *block);

  /// Gives them the identity that they have in another run's record.
  void adopt(mlir::Operation *op, const Origin &origin, llvm::StringRef entry);
  void adopt(mlir::Block *block, Serial serial) { blocks[block] = serial; }

  /// The ops that have been made since the last call, and still exist.
  std::vector<mlir::Operation *> takeNewOps();

  /// How many have been given out.
  Serial serials = 0;
  StandIns standIns;
  /// The units that have lost an op, or whose stand-in has come or gone.
  std::vector<Ref<Unit>> touched;
  /// Set when an alternative's clone is thrown away.
  bool hasRolledBack = false;

private:
  using Attempt = RewriteWatcher::Attempt;

  struct Living {
    mlir::Operation *op = nullptr;
    Ref<Life> life;
  };
  struct Trial {
    mlir::Operation *original;
    mlir::Operation *clone;
    /// Each block of the original with that of the clone.
    std::vector<std::pair<mlir::Block *, mlir::Block *>> blocks;
  };

  void willAttempt(const Attempt &, mlir::Operation *op) override;
  void didAttempt(const Attempt &attempt) override;
  void created(mlir::Operation *op, const Attempt *cause) override;
  void cloned(mlir::Operation *original, mlir::Operation *copy,
              const Attempt *cause) override;
  void replacing(mlir::Operation *op, mlir::Operation *by) override;
  void freed(void *memory);

  Living &entryOf(mlir::Operation *op);
  void noteNew(mlir::Operation *op);
  void link(Life &life, How how, Life &source, const Attempt *cause);
  void touch(const Ref<Unit> &unit);
  void beginTrial(mlir::Operation *original, mlir::Operation *clone);
  void endTrial(mlir::Operation *loser);

  Tracer &tracer;
  ElementWriter &elements;
  Tape &tape;
  Quarantine quarantine;
  /// By the address that `free` is given.
  llvm::DenseMap<void *, Living> living;
  /// `living` frees memory as it grows, and cannot be searched then.
  bool isGrowing = false;
  llvm::DenseMap<mlir::Block *, Serial> blocks;
  std::vector<void *> newOps;
  size_t newOpsWhenSwept = 0;
  std::vector<Trial> trials;

  /// Of the latest attempt: its op, its name once needed, and what it has made.
  Ref<Life> subject;
  unsigned rule = 0;
  llvm::SmallVector<Ref<Life>> made;
};

} // namespace explorer::record
