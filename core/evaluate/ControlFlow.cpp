// The func, cf and ub dialects, and the casts that half-lowered IR holds.
#include "evaluate/Branches.h"
#include "evaluate/Calls.h"
#include "evaluate/Kernel.h"
#include "evaluate/View.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// How many scalars of each kind follow one another.
auto scalarsOf(Compiler &compiler, TypeRange types) {
  SmallVector<std::tuple<unsigned, bool, uint64_t>> scalars;
  for (Type type : types)
    for (const Layout::Run &run : compiler.layoutOf(type).runs) {
      if (scalars.empty() || std::get<0>(scalars.back()) != run.width ||
          std::get<1>(scalars.back()) != run.isFloat)
        scalars.emplace_back(run.width, run.isFloat, 0);
      std::get<2>(scalars.back()) += run.count;
    }
  return scalars;
}

/// The lowering of a memref to a bare pointer, either way.
bool castBarePointer(Compiler &compiler, Value from, Value to) {
  if (isa<MemRefType>(from.getType()) &&
      isa<LLVM::LLVMPointerType>(to.getType())) {
    compiler.alias(to, compiler.use(from).slice(Descriptor::Aligned, 1));
    return true;
  }
  auto type = dyn_cast<MemRefType>(to.getType());
  if (!type || !isa<LLVM::LLVMPointerType>(from.getType()) ||
      !type.hasStaticShape() || !type.getLayout().isIdentity())
    return false;
  std::vector<const Cell *> cells(2, compiler.use(from).cells);
  Sizes fields{0};
  llvm::append_range(fields, type.getShape());
  fields.append(stridesOf(type.getShape()));
  for (int64_t field : fields)
    cells.push_back(compiler.constant(cellOf(field)).cells);
  compiler.gather(to, std::move(cells));
  return true;
}

/// The lowering of indices to 32 bits, either way: alone, in a vector or in a
/// memref.
bool castIndices(Compiler &compiler, Value from, Value to) {
  auto holdsIndices = [](Value value) {
    return isa<BaseMemRefType>(value.getType()) ||
           getElementTypeOrSelf(value).isIndex();
  };
  if (holdsIndices(from) == holdsIndices(to) ||
      isa<TensorType>(from.getType()) || isa<TensorType>(to.getType()))
    return false;
  const Layout &high =
      compiler.layoutOf((holdsIndices(from) ? from : to).getType());
  const Layout &low =
      compiler.layoutOf((holdsIndices(from) ? to : from).getType());
  // Some lowerings make an i64 of an index, whatever the target says.
  bool wraps = compiler.machine.indexWidth == 32 &&
               !isa<BaseMemRefType>(to.getType()) && holdsIndices(to);
  if (high.cells != low.cells ||
      (!wraps &&
       llvm::none_of(low.runs,
                     [](const auto &run) { return run.width == 32; })) ||
      llvm::any_of(low.runs, [](const auto &run) {
        return run.isFloat || (run.width != 32 && run.width != 64);
      }))
    return false;
  Register in = compiler.use(from), out = compiler.define(to);
  size_t first = 0;
  for (const Layout::Run &run : low.runs) {
    Register part = out.slice(first, run.count);
    unsigned width = wraps ? 32 : run.width;
    emitResize(compiler, in.slice(first, run.count),
               holdsIndices(from) ? 64 : run.width, part, width);
    if (holdsIndices(to))
      emitResize(compiler, part, width, part, 64);
    first += run.count;
  }
  return true;
}

/// As between a tensor of unsigned integers and one of signless ones.
bool differInSign(Type from, Type to) {
  auto source = dyn_cast<RankedTensorType>(from);
  auto target = dyn_cast<RankedTensorType>(to);
  return source && target && source.getElementType().isInteger() &&
         target.getElementType().isInteger(widthOf(from)) &&
         source.getShape() == target.getShape();
}

/// A cast has a meaning only between a type and what it is lowered to.
void compileUnrealizedCast(Compiler &compiler, Operation *op) {
  TypeRange from = op->getOperandTypes(), to = op->getResultTypes();
  if (llvm::equal(from, to) ||
      (from.size() == 1 && to.size() == 1 && differInSign(from[0], to[0])))
    return compiler.move(compiler.take(op->getOperands()),
                         compiler.define(op->getResults()));
  bool isSingle = from.size() == 1 && to.size() == 1;
  if (isSingle &&
      (castBarePointer(compiler, op->getOperand(0), op->getResult(0)) ||
       castIndices(compiler, op->getOperand(0), op->getResult(0))))
    return;
  if (llvm::any_of(from, llvm::IsaPred<TensorType>) ||
      llvm::any_of(to, llvm::IsaPred<TensorType>) ||
      (isSingle && isa<BaseMemRefType>(from[0]) && isa<BaseMemRefType>(to[0]) &&
       compiler.elementOf(op->getOperand(0)).bytes !=
           compiler.elementOf(op->getResult(0)).bytes) ||
      scalarsOf(compiler, from) != scalarsOf(compiler, to))
    return compiler.refuse("an unrealized cast between these types");
  Register whole = from.size() == 1 ? compiler.use(op->getOperand(0))
                                    : flatten(compiler, op->getOperands());
  size_t first = 0;
  for (Value result : op->getResults()) {
    size_t size = compiler.layoutOf(result.getType()).cells;
    compiler.alias(result,
                   whole.slice(std::exchange(first, first + size), size));
  }
}

} // namespace

void addControlFlow(Handlers &handlers) {
  handlers.exits({"func.return"});
  handlers.on<func::CallOp>([](Compiler &compiler, func::CallOp op) {
    callSymbol(compiler, op, op.getCalleeAttr(), op.getOperands());
  });
  handlers.on<func::CallIndirectOp>(
      [](Compiler &compiler, func::CallIndirectOp op) {
        callPointer(compiler, op, op.getCallee(), op.getCalleeOperands());
      });
  handlers.on<func::ConstantOp>([](Compiler &compiler, func::ConstantOp op) {
    emitAddress(compiler, op, op.getValueAttr());
  });

  handlers.on({"cf.br", "cf.cond_br"}, emitBranch);
  handlers.on<cf::SwitchOp>([](Compiler &compiler, cf::SwitchOp op) {
    emitSwitch(compiler, op, op.getCaseValuesAttr());
  });
  handlers.on<cf::AssertOp>([](Compiler &compiler, cf::AssertOp op) {
    compiler.emit([holds = compiler.use(op.getArg()),
                   message = op.getMsg()](Machine &machine) {
      return machine.require(*holds) &&
             (holds->bits || machine.fail(Fault::FailedAssertion, message));
    });
  });

  handlers.on({"ub.poison"}, emitPoison);
  handlers.on({"ub.unreachable"}, emitUnreachable);
  handlers.on({"builtin.unrealized_conversion_cast"}, compileUnrealizedCast);
}

} // namespace explorer::evaluate
