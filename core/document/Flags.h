#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace explorer {

/// Splits flags into arguments as a shell does, with no expansion.
std::vector<std::string> splitFlags(llvm::StringRef flags);

/// The reverse: a text that `splitFlags` and a shell both read as `arguments`.
std::string joinFlags(llvm::ArrayRef<std::string> arguments);

/// The flags of the first mlir-opt command in the text's lit RUN lines, less
/// its input and output. A path under `%S` becomes the name of a document's
/// file.
std::optional<std::string> flagsOfRunLine(llvm::StringRef text);

/// The flags that run the pipeline of a crash reproducer.
std::optional<std::string> flagsOfReproducer(llvm::StringRef text);

} // namespace explorer
