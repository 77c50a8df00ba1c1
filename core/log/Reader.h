#pragma once

#include "log/KnownIR.h"
#include "log/Lines.h"
#include "log/Splitter.h"
#include "support/Channel.h"

namespace explorer::logs {

/// Makes steps of a log as its pieces come in. It keeps only the latest IR, and
/// hands each distinct text over once, so a log may be larger than its memory.
/// What it says is in wasm-bindings/client/schemas/log.ts.
class Reader {
public:
  Reader();

  /// Returns the steps that are new or better known. The texts that they are
  /// the first to use are put in `newTexts`.
  json::Object feed(llvm::StringRef piece, bool isLast, std::string &newTexts);

private:
  struct Step {
    std::string pass;
    std::string detail;
    size_t line;
    std::optional<size_t> before;
    std::optional<size_t> after;
    bool failed = false;
    /// One side is put together from dumps of some of the op's members.
    bool isPartial = false;
    bool isCutOff = false;
  };

  void take(Dump dump);
  void takeBefore(Step step, Unit &dumped, Unit *known);
  void takeAfter(Step step, Unit &dumped, Unit *known,
                 llvm::ArrayRef<Unit *> strays);
  void finish(json::Object &answer);

  size_t add(Step step);
  Step &revise(size_t id);
  /// Gives the other lines so far to a step or, without one, to the whole log.
  void flushOutput(std::optional<size_t> step);
  /// The number of a text. Equal texts have the same.
  size_t store(llvm::StringRef text);
  /// Stores a spelled-out op in the manner of `model`, to be compared with it.
  size_t storeLike(llvm::StringRef spelled, const Unit &model);

  Lines lines;
  Splitter splitter;
  KnownIR ir;
  std::vector<Step> steps;
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, size_t> numbers;
  std::string output;
  /// The step whose dump came last, if what follows it is still that step's.
  std::optional<size_t> speaker;
  /// With threads, a failed pass's error is held back until the others end.
  std::optional<size_t> unexplainedFailure;

  // What has come of the current piece.
  llvm::SetVector<size_t> revised;
  std::string texts;
  json::Array textEnds;
  json::Array outputs;
};

} // namespace explorer::logs
