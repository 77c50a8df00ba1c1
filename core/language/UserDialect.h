#pragma once

#include "mlir/IR/DialectRegistry.h"

namespace explorer {

/// All of `registry()`, and the dialects that this IRDL defines, which a
/// context loads on first use as it does any other. IRDL with an error adds
/// none.
mlir::DialectRegistry registryWith(llvm::StringRef irdl);

} // namespace explorer
