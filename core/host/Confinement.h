#pragma once

#include <string>

namespace explorer::host {

/// Makes `root` all that this process sees of the file system, with `directory`
/// in it as the working directory. From then on it loads no library and starts
/// no program. There is no way back.
///
/// MLIR's paths are translated, so they mean what they do in WebAssembly. Where
/// the kernel has Landlock, that stops whatever goes round the translation: a
/// plugin's own calls, or MLIR once its memory is corrupt.
void confine(const std::string &root, const std::string &directory);

bool hasLandlock();

} // namespace explorer::host
