#pragma once

#include "evaluate/Kernel.h"

/// What is left of undefined operands in a result, by the rules of LLVM.
namespace explorer::evaluate {

/// Null if an integer operation makes nothing of partly known operands.
const BitRule *bitRuleOf(llvm::StringRef kernel);

/// Writes a lane of an integer kernel, one of whose operands is undefined.
/// `computed` comes from the operands' `bits`, with all their marks.
bool finishUndefined(Machine &machine, const Kernel &kernel, size_t lane,
                     Cell computed);

/// A select on an undefined condition. `width` is 0 if it is not known.
Cell chooseBlindly(Machine &machine, Cell condition, Cell yes, Cell no,
                   unsigned width);

void emitFreeze(Compiler &compiler, mlir::Operation *op);

bool makePoison(Machine &machine, llvm::ArrayRef<int64_t> shape,
                const Layout &element, Tensor &result);

} // namespace explorer::evaluate
