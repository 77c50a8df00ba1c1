#pragma once

#include "evaluate/Kernel.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

/// What the affine and gpu dialects have in common with memref and vector.
namespace explorer::evaluate {

/// Fills the register that `buffer` has. `isForBlock` if a GPU block's threads
/// share the buffer.
void emitAllocation(Compiler &compiler, mlir::Value buffer,
                    mlir::ValueRange dynamicSizes, Memory::Kind kind,
                    bool isForBlock);
void emitDealloc(Compiler &compiler, mlir::Value buffer);

/// One element of a memref, loaded into `value` or stored from it.
void emitElementAccess(Compiler &compiler, Access access, mlir::Value memref,
                       const Indices &indices, Register value);
/// A vector that lies along a memref's last dimensions.
void emitVectorAccess(Compiler &compiler, Access access, mlir::Value memref,
                      const Indices &indices, mlir::Value vector);

/// The kernel of each result of an op of arith, index or math, with spaces
/// between.
llvm::StringRef kernelsOfArith(llvm::StringRef name);
/// The kernel of a kind of vector.reduction, such as "minsi".
llvm::StringRef kernelOfReduction(llvm::StringRef kind, mlir::Type type);
/// Null if it is not covered. Its first operand is the old value.
std::unique_ptr<Kernel> makeCombiner(mlir::arith::AtomicRMWKind kind,
                                     mlir::Type type);

} // namespace explorer::evaluate
