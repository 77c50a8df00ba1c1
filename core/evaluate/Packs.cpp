// Runs the packs of a plan.
#include "evaluate/Kernel.h"
#include "evaluate/Plan.h"
#include "evaluate/PreciseSheets.h"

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

bool areFinite(const Sheet &sheet, unsigned size) {
  uint64_t exponent = size == 4 ? 0xffU << 23 : uint64_t{0x7ff} << 52;
  bool isAnyNot = false;
  for (int64_t row = 0; row < sheet.rows; ++row)
    for (int64_t at = 0; at < sheet.length; ++at)
      isAnyNot |=
          (loadPacked(sheet.out.at(row, at), size) & exponent) == exponent;
  return !isAnyNot;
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
      sheet.out.first = out.at(row, at);
      sheet.c.first = data + reduce(offset + (row * across) + (at * along));
      load(sheet);
    }
}

void Plan::storeCell(Cell cell, uint8_t *to, unsigned size, bool isPrecise) {
  if (isPrecise) {
    areZerosOpen |= flow.precise->isAnyZero(cell);
    cell.bits =
        llvm::bit_cast<uint64_t>(flow.precise->readPrecisely<double>(cell));
  }
  storePacked(to, size, cell.bits);
}

Cell Plan::loadCell(const uint8_t *from, unsigned size, bool isPrecise) const {
  uint64_t bits = loadPacked(from, size);
  return isPrecise ? preciseCell(llvm::bit_cast<double>(bits), *flow.precise,
                                 areZerosOpen)
                   : Cell{bits};
}

bool Plan::runOnCells(Machine &machine, const Pack &pack, const Sheet &sheet) {
  constexpr int64_t most = 32;
  thread_local std::array<std::array<Cell, most>, 4> cells;
  Kernel &kernel = *pack.node->kernel;
  std::array stripes{&sheet.out, &sheet.a, &sheet.b, &sheet.c};
  std::array types{kernel.result, kernel.operand, kernel.last, kernel.operand};
  auto isPrecise = [&](size_t side) {
    return flow.precise && types[side].isF32();
  };
  for (int64_t row = 0; row < sheet.rows; ++row)
    for (int64_t first = 0; first < sheet.length; first += most) {
      int64_t count = std::min(most, sheet.length - first);
      for (size_t in = 1; in < stripes.size(); ++in)
        for (int64_t at = 0; at < count; ++at)
          cells[in][at] = loadCell(stripes[in]->at(row, first + at),
                                   pack.operands[in].size, isPrecise(in));
      if (!kernel.attempt(machine, cells[0].data(), cells[1].data(),
                          cells[2].data(), cells[3].data(), count))
        return false;
      for (int64_t at = 0; at < count; ++at) {
        if (cells[0][at].undefined)
          return false;
        storeCell(cells[0][at], sheet.out.at(row, first + at), pack.node->size,
                  isPrecise(0));
      }
    }
  return true;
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
      if (pack.operation == Packed::FloatToDouble)
        areZerosOpen |= addDetails(*track.storage, track.offset + offsetOf(c),
                                   sheet, *flow.precise);
    } else if (flow.precise && pack.operation == Packed::DoubleToFloat) {
      const Track &track = tracks[out.stream];
      machine.outcome.overflowed |=
          !storePrecisely(*track.storage, track.offset + offsetOf(out), sheet,
                          *flow.precise, areZerosOpen);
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
