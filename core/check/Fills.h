#pragma once

#include "check/Values.h"

/// The ways to fill a value from a seed. docs/checking.md describes each. Links
/// hold their names and seeds, so what those give must never change.
namespace explorer::check {

enum class Fill : uint8_t {
  Random,
  Positive,
  Bits,
  Extreme,
  Fractions,
  Small,
  Negative,
  Any,
  Large,
  Special,
  Spiked,
};

constexpr llvm::StringLiteral fillNames[] = {
    "random",   "positive", "bits",  "extreme", "fractions", "small",
    "negative", "any",      "large", "special", "spiked"};

/// The numbers from which a fill draws.
std::vector<Element> paletteOf(Fill fill, mlir::Type scalar, uint64_t seed);

/// A float of that type, rounded toward zero. Nothing if it has no such value.
std::optional<Element> floatOf(llvm::APFloat number, mlir::FloatType type);

/// Gives `value`, whose type and shape are set, `count` numbers of a fill.
void fill(Datum &value, uint64_t count, Fill fill, uint64_t seed);
/// The same, from a palette.
void fill(Datum &value, uint64_t count, llvm::ArrayRef<Element> palette,
          uint64_t seed);

/// Past this many elements a filled tensor repeats itself, and so takes no more
/// room. The first four fills do so only past `maxElements`.
constexpr uint64_t mostDistinct = uint64_t{1} << 18;

/// The text of a filled value, less its sizes.
struct Filling {
  static Filling of(Fill fill, uint64_t seed);
  static Filling among(llvm::ArrayRef<Element> palette, mlir::Type scalar,
                       uint64_t seed);
  static Filling splat(std::string number) {
    return {"splat", std::move(number)};
  }

  /// What `parseValue` reads.
  std::string text(llvm::ArrayRef<int64_t> sizes) const;

  llvm::StringRef name;
  std::string rest;
};

/// "7x5", or "7x?".
std::string joinSizes(llvm::ArrayRef<int64_t> sizes);

} // namespace explorer::check
