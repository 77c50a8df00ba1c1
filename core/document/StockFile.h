#pragma once

#include "document/Document.h"

namespace explorer {

/// One file for lit and for people: a RUN line for each shell command, a remark
/// that ends with the version of MLIR, a blank line, and the IR. The files that
/// the commands need follow in comments.
std::string stockFile(llvm::ArrayRef<std::string> commands,
                      llvm::StringRef remark, llvm::StringRef ir,
                      llvm::ArrayRef<File> files);

/// "mlir-opt %s" with these arguments, and with one for the Dialect tab if the
/// document has that.
std::string stockCommand(std::vector<std::string> arguments,
                         const Document &document);

} // namespace explorer
