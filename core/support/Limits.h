#pragma once

#include <cstddef>

/// Past one of these, a run is refused. docs/limits.md states them for users.
namespace explorer::limits {

constexpr size_t inputBytes = size_t{32} << 20;
/// Brackets, and apart from those angle brackets. MLIR's parser, verifier and
/// printer recurse on them, and a browser gives a worker a small stack.
constexpr size_t nesting = 256;
constexpr size_t steps = 200'000;
constexpr size_t ops = 1'000'000;

} // namespace explorer::limits
