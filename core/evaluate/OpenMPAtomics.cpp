// One thread runs at a time, so every op is atomic here. Races knows by their
// names that these are meant to be.
#include "evaluate/Accesses.h"
#include "evaluate/Branches.h"

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

void emitPointee(Compiler &compiler, Access access, Value pointer, Type type,
                 Register value) {
  auto memref = dyn_cast<MemRefType>(pointer.getType());
  if (memref && memref.getRank() == 0 && memref.getElementType() == type)
    return emitElementAccess(compiler, access, pointer, {}, value);
  if (!isa<LLVM::LLVMPointerType>(pointer.getType()))
    return compiler.refuse("an atomic access to " + textOf(pointer.getType()));
  compiler.emit([=, address = compiler.use(pointer),
                 layout = &compiler.layoutOf(type)](Machine &machine) {
    return access == Access::Read
               ? machine.memory.load(*address, *layout, value.cells)
               : machine.memory.store(*address, *layout, value.cells);
  });
}

bool requireLayout(Compiler &compiler, Type type) {
  if (!compiler.machine.layouts.find(type))
    compiler.refuse("the type " + textOf(type));
  return !compiler.hasStopped();
}

} // namespace

void addOpenMPAtomics(Handlers &handlers) {
  handlers.on({"omp.atomic.capture"}, emitRegion);
  handlers.on<omp::AtomicReadOp>([](Compiler &compiler, omp::AtomicReadOp op) {
    Type type = op.getElementType();
    if (!requireLayout(compiler, type))
      return;
    Register value = compiler.temporary(type);
    emitPointee(compiler, Access::Read, op.getX(), type, value);
    emitPointee(compiler, Access::Write, op.getV(), type, value);
  });
  handlers.on<omp::AtomicWriteOp>(
      [](Compiler &compiler, omp::AtomicWriteOp op) {
        if (requireLayout(compiler, op.getExpr().getType()))
          emitPointee(compiler, Access::Write, op.getX(),
                      op.getExpr().getType(), compiler.use(op.getExpr()));
      });
  handlers.on<omp::AtomicUpdateOp>(
      [](Compiler &compiler, omp::AtomicUpdateOp op) {
        Type type = op.getRegion().getArgument(0).getType();
        if (!requireLayout(compiler, type))
          return;
        Register value = compiler.temporary(type);
        Arm arm(compiler, op.getRegion(), value);
        emitPointee(compiler, Access::Read, op.getX(), type, value);
        compiler.move(value, arm.body->arguments);
        compiler.emit([arm](Machine &machine) { return arm.run(machine); });
        emitPointee(compiler, Access::Write, op.getX(), type, value);
      });
}

} // namespace explorer::evaluate
