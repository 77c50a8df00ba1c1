#include "evaluate/Cell.h"

using llvm::APInt;

namespace explorer::evaluate {
namespace {

/// Wide scalars below this stand for themselves.
constexpr uint64_t firstNumber = uint64_t{1} << 63;

} // namespace

APInt WideScalars::unpack(uint64_t bits, unsigned width) const {
  if (width <= 64 || bits < firstNumber)
    return APInt(width, bits, /*isSigned=*/false, /*implicitTrunc=*/true);
  return values[bits - firstNumber].zextOrTrunc(width);
}

uint64_t WideScalars::pack(const APInt &value) {
  if (value.getBitWidth() <= 64 || value.ult(firstNumber))
    return value.getZExtValue();
  if (isFull())
    return 0;
  auto [entry, isNew] = numbers.try_emplace(value, firstNumber + values.size());
  if (isNew)
    values.push_back(value);
  return entry->second;
}

uint32_t KnownMasks::intern(const APInt &known) {
  if (masks.size() == capacity)
    return numbers.lookup(known);
  auto [entry, isNew] = numbers.try_emplace(known, first + masks.size());
  if (isNew)
    masks.push_back(known);
  return entry->second;
}

APInt KnownMasks::knownIn(Cell cell, unsigned width) const {
  if (!cell.undefined)
    return APInt::getAllOnes(width);
  if (cell.undefined & Cell::Poison || cell.detail - first >= masks.size())
    return APInt::getZero(width);
  return masks[cell.detail - first].zextOrTrunc(width);
}

} // namespace explorer::evaluate
