#include "evaluate/Plan.h"

namespace explorer::evaluate {
namespace {

using Order = Pack::Order;

/// Makes `next` one more along a dimension of `pack`, if it lies there.
bool extendPack(Pack &pack, const Pack &next, uint32_t Pack::*count,
                int64_t Pack::Operand::*stride) {
  const Node &node = *pack.node, &other = *next.node;
  if (node.kind == Node::Ramp || node.kind != other.kind ||
      pack.operation != next.operation || node.kernel != other.kernel ||
      node.mustBeFinite != other.mustBeFinite ||
      (count == &Pack::groups && pack.lanes != next.lanes))
    return false;
  for (auto [mine, theirs] : llvm::zip(pack.operands, next.operands))
    if (mine.stream != theirs.stream || mine.size != theirs.size ||
        mine.iteration != theirs.iteration ||
        (count == &Pack::groups && mine.lane != theirs.lane) ||
        (pack.*count > 1 &&
         theirs.offset != mine.offset + (pack.*count * (mine.*stride))))
      return false;
  if (pack.*count == 1)
    for (auto [mine, theirs] : llvm::zip(pack.operands, next.operands))
      mine.*stride = theirs.offset - mine.offset;
  ++(pack.*count);
  return true;
}

/// For one scalar, in a pack whose rows have that stride.
uint64_t scalarTicks(const Pack &pack, int64_t Pack::Operand::*along,
                     bool isVector) {
  if (pack.node->kind == Node::General)
    return 700;
  // These load and store the further digits of a precise run.
  if (pack.fetches && pack.operation == Packed::FloatToDouble)
    return 250;
  if (pack.node->size == 0 && pack.operation == Packed::DoubleToFloat)
    return 1500;
  uint64_t simd = packedKernel(pack.operation).time, ticks = 60 + (4 * simd);
  isVector &= simd > 0 && pack.node->kind != Node::Ramp &&
              pack.operands.front().*along != 0;
  for (const Pack::Operand &operand : pack.operands) {
    isVector &= operand.*along == 0 || operand.*along == operand.size;
    ticks += std::abs(operand.*along) > 256 ? 100 : 0;
  }
  return isVector ? simd : ticks;
}

constexpr uint64_t callTicks = 1200, rowTicks = 250;

uint64_t lanesTicks(const Pack &pack) {
  uint64_t rest = pack.lanes % 4;
  return rowTicks +
         ((pack.lanes - rest) * scalarTicks(pack, &Pack::Operand::lane, true)) +
         (rest * scalarTicks(pack, &Pack::Operand::lane, false));
}

} // namespace

void PackJoiner::add(const Pack &pack, bool isIndependent) {
  if (isIndependent && !packs.empty() &&
      extendPack(packs.back().first, pack, &Pack::lanes, &Pack::Operand::lane))
    return;
  packs.emplace_back(pack, isIndependent);
}

void PackJoiner::finish(Schedule &schedule,
                        std::vector<Schedule::Phase> &phases) const {
  using Phase = Schedule::Phase;
  if (packs.empty())
    return;
  std::vector<Pack> &joined = phases.emplace_back(Phase{rows}).packs;
  for (const auto &[pack, isIndependent] : packs)
    if (!isIndependent || joined.empty() ||
        !extendPack(joined.back(), pack, &Pack::groups, &Pack::Operand::group))
      joined.push_back(pack);
  joined.shrink_to_fit();
  for (Pack &pack : joined) {
    uint64_t byLanes = lanesTicks(pack);
    if (rows != Phase::All || schedule.rows == 1) {
      (rows == Phase::First || rows == Phase::Last ? schedule.stripTicks
                                                   : schedule.iterationTicks) +=
          callTicks + (pack.groups * byLanes);
      continue;
    }
    uint64_t byIterations =
        pack.lanes *
        scalarTicks(pack, &Pack::Operand::iteration, !pack.isSerial);
    bool isByLanes =
        byLanes < byIterations + (pack.lanes * rowTicks / schedule.rows);
    pack.order =
        isByLanes ? Order::LanesByIterations : Order::IterationsByLanes;
    schedule.stripTicks +=
        pack.groups * (callTicks + (isByLanes ? 0 : pack.lanes * rowTicks));
    schedule.iterationTicks +=
        pack.groups * (isByLanes ? byLanes : byIterations);
  }
}

} // namespace explorer::evaluate
