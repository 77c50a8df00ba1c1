// Moves the cells of any type between registers and memory.
#include "evaluate/Meter.h"

using llvm::APInt;

namespace explorer::evaluate {
namespace {

template <typename T>
Cell loadKnownWord(Layouts &owner, Bytes from) {
  Cell cell = Layout::loadWord<T>(from);
  if (cell.undefined == Cell::Undef)
    cell.detail = owner.masks.numberOf(~APInt(
        8 * sizeof(T),
        llvm::support::endian::read<T, llvm::endianness::little>(from.marks)));
  return cell;
}

Cell loadBits(Layouts &owner, Bytes from, uint64_t first, unsigned width) {
  APInt value(width, 0), marks(width, 0);
  for (unsigned bit = 0; bit < width; ++bit) {
    uint64_t at = first + bit;
    value.setBitVal(bit, from.data[at / 8] >> at % 8 & 1);
    marks.setBitVal(bit, from.marks[at / 8] >> at % 8 & 1);
  }
  uint64_t bits = owner.wide.pack(value);
  if (marks.isZero())
    return {bits};
  if (value.intersects(marks))
    return {bits, Cell::Poison};
  return {bits, Cell::Undef, owner.masks.numberOf(~marks)};
}

void storeBits(Layouts &owner, Bytes to, uint64_t first, const Layout::Run &run,
               Cell cell) {
  APInt marks = ~owner.masks.knownIn(cell, run.width);
  APInt value = cell.undefined & Cell::Poison
                    ? marks
                    : owner.wide.unpack(cell.bits, run.width) & ~marks;
  for (unsigned bit = 0; bit < run.stride; ++bit) {
    uint64_t at = first + bit;
    auto put = [&](uint8_t *bytes, const APInt &source) {
      bool set = bit < run.width && source[bit];
      bytes[at / 8] = (bytes[at / 8] & ~(1 << at % 8)) | set << at % 8;
    };
    put(to.data, value);
    put(to.marks, marks);
  }
}

} // namespace

void Layout::loadRuns(Bytes from, Cell *cells) const {
  for (const Run &run : runs) {
    Bytes start = from + run.offset;
    unsigned filled = run.width == run.stride ? run.width : 0;
    for (uint64_t i = 0; i < run.count; ++i, ++cells) {
      if (filled == 32) {
        *cells = loadKnownWord<uint32_t>(*owner, start + i * 4);
      } else if (filled == 64) {
        *cells = loadKnownWord<uint64_t>(*owner, start + i * 8);
      } else if (filled == 16) {
        *cells = loadKnownWord<uint16_t>(*owner, start + i * 2);
      } else if (filled == 8) {
        *cells = loadKnownWord<uint8_t>(*owner, start + i);
      } else if (run.narrowed == Narrowed::No) {
        *cells = loadBits(*owner, start, i * run.stride, run.width);
      } else {
        *cells = loadKnownWord<uint32_t>(*owner, start + i * 4);
        cells->bits = run.narrowed == Narrowed::Index
                          ? llvm::SignExtend64<32>(cells->bits)
                          : owner->addresses.widen(cells->bits);
      }
    }
  }
}

void Layout::storeRuns(Bytes to, const Cell *cells) const {
  for (const Run &run : runs) {
    Bytes start = to + run.offset;
    for (uint64_t i = 0; i < run.count; ++i) {
      Cell cell = *cells++;
      if (cell.undefined)
        cell = owner->meter.settle(cell);
      if (run.narrowed == Narrowed::Pointer)
        cell.bits = owner->addresses.narrow(cell.bits);
      // Only bit by bit does what is partly undefined stay so.
      unsigned stride = cell.undefined && cell.detail ? 0 : run.stride;
      if (stride == 32)
        storeWord<uint32_t>(start + i * 4, cell);
      else if (stride == 64)
        storeWord<uint64_t>(start + i * 8, cell);
      else if (stride == 16)
        storeWord<uint16_t>(start + i * 2, cell);
      else if (stride == 8)
        storeWord<uint8_t>(start + i, cell);
      else
        storeBits(*owner, start, i * run.stride, run, cell);
    }
  }
}

} // namespace explorer::evaluate
