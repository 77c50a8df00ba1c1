// Runs the packs of a plan.
#include "evaluate/Kernel.h"
#include "evaluate/Plan.h"

#include <cstring>

namespace explorer::evaluate {
namespace {

uint64_t loadPacked(const uint8_t *from, unsigned size) {
  return size == 4 ? llvm::support::endian::read32le(from)
                   : llvm::support::endian::read64le(from);
}

void storePacked(uint8_t *to, unsigned size, uint64_t bits) {
  if (size == 4)
    llvm::support::endian::write32le(to, bits);
  else
    llvm::support::endian::write64le(to, bits);
}

uint8_t *placeIn(const Stripe &stripe, int64_t row, int64_t at) {
  return stripe.first + (row * stripe.across) + (at * stripe.along);
}

bool areFinite(const Sheet &sheet, unsigned size) {
  uint64_t exponent = size == 4 ? 0xffU << 23 : uint64_t{0x7ff} << 52;
  bool isAnyNot = false;
  for (int64_t row = 0; row < sheet.rows; ++row)
    for (int64_t at = 0; at < sheet.length; ++at)
      isAnyNot |= (loadPacked(placeIn(sheet.out, row, at), size) & exponent) ==
                  exponent;
  return !isAnyNot;
}

/// False if it meets a fault, or gives an undefined value.
bool runOnCells(Machine &machine, const Pack &pack, const Sheet &sheet) {
  constexpr int64_t most = 32;
  thread_local std::array<std::array<Cell, most>, 4> cells;
  std::array stripes{&sheet.out, &sheet.a, &sheet.b, &sheet.c};
  for (int64_t row = 0; row < sheet.rows; ++row)
    for (int64_t first = 0; first < sheet.length; first += most) {
      int64_t count = std::min(most, sheet.length - first);
      for (size_t in = 1; in < stripes.size(); ++in)
        for (int64_t at = 0; at < count; ++at)
          cells[in][at] = {loadPacked(placeIn(*stripes[in], row, first + at),
                                      pack.operands[in].size)};
      if (!pack.node->kernel->attempt(machine, cells[0].data(), cells[1].data(),
                                      cells[2].data(), cells[3].data(), count))
        return false;
      for (int64_t at = 0; at < count; ++at) {
        if (cells[0][at].undefined)
          return false;
        storePacked(placeIn(sheet.out, row, first + at), pack.node->size,
                    cells[0][at].bits);
      }
    }
  return true;
}

} // namespace

void fetch(const Storage &storage, int64_t offset, Sheet sheet,
           Packed operation) {
  auto *load = packedKernel(operation).run;
  uint8_t *data = storage.kept().data;
  if (!storage.repeats()) {
    sheet.c.first = data + offset;
    return load(sheet);
  }
  auto period = static_cast<int64_t>(storage.period);
  auto reduce = [&](int64_t bytes) {
    return bytes >= 0 && bytes < period ? bytes : llvm::mod(bytes, period);
  };
  // In a pattern of one scalar, these become 0.
  int64_t along = sheet.c.along = reduce(sheet.c.along),
          across = sheet.c.across = reduce(sheet.c.across);
  constexpr int64_t room = Storage::window - 8;
  int64_t length = sheet.length, rows = sheet.rows;
  int64_t mostAlong = along * length <= room ? length : (room / along) + 1;
  int64_t mostRows = mostAlong < length || across == 0
                         ? 1
                         : ((room - (along * (length - 1))) / across) + 1;
  Stripe out = sheet.out;
  for (int64_t row = 0; row < rows; row += mostRows)
    for (int64_t at = 0; at < length; at += mostAlong) {
      sheet.rows = std::min(mostRows, rows - row);
      sheet.length = std::min(mostAlong, length - at);
      sheet.out.first = placeIn(out, row, at);
      sheet.c.first = data + reduce(offset + (row * across) + (at * along));
      load(sheet);
    }
}

bool Plan::run(Machine &machine, const Pack &pack, int64_t done, int64_t first,
               int64_t rows) {
  using Order = Pack::Order;
  const Node &node = *pack.node;
  Order order = pack.order;
  Sheet sheet;
  sheet.length = order == Order::IterationsByLanes ? rows : pack.lanes;
  sheet.rows = order == Order::LanesByGroups       ? pack.groups
               : order == Order::LanesByIterations ? rows
                                                   : pack.lanes;
  sheet.isSerial = pack.isSerial && order == Order::IterationsByLanes;
  int64_t groups = order == Order::LanesByGroups ? 1 : pack.groups;
  for (int64_t group = 0; group < groups; ++group) {
    auto offsetOf = [&](const Pack::Operand &operand) {
      return operand.offset + (first * operand.iteration) +
             (group * operand.group);
    };
    auto stripeOf = [&](const Pack::Operand &operand, bool isPlaced = true) {
      return Stripe{
          isPlaced ? origins[operand.stream] + offsetOf(operand) : nullptr,
          order == Order::IterationsByLanes ? operand.iteration : operand.lane,
          order == Order::LanesByGroups       ? operand.group
          : order == Order::LanesByIterations ? operand.iteration
                                              : operand.lane};
    };
    const auto &[out, a, b, c] = pack.operands;
    sheet.out = stripeOf(out);
    sheet.a = stripeOf(a);
    sheet.b = stripeOf(b);
    sheet.c = stripeOf(c, !pack.fetches);
    if (pack.fetches) {
      const Track &track = tracks[c.stream];
      fetch(*track.storage, track.offset + offsetOf(c), sheet, pack.operation);
    } else if (node.kind == Node::Ramp) {
      uint64_t step = flow.forms.stepOf(node.place),
               value = flow.forms.valueOf(node.place) + ((done + first) * step);
      for (int64_t row = 0; row < rows; ++row, value += step)
        storePacked(sheet.out.first + (row * out.iteration), node.size,
                    value & llvm::maxUIntN(node.width));
    } else if (node.kind == Node::General) {
      if (!runOnCells(machine, pack, sheet))
        return false;
    } else {
      packedKernel(pack.operation).run(sheet);
      if (node.mustBeFinite && !areFinite(sheet, node.size))
        return false;
    }
  }
  return true;
}

bool Plan::run(Machine &machine, const Schedule::Phase &phase, int64_t done,
               int64_t rows) {
  using Phase = Schedule::Phase;
  int64_t count = phase.rows == Phase::All ? rows : 1;
  int64_t end = phase.rows == Phase::First ? 1 : rows;
  for (int64_t first = phase.rows == Phase::Last ? rows - 1 : 0; first < end;
       first += count)
    for (const Pack &pack : phase.packs)
      if (!run(machine, pack, done, first, count))
        return false;
  return true;
}

} // namespace explorer::evaluate
