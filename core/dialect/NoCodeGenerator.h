#pragma once

#include "llvm/ADT/StringRef.h"

namespace explorer {

/// Ends the error for whatever needs LLVM's code generator.
constexpr llvm::StringLiteral needsCodeGenerator =
    " needs LLVM's native code generator, which MLIR Explorer does not include";

} // namespace explorer
