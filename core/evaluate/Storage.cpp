#include "evaluate/Storage.h"

#include "evaluate/Shadow.h"

#include <cstring>

namespace explorer::evaluate {
namespace {

/// An address has room for the offsets of no more.
constexpr uint64_t largestReserved = uint64_t{1} << 36;

/// Each byte has another for its marks, and perhaps one for its details.
uint64_t footprintOf(uint64_t size, bool hasDetails) {
  return llvm::SaturatingMultiplyAdd<uint64_t>(size, hasDetails ? 3 : 2, 64);
}

bool isWorthRepeating(uint64_t size, uint64_t period) {
  return size / 2 > period + (4 * Storage::window);
}

void repeatBytes(Bytes unit, uint64_t count, Bytes to, uint64_t size) {
  uint64_t done = std::min(count, size);
  copyBytes(unit, to, done);
  for (; done > 0 && done < size; done *= 2)
    copyBytes(to, to + done, std::min(done, size - done));
}

} // namespace

void copyBytes(Bytes from, Bytes to, uint64_t count) {
  auto copy = [&](const uint8_t *source, uint8_t *target) {
    if (source)
      std::memmove(target, source, count);
    else
      std::memset(target, 0, count);
  };
  copy(from.data, to.data);
  copy(from.marks, to.marks);
  if (to.details)
    copy(from.details, to.details);
}

bool areZero(const uint8_t *bytes, uint64_t count) {
  uint64_t any = 0;
  for (; count >= 8; count -= 8, bytes += 8)
    any |= llvm::support::endian::read64le(bytes);
  while (count > 0)
    any |= bytes[--count];
  return any == 0;
}

StorageRef Storage::make(Meter &meter, uint64_t size) {
  StorageRef storage = new Storage(meter, size);
  if (!storage->takeRoom())
    return nullptr;
  Bytes bytes = storage->first;
  std::memset(bytes.data, 0, size);
  std::memset(bytes.marks, 0xff, size);
  if (bytes.details)
    std::memset(bytes.details, 0, size);
  return storage;
}

StorageRef Storage::reserve(Meter &meter, uint64_t size) {
  if (!isWorthRepeating(size, 1) || size > largestReserved)
    return make(meter, size);
  StorageRef storage = new Storage(meter, size);
  storage->period = 1;
  storage->pattern = make(meter, 1 + window);
  return storage->pattern ? storage : nullptr;
}

Storage::Storage(Meter &meter, uint64_t size)
    : size(size), period(size), meter(meter) {}

Storage::~Storage() { dropRoom(); }

bool Storage::spoil(uint64_t offset, uint64_t count) {
  Bytes bytes = find(offset, count, Access::Write);
  if (!bytes)
    return false;
  std::memset(bytes.data, 0, count);
  std::memset(bytes.marks, 0xff, count);
  return true;
}

bool Storage::takeRoom() {
  uint64_t footprint = footprintOf(size, meter.isPrecise);
  if (!meter.spend(16 + size / 32) || !meter.claim(footprint))
    return false;
  block.reset(new (std::nothrow) uint8_t[footprint]);
  if (!block) {
    meter.release(footprint);
    return meter.overBudget("it needs more memory than the engine has");
  }
  first = {block.get(), block.get() + size,
           meter.isPrecise ? block.get() + (2 * size) : nullptr};
  return true;
}

void Storage::dropRoom() {
  if (block)
    meter.release(footprintOf(size, first.details));
  block.reset();
}

bool Storage::expand() {
  if (!takeRoom())
    return false;
  repeatBytes(pattern->first, period, first, size);
  pattern.reset();
  period = size;
  return true;
}

bool Storage::repeat(Bytes unit, uint64_t count) {
  forget();
  if (!isWorthRepeating(size, count)) {
    Bytes all = bytes();
    if (all)
      repeatBytes(unit, count, all, size);
    return all && meter.spend(size / 32);
  }
  StorageRef fresh = make(meter, count + window);
  if (!fresh)
    return false;
  repeatBytes(unit, count, fresh->first, fresh->size);
  dropRoom();
  pattern = fresh;
  period = count;
  return true;
}

bool Storage::assign(const Storage &other) {
  if (&other == this)
    return true;
  if (other.pattern) {
    forget();
    dropRoom();
    pattern = other.pattern;
    period = other.period;
  } else if (!repeat(other.first, size)) {
    return false;
  }
  isDefined = other.isDefined;
  isAssigned = other.isAssigned;
  if (isAssigned)
    assigned = other.assigned;
  return true;
}

bool Storage::copy(Storage &source, uint64_t from, uint64_t to,
                   uint64_t count) {
  // Bufferization leaves such copies behind, and folds them away.
  if (&source == this && from == to)
    return true;
  if (!source.touch(Access::Read, from, count) ||
      !touch(Access::Write, to, count))
    return false;
  if (count == size && count == source.size)
    return assign(source);
  Bytes target = find(to, count, Access::Write);
  if (!target)
    return false;
  uint64_t piece = source.pattern ? window : count;
  for (uint64_t done = 0; done < count; done += piece) {
    piece = std::min(piece, count - done);
    copyBytes(source.find(from + done, piece, Access::Read), target + done,
              piece);
  }
  return meter.spend(count / 32);
}

bool Storage::assign(const Array &scalars) {
  auto &[data, marks, details] = scalars.planes();
  auto plane = [](std::vector<uint8_t> &bytes) {
    return bytes.empty() ? nullptr : bytes.data();
  };
  if (!repeat({plane(data), plane(marks), plane(details)}, data.size()))
    return false;
  assigned = scalars;
  isAssigned = true;
  isDefined = marks.empty();
  return true;
}

bool Storage::beginDefining() {
  isAssigned = false;
  return !pattern || expand();
}

bool Storage::isKnownDefined(uint64_t effort) {
  if (isDefined)
    return true;
  if (pattern)
    return pattern->isKnownDefined(effort);
  doubts += effort;
  if (doubts >= size) {
    doubts = 0;
    isDefined = areZero(first.marks, size);
  }
  return isDefined;
}

} // namespace explorer::evaluate
