#pragma once

#include "llvm/Support/Alignment.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace explorer {

/// A text that parses to the same IR, with its locations and resources. It is
/// in generic form if the custom form would lose anything. What the store
/// counts as weights goes there, and the text has its name.
llvm::Expected<std::string>
printBytecode(std::unique_ptr<llvm::MemoryBuffer> file);

/// The reader refuses a resource that wants more alignment than the file has.
constexpr llvm::Align bytecodeAlignment = llvm::Align::Constant<65536>();

} // namespace explorer
