#pragma once

#include "evaluate/Evaluate.h"

#include "llvm/Support/Error.h"

/// The values that go into and come out of a function, whatever form its
/// signature has. What a memref or a pointer leads to is held as a tensor.
namespace explorer::check {

using evaluate::Datum;
using evaluate::Element;
using Shape = llvm::SmallVector<int64_t>;

inline auto elementsOf(const Datum &value) {
  return llvm::map_range(llvm::seq(value.size()),
                         [&](uint64_t nth) { return value[nth]; });
}

/// In a vector, or in a list that is spelled out.
constexpr int64_t maxElements = int64_t{1} << 22;

/// What is left without any tensor, memref or vector around it. A complex
/// number is a pair of such scalars, and a GPU token a bit that nothing reads.
mlir::Type scalarOf(mlir::Type type);
/// Whether it is a number, or a vector, tensor or memref of numbers.
bool holdsNumbers(mlir::Type type);
unsigned bitsOf(mlir::Type scalar);
double toDouble(const Element &element, mlir::FloatType type);

/// The sizes of a ranked tensor or memref, dynamic ones too. Otherwise none.
llvm::ArrayRef<int64_t> sizesOf(mlir::Type type);
/// Those sizes, followed by those of the vector or complex number that it is or
/// holds.
Shape withLanes(llvm::ArrayRef<int64_t> sizes, mlir::Type type);
/// The type as which a value of `type` with these sizes is held.
mlir::Type heldAs(mlir::Type type, llvm::ArrayRef<int64_t> sizes);

std::string textOf(mlir::Type type);
std::string textOf(const Element &element, mlir::Type scalar);
/// Nested lists with a row on each line, cut short after `limit` elements.
std::string textOf(const Datum &value, size_t limit);
/// Where the nth element lies: "[1, 2]", or "" in a scalar.
std::string positionIn(const Datum &value, size_t nth);

/// Reads an argument: a number, nested lists, or a recipe such as
/// "random(7x5, 1)". docs/checking.md gives the forms.
llvm::Expected<Datum> parseValue(llvm::StringRef text, mlir::Type type);

/// The memory that it takes.
uint64_t bytesOf(const Datum &value);

int64_t primeAbove(int64_t number);

/// SplitMix64, as the standard distributions differ between libraries.
class Random {
public:
  explicit Random(uint64_t seed) : state(seed) {}

  size_t below(size_t bound) {
    uint64_t mixed = state += 0x9E3779B97F4A7C15ULL;
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9ULL;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EBULL;
    return ((mixed ^ (mixed >> 31)) >> 32) * bound >> 32;
  }

private:
  uint64_t state;
};

} // namespace explorer::check
