#pragma once

#include "evaluate/Code.h"

/// A thread that must wait for others leaves all its regions and calls as if it
/// had failed, and each notes where it was. To go on, it enters them again.
namespace explorer::evaluate {

/// How many registers a function has been given so far.
struct RegisterCount {
  size_t cells = 0, tensors = 0;
};

inline RegisterCount countRegisters(const Function &function) {
  return {function.registers.size(), function.tensors.size()};
}

/// What some of a function's registers held.
class Snapshot {
public:
  Snapshot() = default;
  Snapshot(Function &function, RegisterCount first, RegisterCount end);
  explicit Snapshot(Function &function)
      : Snapshot(function, {}, countRegisters(function)) {}
  /// Once only.
  void restore();
  size_t size() const { return cells.size() + tensors.size(); }

private:
  Function *function = nullptr;
  RegisterCount first, end;
  std::vector<Cell> cells;
  std::vector<Tensor> tensors;
};

/// Where a thread waits, in one region.
struct Place {
  const Sequence *sequence;
  const Instruction *instruction;
  size_t scopedMark;
  /// How often the region's op had run one of its regions before.
  uint64_t turn = 0;
  /// Of a function's body.
  size_t stackMark = 0;
  Snapshot registers;
};

/// The innermost place comes first.
using Trail = std::vector<Place>;

} // namespace explorer::evaluate
