#pragma once

#include "evaluate/Compiler.h"
#include "evaluate/Format.h"

namespace explorer::evaluate {

/// What an op promises. Where that is not so, its result is poison.
enum Promise : uint16_t {
  NoSignedWrap = 1,
  NoUnsignedWrap = 2,
  Exact = 4,
  Disjoint = 8,
  NonNegative = 16,
  NoNaN = 32,
  NoInfinity = 64,
  /// A count of zeros is not of zero, or an absolute value of the least number.
  NoEdge = 128,
  /// Nothing depends on the sign of a zero result, as with `nsz` or in a
  /// reduction. This one gives no poison.
  AnyZero = 256,
};

struct BitRule;

/// One scalar operation, applied to each lane of up to three operands.
struct Kernel : Instruction {
  bool apply(Machine &machine, Cell *result, const Cell *first,
             const Cell *second, size_t count = 1,
             const Cell *third = nullptr) {
    out = result;
    a = first;
    b = second;
    c = third ? third : second;
    lanes = count;
    return run(machine);
  }

  /// The same, but it leaves the kernel as it was, and never stops the call.
  bool attempt(Machine &machine, Cell *result, const Cell *first,
               const Cell *second, const Cell *third, size_t count) {
    auto saved = std::tuple(out, a, b, c, lanes);
    bool isDone = apply(machine, result, first, second, count, third);
    std::tie(out, a, b, c, lanes) = saved;
    return isDone || machine.retract();
  }

  void narrow(size_t count) final { lanes = count; }

  Cell *out = nullptr;
  const Cell *a = nullptr, *b = nullptr, *c = nullptr;
  size_t lanes = 0;
  /// The widths of the first operand and of the result.
  unsigned from = 0, to = 0;
  unsigned promises = 0;
  /// What `makeKernel` was given. The types are scalar.
  std::string name;
  mlir::Type operand, last, result;
  /// For integers that are partly undefined. See Undefined.h.
  const BitRule *rule = nullptr;
};

/// Operations go by LLVM's names where it has them, such as "sdiv", "icmp.slt"
/// and "maxnum". Null if there is none for those types.
std::unique_ptr<Kernel> makeKernel(llvm::StringRef name,
                                   mlir::TypeRange operands, mlir::Type result,
                                   unsigned promises = 0);
Kernel *makeIntegerKernel(llvm::StringRef name, unsigned widest);
/// The types are scalar.
Kernel *makeFloatKernel(llvm::StringRef name, mlir::Type first, mlir::Type last,
                        mlir::Type result);

/// Those of an op's overflow and fast-math flags.
unsigned arithPromises(mlir::Operation *op);
unsigned llvmPromises(mlir::Operation *op);

/// Of a complex number. Any other type is its own.
inline mlir::Type partOf(mlir::Type type) {
  auto complex = llvm::dyn_cast<mlir::ComplexType>(type);
  return complex ? complex.getElementType() : type;
}

/// Computes `result` from the operands of its op.
void emitKernel(Compiler &compiler, llvm::StringRef name, mlir::Value result,
                unsigned promises = 0);
void emitKernel(Compiler &compiler, llvm::StringRef name,
                mlir::ValueRange operands, mlir::Type type, Register result,
                unsigned promises = 0);
/// Sign-extends or truncates each cell.
void emitResize(Compiler &compiler, Register in, unsigned from, Register out,
                unsigned to);
/// Chooses by one condition, or by one for each lane.
void emitChoice(Compiler &compiler, mlir::Value result, Register condition,
                Register yes, Register no);
/// For arith.select and llvm.select.
void emitSelect(Compiler &compiler, mlir::Operation *op);
/// For the casts that keep the bits, though perhaps not the number of lanes.
void emitBitcast(Compiler &compiler, mlir::Operation *op);

void emitConstant(Compiler &compiler, mlir::Value result,
                  mlir::Attribute value);

} // namespace explorer::evaluate
