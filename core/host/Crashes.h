#pragma once

#include <cstddef>

namespace explorer::host {

/// Limits the memory of this process and of those that it forks. If one of them
/// crashes, it reports why before it ends.
void catchCrashes(size_t memoryBytes);

} // namespace explorer::host
