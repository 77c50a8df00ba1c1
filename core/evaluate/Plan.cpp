// Sees that a plan may run, and keeps marks, registers and races up to date.
#include "evaluate/Plan.h"

#include "evaluate/View.h"

#include "llvm/Support/SaveAndRestore.h"

#include <cstring>

namespace explorer::evaluate {
namespace {

/// How many iterations can run before one accesses what another writes. 0 if
/// elements overlap in part.
uint64_t findDistance(const Stream &stream, int64_t step) {
  if (llvm::none_of(stream.elements,
                    [](const auto &entry) { return entry.second.stored; }))
    return UINT64_MAX;
  int64_t size = stream.elements.begin()->second.size;
  step = std::abs(step);
  std::vector<std::tuple<int64_t, int64_t, bool>> places;
  for (const auto &[offset, element] : stream.elements) {
    if (element.size != size || offset % size != 0 || step % size != 0)
      return 0;
    if (step != 0)
      places.emplace_back(llvm::mod(offset, step), offset, element.stored);
  }
  llvm::sort(places);
  uint64_t distance = UINT64_MAX;
  for (size_t at = 1; at < places.size(); ++at) {
    auto [phase, offset, isWritten] = places[at];
    auto [lastPhase, lastOffset, wasWritten] = places[at - 1];
    if (phase == lastPhase && (isWritten || wasWritten))
      distance = std::min<uint64_t>(distance, (offset - lastOffset) / step);
  }
  return distance;
}

/// Visits the bytes of a span in some iterations, in as few pieces as it can.
template <typename Visit>
bool forEachPiece(int64_t offset, int64_t size, int64_t step, int64_t rows,
                  Visit visit) {
  if (std::abs(step) <= size)
    return visit(offset + std::min<int64_t>(0, step * (rows - 1)),
                 size + (std::abs(step) * (rows - 1)));
  for (int64_t row = 0; row < rows; ++row)
    if (!visit(offset + (row * step), size))
      return false;
  return true;
}

} // namespace

std::unique_ptr<Plan> Plan::make(Dataflow flow, uint64_t most) {
  std::unique_ptr<Plan> plan(new Plan(std::move(flow)));
  Dataflow &own = plan->flow;
  uint64_t distance = UINT64_MAX;
  for (const Stream &stream : llvm::drop_begin(own.streams))
    distance = std::min(distance,
                        findDistance(stream, own.forms.stepOf(stream.anchor)));
  if (distance == 0)
    return nullptr;
  plan->order =
      schedule(own, distance, own.forms.enter(std::min<uint64_t>(most, 1024)));
  plan->findSpans();
  plan->frame.resize(plan->order.frameSize);
  plan->origins.resize(own.streams.size() + 1);
  plan->entryTicks = 6000 + (800 * own.forms.size()) +
                     (1500 * own.streams.size()) +
                     (150 * (own.pins.size() + own.inputs.size() +
                             own.outputs.size() + own.counters.size()));
  return plan;
}

void Plan::findSpans() {
  for (Stream &stream : flow.streams) {
    Track &track = tracks.emplace_back();
    track.step = flow.forms.stepOf(stream.anchor);
    std::vector<std::pair<int64_t, Stream::Element>> elements(
        stream.elements.begin(), stream.elements.end());
    stream.elements.shrink_and_clear();
    llvm::sort(elements, llvm::less_first());
    for (const auto &entry : elements) {
      const auto &[offset, element] = entry;
      auto note = [&](std::vector<Span> &spans, mlir::Operation *op) {
        if (spans.empty() || spans.back().op != op ||
            spans.back().offset + spans.back().size != entry.first)
          spans.push_back({entry.first, 0, op});
        spans.back().size += entry.second.size;
      };
      track.begin = std::min(track.begin, offset);
      track.end = std::max(track.end, offset + element.size);
      // Marks are looked at by the cache line.
      if (track.touched == 0 || (&entry)[-1].first + 64 < offset)
        track.touched += 64;
      track.touched += element.size;
      if (element.loaded)
        note(track.reads, element.reader);
      if (order.isLive[element.loaded])
        note(track.needs, nullptr);
      if (element.stored)
        note(track.writes, element.writer);
    }
  }
}

size_t Plan::bytes() const {
  size_t bytes = frame.size() + (flow.nodes.size() * sizeof(Node));
  for (const Schedule::Phase &phase : order.computing)
    bytes += phase.packs.size() * sizeof(Pack);
  return bytes;
}

const Dataflow::Pin *Plan::findBrokenPin() const {
  for (const Dataflow::Pin &pin : flow.pins)
    if (pin.cell->undefined != pin.value.undefined ||
        (pin.value.undefined ? pin.cell->detail != 0
                             : pin.cell->bits != pin.value.bits))
      return &pin;
  return nullptr;
}

/// How many iterations keep to the guards, and inside their storages.
uint64_t Plan::enter(Machine &machine, uint64_t most) {
  if (flow.precise.has_value() != machine.isPrecise)
    return 0;
  for (const auto &[tensor, shape] : flow.shapes)
    if (tensor->shape != shape)
      return 0;
  most = flow.forms.enter(most);
  for (size_t at = 1; at < tracks.size() && most > 0; ++at) {
    const Stream &stream = flow.streams[at];
    Track &track = tracks[at];
    uint64_t address = flow.forms.valueOf(stream.anchor);
    track.storage = stream.tensor ? stream.tensor->storage.get()
                                  : machine.memory.storageOf(address);
    track.offset = static_cast<int64_t>(
        stream.tensor ? address : Memory::offsetOf(address));
    if (!track.storage ||
        (track.writes.empty() ? track.storage->repeats() && !stream.repeats
                              : track.storage->isConstant))
      return 0;
    most = countWithin(track.offset, track.step, -track.begin,
                       static_cast<int64_t>(track.storage->size) - track.end,
                       most);
  }
  return most;
}

bool Plan::areApart(uint64_t count) const {
  auto hullOf = [&](const Track &track) {
    int64_t reach = track.step * static_cast<int64_t>(count - 1);
    return std::pair(track.offset + track.begin + std::min<int64_t>(reach, 0),
                     track.offset + track.end + std::max<int64_t>(reach, 0));
  };
  for (const Track &written : llvm::drop_begin(tracks)) {
    if (written.writes.empty())
      continue;
    auto [begin, end] = hullOf(written);
    for (const Track &other : tracks)
      if (&other != &written && other.storage == written.storage &&
          hullOf(other).first < end && begin < hullOf(other).second)
        return false;
  }
  return true;
}

bool Plan::prepare(Machine &machine) {
  areZerosOpen = flow.opensZeros;
  for (const auto &[cell, offset, size, isPrecise] : flow.inputs) {
    if (cell->undefined)
      return false;
    storeCell(*cell, &flow.fixed[offset], size, isPrecise);
  }
  for (auto [stream, track] : llvm::drop_begin(llvm::zip(flow.streams, tracks)))
    if (!track.writes.empty() &&
        !(stream.mustOwn ? makeWritable(machine, *stream.tensor)
                         : track.storage->beginDefining()))
      return machine.retract();
  for (auto [stream, track] : llvm::zip(flow.streams, tracks))
    if (stream.tensor)
      track.storage = stream.tensor->storage.get();
  origins.front() = flow.fixed.data();
  origins.back() = frame.data();
  return true;
}

bool Plan::announce(Machine &machine, int64_t rows) {
  llvm::SaveAndRestore running(machine.running);
  for (const Track &track : llvm::drop_begin(tracks)) {
    if (!track.storage->isWatched())
      continue;
    for (Access access : {Access::Read, Access::Write})
      for (const Span &span :
           access == Access::Read ? track.reads : track.writes) {
        machine.running = span.op;
        if (!forEachPiece(track.offset + span.offset, span.size, track.step,
                          rows, [&](int64_t offset, int64_t size) {
                            return track.storage->touch(access, offset, size);
                          }))
          return machine.retract();
      }
  }
  return true;
}

bool Plan::runStrip(Machine &machine, int64_t done, int64_t rows) {
  llvm::SmallVector<const Track *, 4> unmarked;
  for (size_t at = 1; at < tracks.size(); ++at) {
    const Track &track = tracks[at];
    Storage &storage = *track.storage;
    Bytes bytes = storage.kept();
    origins[at] = storage.repeats() ? nullptr : bytes.data + track.offset;
    if (storage.isKnownDefined(storage.repeats() ? storage.size
                               : track.step      ? track.touched * rows
                                                 : track.touched))
      continue;
    for (const Span &span : track.needs)
      if (storage.repeats() ||
          !forEachPiece(track.offset + span.offset, span.size, track.step, rows,
                        [&](int64_t offset, int64_t size) {
                          return areZero(bytes.marks + offset, size);
                        }))
        return false;
    unmarked.push_back(&track);
  }
  for (const Schedule::Phase &phase : order.computing)
    if (!run(machine, phase, done, rows))
      return false;
  if (machine.turnBegan && !announce(machine, rows))
    return false;
  for (const Schedule::Phase &phase : order.storing)
    run(machine, phase, done, rows);
  for (const Track *track : unmarked)
    for (const Span &span : track->writes)
      forEachPiece(track->offset + span.offset, span.size, track->step, rows,
                   [&](int64_t offset, int64_t size) {
                     return std::memset(track->storage->kept().marks + offset,
                                        0, size);
                   });
  for (Track &track : tracks)
    track.offset += track.step * rows;
  return true;
}

void Plan::leave(uint64_t count) {
  for (const auto &[cell, offset, size, isPrecise] : flow.outputs)
    *cell = loadCell(&flow.fixed[offset], size, isPrecise);
  for (const auto &[cell, next, width] : flow.counters)
    *cell = {
        (flow.forms.valueOf(next) + (flow.forms.stepOf(next) * (count - 1))) &
        llvm::maxUIntN(width)};
  for (const Sequence *block : flow.blocks)
    block->hasRun = true;
}

uint64_t Plan::run(Machine &machine, uint64_t most) {
  // So that no estimate overflows.
  uint64_t count = enter(machine, std::min<uint64_t>(most, 1 << 24));
  if (count == 0 || entryTicks + order.ticksFor(count) >= count * rivalTicks ||
      !prepare(machine) || !areApart(count))
    return 0;
  uint64_t done = 0;
  for (uint64_t ticks = entryTicks; done < count; ticks %= ticksInStep) {
    uint64_t rows = std::min(order.rows, count - done);
    ticks += order.stripTicks + (rows * order.iterationTicks);
    if (ticks / ticksInStep > machine.fuel)
      break;
    machine.fuel -= ticks / ticksInStep;
    if (!runStrip(machine, static_cast<int64_t>(done),
                  static_cast<int64_t>(rows)))
      break;
    done += rows;
  }
  if (done > 0)
    leave(done);
  return done;
}

} // namespace explorer::evaluate
