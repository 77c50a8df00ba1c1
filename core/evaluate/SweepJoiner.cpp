#include "evaluate/Plan.h"

namespace explorer::evaluate {
namespace {

using Order = Sweep::Order;

/// Makes `next` one more along a dimension of `sweep`, if it lies there.
bool extendSweep(Sweep &sweep, const Sweep &next, uint32_t Sweep::*count,
                 int64_t Sweep::Operand::*stride) {
  const Node &node = *sweep.node, &other = *next.node;
  if (node.kind == Node::Ramp || node.kind != other.kind ||
      sweep.operation != next.operation || node.kernel != other.kernel ||
      node.mustBeFinite != other.mustBeFinite ||
      (count == &Sweep::groups && sweep.lanes != next.lanes))
    return false;
  for (auto [mine, theirs] : llvm::zip(sweep.operands, next.operands))
    if (mine.stream != theirs.stream || mine.size != theirs.size ||
        mine.iteration != theirs.iteration ||
        (count == &Sweep::groups && mine.lane != theirs.lane) ||
        (sweep.*count > 1 &&
         theirs.offset != mine.offset + (sweep.*count * (mine.*stride))))
      return false;
  if (sweep.*count == 1)
    for (auto [mine, theirs] : llvm::zip(sweep.operands, next.operands))
      mine.*stride = theirs.offset - mine.offset;
  ++(sweep.*count);
  return true;
}

/// For one scalar, in a sweep whose rows have that stride.
uint64_t scalarTicks(const Sweep &sweep, int64_t Sweep::Operand::*along,
                     bool isVector) {
  if (sweep.node->kind == Node::General)
    return 700;
  uint64_t simd = packedKernel(sweep.operation).time, ticks = 60 + (4 * simd);
  isVector &= simd > 0 && sweep.node->kind != Node::Ramp &&
              sweep.operands.front().*along != 0;
  for (const Sweep::Operand &operand : sweep.operands) {
    isVector &= operand.*along == 0 || operand.*along == operand.size;
    ticks += std::abs(operand.*along) > 256 ? 100 : 0;
  }
  return isVector ? simd : ticks;
}

constexpr uint64_t callTicks = 1200, rowTicks = 250;

uint64_t lanesTicks(const Sweep &sweep) {
  uint64_t rest = sweep.lanes % 4;
  return rowTicks +
         ((sweep.lanes - rest) *
          scalarTicks(sweep, &Sweep::Operand::lane, true)) +
         (rest * scalarTicks(sweep, &Sweep::Operand::lane, false));
}

} // namespace

void SweepJoiner::add(const Sweep &sweep, bool isIndependent) {
  if (isIndependent && !sweeps.empty() &&
      extendSweep(sweeps.back().first, sweep, &Sweep::lanes,
                  &Sweep::Operand::lane))
    return;
  sweeps.emplace_back(sweep, isIndependent);
}

void SweepJoiner::finish(Schedule &schedule,
                         std::vector<Schedule::Phase> &phases) const {
  using Phase = Schedule::Phase;
  if (sweeps.empty())
    return;
  std::vector<Sweep> &joined = phases.emplace_back(Phase{rows}).sweeps;
  for (const auto &[sweep, isIndependent] : sweeps)
    if (!isIndependent || joined.empty() ||
        !extendSweep(joined.back(), sweep, &Sweep::groups,
                     &Sweep::Operand::group))
      joined.push_back(sweep);
  joined.shrink_to_fit();
  for (Sweep &sweep : joined) {
    uint64_t byLanes = lanesTicks(sweep);
    if (rows != Phase::All || schedule.rows == 1) {
      (rows == Phase::First || rows == Phase::Last ? schedule.stripTicks
                                                   : schedule.iterationTicks) +=
          callTicks + (sweep.groups * byLanes);
      continue;
    }
    uint64_t byIterations =
        sweep.lanes *
        scalarTicks(sweep, &Sweep::Operand::iteration, !sweep.isSerial);
    bool isByLanes =
        byLanes < byIterations + (sweep.lanes * rowTicks / schedule.rows);
    sweep.order =
        isByLanes ? Order::LanesByIterations : Order::IterationsByLanes;
    schedule.stripTicks +=
        sweep.groups * (callTicks + (isByLanes ? 0 : sweep.lanes * rowTicks));
    schedule.iterationTicks +=
        sweep.groups * (isByLanes ? byLanes : byIterations);
  }
}

} // namespace explorer::evaluate
