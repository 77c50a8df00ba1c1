#pragma once

#include "language/Tokens.h"

#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/IR/Operation.h"

namespace explorer {

/// The tokens of `text`, each with its place in the formatted text. `state` is
/// from parsing that very buffer into the body of `root`.
std::vector<Token> layOut(llvm::StringRef text,
                          const mlir::AsmParserState &state,
                          mlir::Operation *root);

} // namespace explorer
