#pragma once

#include "evaluate/Format.h"
#include "evaluate/Packed.h"
#include "evaluate/Storage.h"

namespace explorer::evaluate {

/// A block of a matrix that is all defined, copied to where SIMD can reach it.
class Panel {
public:
  /// What its elements are computed in.
  enum class Lane : uint8_t { Word, Float, Double };
  static bool canHold(mlir::Type type);
  /// For sums of that type. In a precise run, doubles hold the further digits.
  static std::optional<Lane> laneFor(mlir::Type type, bool isPrecise);

  /// With room for `height` by `width`. The strides are those in the storage.
  Panel(Storage &storage, mlir::Type type, bool isSigned, Lane lane,
        int64_t height, int64_t rowStride, int64_t width, int64_t columnStride);

  void load(int64_t origin, int64_t row, int64_t rows, int64_t column,
            int64_t columns);
  void addProduct(const Panel &left, const Panel &right);
  /// To where it was loaded from. False if a precise number is too large for
  /// its type.
  bool store();
  /// To load one element.
  uint64_t ticks() const;

private:
  Stripe stripeOf(std::vector<uint8_t> &bytes, int64_t size) const {
    return {bytes.data(), size, pitch * size};
  }

  Storage &storage;
  mlir::Type type;
  bool isSigned;
  Lane lane;
  /// Of an element in the storage, and here.
  int64_t size, laneSize;
  int64_t rowStride, columnStride;
  /// The elements from one row here to the next.
  int64_t pitch;
  int64_t offset = 0, rows = 0, columns = 0;
  /// `words` holds narrow floats on their way to doubles.
  std::vector<uint8_t> lanes, words;
};

} // namespace explorer::evaluate
