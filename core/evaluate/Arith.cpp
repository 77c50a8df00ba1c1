// The arith, index and math dialects.
#include "evaluate/Accesses.h"
#include "evaluate/Accumulates.h"
#include "evaluate/FloatCasts.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

void compileArithmetic(Compiler &compiler, Operation *op) {
  if (op->getNumOperands() == 0 ||
      isa<BaseMemRefType>(op->getOperand(0).getType()))
    return compiler.refuse(op->getName().getStringRef());
  if (emitRareFloatCast(compiler, op))
    return;
  auto [first, second] =
      kernelsOfArith(op->getName().stripDialect()).split(' ');
  for (auto [result, kernel] :
       llvm::zip(op->getResults(), std::array{first, second}))
    emitKernel(compiler, kernel, result, arithPromises(op));
}

void compare(Compiler &compiler, Operation *op, StringRef kind,
             StringRef predicate) {
  emitKernel(compiler, (kind + predicate).str(), op->getResult(0),
             arithPromises(op));
}

} // namespace

unsigned arithPromises(Operation *op) {
  unsigned promises = op->hasAttr("isExact") ? Exact : 0U;
  promises |= accumulates(op) ? AnyZero : 0U;
  if (auto flags = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op))
    promises |= (flags.hasNoSignedWrap() ? NoSignedWrap : 0U) |
                (flags.hasNoUnsignedWrap() ? NoUnsignedWrap : 0U);
  if (auto math = dyn_cast<arith::ArithFastMathInterface>(op))
    if (arith::FastMathFlagsAttr flags = math.getFastMathFlagsAttr()) {
      auto has = [&](arith::FastMathFlags flag) {
        return bitEnumContainsAll(flags.getValue(), flag);
      };
      promises |= (has(arith::FastMathFlags::nnan) ? NoNaN : 0U) |
                  (has(arith::FastMathFlags::ninf) ? NoInfinity : 0U) |
                  (has(arith::FastMathFlags::nsz) ? AnyZero : 0U);
    }
  return promises;
}

StringRef kernelsOfArith(StringRef name) {
  // clang-format off
  static const llvm::StringMap<StringRef> kernels = {
      {"addi", "add"}, {"subi", "sub"}, {"muli", "mul"},
      {"andi", "and"}, {"ori", "or"}, {"xori", "xor"},
      {"divsi", "sdiv"}, {"divui", "udiv"}, {"remsi", "srem"}, {"remui", "urem"},
      {"divs", "sdiv"}, {"divu", "udiv"}, {"rems", "srem"}, {"remu", "urem"},
      {"ceildivsi", "sdiv.ceil"}, {"ceildivui", "udiv.ceil"},
      {"ceildivs", "sdiv.ceil"}, {"ceildivu", "udiv.ceil"},
      {"floordivsi", "sdiv.floor"}, {"floordivs", "sdiv.floor"},
      {"maxsi", "smax"}, {"maxui", "umax"}, {"minsi", "smin"}, {"minui", "umin"},
      {"maxs", "smax"}, {"maxu", "umax"}, {"mins", "smin"}, {"minu", "umin"},
      {"shli", "shl"}, {"shrsi", "ashr"}, {"shrui", "lshr"},
      {"shrs", "ashr"}, {"shru", "lshr"},
      {"extsi", "sext"}, {"extui", "zext"}, {"trunci", "trunc"},
      {"index_cast", "sext"}, {"index_castui", "zext"},
      {"casts", "sext"}, {"castu", "zext"},
      {"addui_extended", "add uadd.overflow"},
      {"mulsi_extended", "mul smul.high"}, {"mului_extended", "mul umul.high"},
      {"addf", "fadd"}, {"subf", "fsub"}, {"mulf", "fmul"}, {"divf", "fdiv"},
      {"remf", "frem"}, {"negf", "fneg"}, {"extf", "fpext"}, {"truncf", "fptrunc"},
      {"maximumf", "maximum"}, {"minimumf", "minimum"},
      {"maxnumf", "maxnum"}, {"minnumf", "minnum"},
      {"absf", "fabs"}, {"absi", "abs"}, {"powf", "pow"}, {"fpowi", "powi"},
      {"sincos", "sin cos"}};
  // clang-format on
  auto entry = kernels.find(name);
  return entry == kernels.end() ? name : entry->second;
}

void addArith(Handlers &handlers) {
  handlers.on({"arith", "index", "math"}, compileArithmetic);
  handlers.on({"arith.select"}, emitSelect);
  handlers.on({"arith.bitcast"}, emitBitcast);
  handlers.on({"arith.constant", "index.constant", "index.bool.constant"},
              [](Compiler &compiler, Operation *op) {
                emitConstant(compiler, op->getResult(0), op->getAttr("value"));
              });
  handlers.on({"index.sizeof"}, [](Compiler &compiler, Operation *op) {
    *compiler.define(op->getResult(0)) = {compiler.machine.indexWidth};
  });
  handlers.on<arith::CmpIOp>([](Compiler &compiler, arith::CmpIOp op) {
    compare(compiler, op, "icmp.", stringifyEnum(op.getPredicate()));
  });
  handlers.on<arith::CmpFOp>([](Compiler &compiler, arith::CmpFOp op) {
    compare(compiler, op, "fcmp.", stringifyEnum(op.getPredicate()));
  });
  handlers.on<index::CmpOp>([](Compiler &compiler, index::CmpOp op) {
    compare(compiler, op, "icmp.", stringifyEnum(op.getPred()));
  });
}

} // namespace explorer::evaluate
