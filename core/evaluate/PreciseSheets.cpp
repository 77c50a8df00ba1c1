#include "evaluate/PreciseSheets.h"

#include <cmath>
#include <cstring>

namespace explorer::evaluate {

bool addDetails(Storage &storage, int64_t offset, const Sheet &sheet,
                const Format &format) {
  const Array *given = storage.array();
  Bytes bytes = storage.kept();
  if (!bytes.details || (given && given->planes().details.empty()))
    return false;
  bool isAnyOpen = false;
  for (int64_t row = 0; row < sheet.rows; ++row)
    for (int64_t at = 0; at < sheet.length; ++at) {
      uint64_t place = offset + (row * sheet.c.across) + (at * sheet.c.along);
      Bytes here = bytes + (storage.repeats() ? place % storage.period : place);
      Cell cell = format.width == 32 ? Layout::loadWord<uint32_t>(here)
                                     : Layout::loadWord<uint16_t>(here);
      if (!cell.detail)
        continue;
      isAnyOpen |= format.isAnyZero(cell);
      auto value = format.readPrecisely<double>(cell);
      std::memcpy(sheet.out.at(row, at), &value, sizeof value);
    }
  return isAnyOpen;
}

Cell preciseCell(double value, const Format &format, bool areZerosOpen) {
  Cell cell = format.writePrecisely(value);
  if (value == 0 && areZerosOpen)
    cell.detail = Format::anySign;
  return cell;
}

bool storePrecisely(Storage &storage, int64_t offset, const Sheet &sheet,
                    const Format &format, bool areZerosOpen) {
  bool fits = true;
  for (int64_t row = 0; row < sheet.rows; ++row)
    for (int64_t at = 0; at < sheet.length; ++at) {
      double value = 0;
      std::memcpy(&value, sheet.c.at(row, at), sizeof value);
      Cell cell = preciseCell(value, format, areZerosOpen);
      fits &= std::isfinite(format.read(cell.bits)) || !std::isfinite(value);
      Bytes here = storage.kept() +
                   (offset + (row * sheet.out.across) + (at * sheet.out.along));
      if (format.width == 32)
        Layout::storeWord<uint32_t>(here, cell);
      else
        Layout::storeWord<uint16_t>(here, cell);
    }
  return fits;
}

} // namespace explorer::evaluate
