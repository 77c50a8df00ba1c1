#pragma once

#include "evaluate/Compiler.h"

namespace explorer::evaluate {

/// Each of these defines the results of `op`.
void callSymbol(Compiler &compiler, mlir::Operation *op,
                mlir::SymbolRefAttr callee, mlir::ValueRange arguments);
void callPointer(Compiler &compiler, mlir::Operation *op, mlir::Value callee,
                 mlir::ValueRange arguments);
/// `what` names it, should the evaluator's caller not stand in for it.
void callForeign(Compiler &compiler, mlir::Operation *op,
                 mlir::ValueRange arguments, const llvm::Twine &what);
/// False if it is no function of the C library or of MLIR's runner libraries.
bool callRuntime(Compiler &compiler, mlir::Operation *op, llvm::StringRef name,
                 mlir::ValueRange arguments);
/// The same, for those that print.
bool callPrinter(Compiler &compiler, mlir::Operation *op, llvm::StringRef name,
                 mlir::ValueRange arguments);
void emitAddress(Compiler &compiler, mlir::Value result,
                 mlir::SymbolRefAttr symbol);

bool canPrint(mlir::Type scalar);
/// As vector.print does.
bool printNumber(Machine &machine, Cell cell, mlir::Type type);

/// Cells that hold the operands one after the other. So a function of the
/// runtime sees a memref as it sees the arguments to which that is lowered.
Register flatten(Compiler &compiler, mlir::ValueRange operands);

} // namespace explorer::evaluate
