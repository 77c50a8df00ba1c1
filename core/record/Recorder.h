#pragma once

#include "document/Sources.h"
#include "record/Watch.h"

namespace explorer::record {

/// Writes the record of a run, and says what each step changed. Add it to the
/// tracer ahead of the observers that ask it.
class Recorder : public StepObserver {
public:
  Recorder(Tracer &tracer, const Sources &sources);

  void opened(mlir::Operation *root) override;
  void began(const Step &step) override;
  void ended(const Step &step) override;
  void closed(mlir::LogicalResult result) override;

  /// Between two outermost passes, writes what `goOn` needs besides the record.
  /// It fails if the record does not have the IR just as it is.
  mlir::LogicalResult writeBookmark(Out &out);
  /// In place of `opened`: makes `root` the IR that another run of the same
  /// input had at a bookmark, and adds to that run's record from there on. A
  /// failure changes nothing.
  mlir::LogicalResult goOn(mlir::Operation *root, llvm::StringRef record,
                           llvm::StringRef bookmark);

  /// What became of the IR between the latest moment and the one before.
  struct Passage {
    bool changesPayload = false;
    /// If it is set, the change was found away from where the steps since this
    /// one said that they work, and may be that of any of them.
    std::optional<int> doubtSince;
  };
  /// What the step that has ended last did.
  struct Effect {
    /// Locations count if the document's flags print them.
    bool changed = false;
    /// It changed locations, and did not change the IR otherwise.
    bool relocated = false;
    /// It made a change itself, and not by way of a step inside it.
    bool changedItself = false;
  };

  Version version;
  /// mlir-opt's verifier has passed all of `version`.
  bool isAllVerified = false;
  Passage passage;
  Effect effect;
  /// The top op, and the clones that are shown in their originals' places.
  mlir::Operation *root() const { return watch->root; }
  const StandIns &standIns() const { return watch->lives.standIns; }

  Tape tape;
  /// Past half of this, only the versions between outermost steps are kept, and
  /// past all of it none.
  void setCapacity(size_t bytes) {
    capacity = bytes;
    tape.takesIR = tape.size() < capacity;
  }
  /// Whether mlir-opt verifies its input, and the result of each pass.
  bool verifiesInput = true;
  bool verifiesPasses = true;

private:
  enum class Look : uint8_t { Scope, EverywhereIfCheap, Everywhere };

  struct Running {
    Watch::Scope scope;
    Fingerprint before;
    bool changedItself = false;
  };

  void begin();
  void writeSpans(bool ofSchedule);
  void look(Look how, const Watch::Scope &scope = {});
  void mark(Moment moment, bool isOutermost);
  bool counts(const Fingerprint &before, const Fingerprint &after) const;
  void noteDialects();

  size_t capacity;
  Tracer &tracer;
  const Sources &sources;
  std::optional<Watch> watch;
  std::vector<Running> running;
  size_t dialects = 0;
  bool showsLocations = false;
  bool hasScheduleSpans = false;

  /// How many more ops may be looked at beyond the steps' scopes.
  size_t credit;
  /// The first step after which not all of the IR has been looked at.
  std::optional<int> unseenSince;
  std::optional<int> doubtSince;
  int latestStep = 0;
};

} // namespace explorer::record
