#pragma once

#include "check/History.h"
#include "replay/Probe.h"

namespace explorer::check {

/// A probe that keeps the history of each chunk of the payload, and hands it
/// over at the chunk's end, or where the replay ends, while its IR still lives.
class Recorder : public Probe {
public:
  explicit Recorder(Setting setting);

  void at(const Step &step, Point point) final;
  void conclude() final;

protected:
  virtual void use(const History &history) = 0;

private:
  void record(int step, int number, llvm::ArrayRef<mlir::Operation *> scope);

  std::optional<History> history;
  mlir::Operation *top = nullptr;
  /// The number that the change detector gave the IR that was recorded last.
  int recorded = 0;

  /// The moment at which each running transform.alternatives began.
  llvm::SmallVector<size_t> attempts;
  bool attemptFailed = false;
};

} // namespace explorer::check
