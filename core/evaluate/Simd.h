#pragma once

#include <cstdint>
#include <cstring>

/// Vectors of 16 bytes, for wasm and for the host alike.
///
/// Binaryen cannot lower wasm's 64-bit addresses in the SIMD loads and stores
/// of single lanes. So only the functions that are marked have SIMD, and they
/// reach memory through this file, which keeps the compiler from using those.
#ifdef __wasm__
#define EXPLORER_SIMD __attribute__((target("simd128")))
#define EXPLORER_OPAQUE(value) asm("" : "+r"(value))
#else
#define EXPLORER_SIMD
#define EXPLORER_OPAQUE(value) (void)(value)
#endif
#define EXPLORER_LANES EXPLORER_SIMD __attribute__((always_inline)) inline

namespace explorer::evaluate::simd {

using Floats [[gnu::vector_size(16)]] = float;
using Doubles [[gnu::vector_size(16)]] = double;
using Words [[gnu::vector_size(16)]] = uint32_t;
using Signed [[gnu::vector_size(16)]] = int32_t;
using Wides [[gnu::vector_size(16)]] = uint64_t;

template <typename To, typename From>
EXPLORER_LANES To as(From vector) {
  return __builtin_bit_cast(To, vector);
}

template <typename Vector>
constexpr int64_t laneSize = sizeof(Vector{}[0]);

template <typename Vector>
EXPLORER_LANES Vector load(const uint8_t *from) {
  Words words;
  std::memcpy(&words, from, sizeof words);
  EXPLORER_OPAQUE(words);
  return as<Vector>(words);
}

template <typename Vector>
EXPLORER_LANES void store(uint8_t *to, Vector vector) {
  std::memcpy(to, &vector, sizeof vector);
}

/// One scalar, in every lane.
template <typename Vector>
EXPLORER_LANES Vector splat(const uint8_t *from) {
  if constexpr (laneSize<Vector> == 4) {
    float scalar = 0;
    std::memcpy(&scalar, from, sizeof scalar);
    EXPLORER_OPAQUE(scalar);
    return as<Vector>(Floats{scalar, scalar, scalar, scalar});
  } else {
    double scalar = 0;
    std::memcpy(&scalar, from, sizeof scalar);
    EXPLORER_OPAQUE(scalar);
    return as<Vector>(Doubles{scalar, scalar});
  }
}

template <typename Vector>
EXPLORER_LANES void storeFirst(uint8_t *to, Vector vector) {
  auto scalar = vector[0];
  EXPLORER_OPAQUE(scalar);
  std::memcpy(to, &scalar, sizeof scalar);
}

/// `mask` is the result of a comparison.
template <typename Mask, typename Vector>
EXPLORER_LANES Vector choose(Mask mask, Vector yes, Vector no) {
  auto bits = as<Words>(mask);
  return as<Vector>((as<Words>(yes) & bits) | (as<Words>(no) & ~bits));
}

template <typename Mask>
EXPLORER_LANES bool any(Mask mask) {
#ifdef __wasm__
  using Chars [[gnu::vector_size(16)]] = signed char;
  return __builtin_wasm_any_true_v128(as<Chars>(mask));
#else
  return as<Wides>(mask)[0] | as<Wides>(mask)[1];
#endif
}

} // namespace explorer::evaluate::simd
