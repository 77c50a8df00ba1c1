#pragma once

#include <cstddef>

/// Past one of these, a run is refused. docs/limits.md states them for users.
/// These values suit WebAssembly. The native host raises them as it starts.
namespace explorer::limits {

inline size_t inputBytes = size_t{32} << 20;
/// Brackets, and apart from those angle brackets. MLIR's parser, verifier and
/// printer recurse on them, and a browser gives a worker a small stack.
inline size_t nesting = 256;
inline size_t steps = 200'000;
inline size_t ops = 1'000'000;
/// Past this one, the run goes on, and its later IR takes a replay to see.
inline size_t recordBytes = size_t{256} << 20;
/// Past this one, a run leaves no more checkpoints to resume from.
inline size_t checkpointBytes = size_t{64} << 20;

} // namespace explorer::limits
