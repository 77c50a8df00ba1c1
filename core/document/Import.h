#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace explorer {

/// The text of a file as people save one: UTF-8 or UTF-16 with a byte-order
/// mark, with any line ends, or MLIR bytecode, whose locations and resources
/// are kept. The result has "\n" and no mark.
///
/// If the store takes it for a model, its weights go to the store and the text
/// has their names. It is refused if it is too large for a document even so.
llvm::Expected<std::string>
importText(std::unique_ptr<llvm::MemoryBuffer> file);

} // namespace explorer
