#pragma once

#include "evaluate/Format.h"
#include "evaluate/Packed.h"
#include "evaluate/Storage.h"

/// In a precise run, SIMD computes floats of up to 32 bits as doubles. These
/// move sheets of them between doubles and a storage's data and details.
namespace explorer::evaluate {

/// `out` holds the rounded floats that lie as `c` does from `offset` on, and
/// gets their further digits. True if one is a zero whose sign is open.
bool addDetails(Storage &storage, int64_t offset, const Sheet &sheet,
                const Format &format);

/// A double does not say whether a zero's sign is open, so the caller does.
Cell preciseCell(double value, const Format &format, bool areZerosOpen);

/// Stores `c` as `out` lies from `offset` on. False if a finite number is too
/// large for the format.
bool storePrecisely(Storage &storage, int64_t offset, const Sheet &sheet,
                    const Format &format, bool areZerosOpen);

} // namespace explorer::evaluate
