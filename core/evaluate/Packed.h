#pragma once

#include <cstdint>

/// Arithmetic on packed scalars that have no marks, with SIMD. Each operation
/// gives the bits that the kernel of the same meaning gives.
namespace explorer::evaluate {

/// The operands are `a`, `b` and `c`, and the last is the one that a reduction
/// carries. So an operation of one operand takes `c`, and one of two `a` and
/// `c`.
enum class Packed : uint8_t {
  // On 32 bits.
  Copy,
  /// `a ? b : c`.
  Select,
  FloatAdd,
  FloatSubtract,
  FloatMultiply,
  FloatDivide,
  /// `a * b + c`, rounded twice and once.
  FloatMultiplyAdd,
  FloatFused,
  Maximum,
  Minimum,
  MaximumNumber,
  MinimumNumber,
  /// `b` is the set of the relations that give 1, as in LLVM's predicates.
  Compare,
  Add,
  Subtract,
  Multiply,
  And,
  Or,
  Xor,
  SignedMaximum,
  SignedMinimum,
  FromHalf,
  ToHalf,
  ToBFloat,
  // On 64 bits.
  WideCopy,
  WideSelect,
  DoubleAdd,
  DoubleSubtract,
  DoubleMultiply,
  DoubleDivide,
  DoubleMultiplyAdd,
  // Conversions, one scalar at a time. A number is the other side's bits.
  From8,
  From16,
  From64,
  To8,
  To16,
  To64,
  FloatToDouble,
  DoubleToFloat,
  SignedToFloat,
};

/// Scalars in rows. The strides are in bytes.
struct Stripe {
  uint8_t *at(int64_t row, int64_t column) const {
    return first + (row * across) + (column * along);
  }

  uint8_t *first = nullptr;
  int64_t along = 0, across = 0;
};

/// The scalars of one call. They are computed row after row.
struct Sheet {
  Stripe out, a, b, c;
  int64_t length = 0, rows = 0;
  /// `c` is the result before, in the row.
  bool isSerial = false;
};

struct PackedKernel {
  void (*run)(const Sheet &);
  /// Of a result, in bytes.
  uint8_t size;
  /// The time for a scalar where the rows are contiguous, in units of 10 ps. 0
  /// if it has no SIMD form.
  uint8_t time;
};

const PackedKernel &packedKernel(Packed operation);

/// From and to scalars of that many bytes in memory.
inline Packed loaderOf(uint64_t size) {
  return size == 1   ? Packed::From8
         : size == 2 ? Packed::From16
         : size == 4 ? Packed::Copy
                     : Packed::WideCopy;
}
inline Packed storerOf(uint64_t size) {
  return size == 1 ? Packed::To8 : size == 2 ? Packed::To16 : loaderOf(size);
}

class Storage;
/// Loads a sheet from a storage that may repeat. `offset` takes the place of
/// the first pointer of `c`.
void fetch(const Storage &storage, int64_t offset, Sheet sheet,
           Packed operation);

} // namespace explorer::evaluate
