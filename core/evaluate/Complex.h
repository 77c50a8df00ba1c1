#pragma once

#include "evaluate/Kernel.h"

/// A complex number has two cells: its real part, then its imaginary part.
namespace explorer::evaluate {

/// A function of one or two complex numbers, by the name of its op in the
/// complex dialect. Its infinities and NaNs are those of Annex G of the C
/// standard. It has one lane. Null if there is none for that type of part.
std::unique_ptr<Kernel> makeComplexKernel(llvm::StringRef name, mlir::Type part,
                                          unsigned promises);

/// As `partOf`, and also of the struct that a complex number is lowered to.
mlir::Type loweredPartOf(mlir::Type type);

/// False if it is no function of <complex.h>.
bool callComplex(Compiler &compiler, mlir::Operation *op, llvm::StringRef name,
                 mlir::ValueRange arguments);

} // namespace explorer::evaluate
