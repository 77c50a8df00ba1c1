#include "evaluate/Panel.h"

#include "evaluate/PreciseSheets.h"
#include "evaluate/Simd.h"

using namespace mlir;

namespace explorer::evaluate {
namespace simd {
namespace {

/// Keeps `Rows` by `Vectors` sums in registers while it adds all their terms.
template <typename Vector, int Rows, int Vectors>
EXPLORER_LANES void addTile(Stripe sums, Stripe left, Stripe right,
                            int64_t depth) {
  Vector tile[Rows][Vectors];
  for (int64_t row = 0; row < Rows; ++row)
    for (int64_t at = 0; at < Vectors; ++at)
      tile[row][at] =
          load<Vector>(sums.first + (row * sums.across) + (at * 16));
  for (; depth > 0;
       --depth, left.first += laneSize<Vector>, right.first += right.across) {
    Vector factors[Vectors];
    for (int64_t at = 0; at < Vectors; ++at)
      factors[at] = load<Vector>(right.first + (at * 16));
    for (int64_t row = 0; row < Rows; ++row) {
      Vector factor = splat<Vector>(left.first + (row * left.across));
      for (int64_t at = 0; at < Vectors; ++at)
        tile[row][at] += factor * factors[at];
    }
  }
  for (int64_t row = 0; row < Rows; ++row)
    for (int64_t at = 0; at < Vectors; ++at)
      store(sums.first + (row * sums.across) + (at * 16), tile[row][at]);
}

/// It may compute up to 64 bytes past the end of each row.
template <typename Vector>
EXPLORER_SIMD void addTiles(const Sheet &sheet, int64_t depth) {
  auto at = [](Stripe stripe, int64_t row, int64_t bytes) {
    stripe.first += (row * stripe.across) + bytes;
    return stripe;
  };
  int64_t width = sheet.length * laneSize<Vector>, most = sheet.rows / 4 * 4;
  for (int64_t bytes = 0; bytes < width; bytes += 32)
    for (int64_t row = 0; row < most; row += 4)
      addTile<Vector, 4, 2>(at(sheet.out, row, bytes), at(sheet.a, row, 0),
                            at(sheet.b, 0, bytes), depth);
  for (int64_t bytes = 0; bytes < width; bytes += 64)
    for (int64_t row = most; row < sheet.rows; ++row)
      addTile<Vector, 1, 4>(at(sheet.out, row, bytes), at(sheet.a, row, 0),
                            at(sheet.b, 0, bytes), depth);
}

} // namespace
} // namespace simd

bool Panel::canHold(Type type) {
  return type.isF16() || type.isBF16() || type.isF32() || type.isF64() ||
         type.isInteger(8) || type.isInteger(16) || type.isInteger(32);
}

std::optional<Panel::Lane> Panel::laneFor(Type type, bool isPrecise) {
  if (isa<IntegerType>(type))
    return Lane::Word;
  if (isPrecise)
    return type.isF64() ? std::nullopt : std::optional(Lane::Double);
  if (type.isF64())
    return Lane::Double;
  return type.isF32() ? std::optional(Lane::Float) : std::nullopt;
}

Panel::Panel(Storage &storage, Type type, bool isSigned, Lane lane,
             int64_t height, int64_t rowStride, int64_t width,
             int64_t columnStride)
    : storage(storage), type(type), isSigned(isSigned), lane(lane),
      size(widthOf(type) / 8), laneSize(lane == Lane::Double ? 8 : 4),
      rowStride(rowStride), columnStride(columnStride),
      // The spare lanes also keep the rows from sharing sets of the cache.
      pitch(width + 16), lanes(height * pitch * laneSize),
      words(size < 8 && laneSize == 8 ? height * pitch * 4 : 0) {}

uint64_t Panel::ticks() const {
  return (size == 4 && columnStride == 4 ? 15 : 80) + (size < 4 ? 40 : 0) +
         (words.empty() ? 0 : 60) +
         (storage.kept().details && !storage.array() ? 600 : 0);
}

void Panel::load(int64_t origin, int64_t row, int64_t height, int64_t column,
                 int64_t width) {
  offset = origin + (row * rowStride) + (column * columnStride);
  rows = height;
  columns = width;
  Stripe here = words.empty() ? stripeOf(lanes, laneSize) : stripeOf(words, 4);
  fetch(storage, offset,
        {here, {}, {}, {nullptr, columnStride, rowStride}, columns, rows},
        loaderOf(size));
  auto convert = [&](Packed operation, uint32_t first, Stripe out) {
    packedKernel(operation).run(
        {out, {reinterpret_cast<uint8_t *>(&first)}, {}, here, columns, rows});
  };
  if (type.isF16())
    convert(Packed::FromHalf, 0, here);
  if (type.isBF16())
    convert(Packed::Multiply, 1 << 16, here);
  if (isSigned && size < 4) {
    uint32_t sign = 1U << ((8 * size) - 1);
    convert(Packed::Xor, sign, here);
    convert(Packed::Add, -sign, here);
  }
  if (words.empty())
    return;
  convert(Packed::FloatToDouble, 0, stripeOf(lanes, 8));
  addDetails(storage, offset,
             {stripeOf(lanes, 8),
              {},
              {},
              {nullptr, columnStride, rowStride},
              columns,
              rows},
             Format(type));
}

void Panel::addProduct(const Panel &left, const Panel &right) {
  auto stripe = [](const Panel &panel) {
    return Stripe{const_cast<uint8_t *>(panel.lanes.data()), panel.laneSize,
                  panel.pitch * panel.laneSize};
  };
  (lane == Lane::Word    ? simd::addTiles<simd::Words>
   : lane == Lane::Float ? simd::addTiles<simd::Floats>
                         : simd::addTiles<simd::Doubles>)({stripe(*this),
                                                           stripe(left),
                                                           stripe(right),
                                                           {},
                                                           columns,
                                                           rows},
                                                          left.columns);
}

bool Panel::store() {
  Sheet sheet{{storage.kept().data + offset, columnStride, rowStride},
              {},
              {},
              stripeOf(lanes, laneSize),
              columns,
              rows};
  if (!words.empty())
    return storePrecisely(storage, offset, sheet, Format(type), true);
  packedKernel(storerOf(size)).run(sheet);
  return true;
}

} // namespace explorer::evaluate
