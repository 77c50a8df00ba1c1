#include "evaluate/View.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace mlir::bufferization;

namespace explorer::evaluate {
namespace {

void copyToBuffer(Compiler &compiler, Operation *op) {
  compiler.emit([source = Shaped(compiler, op->getOperand(0)),
                 type = op->getResult(0).getType(),
                 out = compiler.define(op->getResult(0))](Machine &machine) {
    View from;
    Descriptor memref;
    return source.open(machine, from) &&
           memref.allocate(machine, type, from.sizes, Memory::Heap) &&
           from.copyTo(machine, View(machine, memref, *from.element)) &&
           memref.write(machine, out.cells, type);
  });
}

void copyToTensor(Compiler &compiler, Operation *op) {
  compiler.emit(
      [source = Shaped(compiler, op->getOperand(0)),
       out = compiler.define(op->getResult(0)).tensor](Machine &machine) {
        View from;
        return source.open(machine, from) && from.copyTo(machine, *out);
      });
}

void compileOwnedDealloc(Compiler &compiler, DeallocOp op) {
  for (Value memref : llvm::concat<Value>(op.getMemrefs(), op.getRetained()))
    if (!isa<MemRefType>(memref.getType()))
      return compiler.refuse("a dealloc with an unranked memref");
  compiler.emit([memrefs = compiler.take(op.getMemrefs()),
                 conditions = compiler.take(op.getConditions()),
                 retained = compiler.take(op.getRetained()),
                 owned = compiler.define(op.getResults())](Machine &machine) {
    for (Register flag : owned)
      *flag = {0};
    SmallVector<uint64_t> freed;
    for (auto [memref, condition] : llvm::zip(memrefs, conditions)) {
      if (!machine.require(*condition) ||
          !machine.spend(retained.size() + freed.size()))
        return false;
      if (!condition->bits)
        continue;
      Cell pointer = memref[Descriptor::Allocated];
      bool isKept = llvm::is_contained(freed, pointer.bits);
      for (auto [other, flag] : llvm::zip(retained, owned))
        if (other[Descriptor::Allocated].bits == pointer.bits)
          flag->bits = isKept = true;
      if (!machine.require(pointer) ||
          (!isKept && !machine.memory.free(pointer.bits)))
        return false;
      if (!isKept)
        freed.push_back(pointer.bits);
    }
    return true;
  });
}

} // namespace

void addBufferization(Handlers &handlers) {
  handlers.ignore({"bufferization.dealloc_tensor"});
  handlers.on({"bufferization.to_buffer", "bufferization.clone"}, copyToBuffer);
  handlers.on({"bufferization.to_tensor"}, copyToTensor);
  handlers.on<DeallocOp>(compileOwnedDealloc);
  handlers.on<AllocTensorOp>([](Compiler &compiler, AllocTensorOp op) {
    if (op.getCopy())
      compiler.move(compiler.take(op.getCopy()), compiler.define(op));
    else
      emitEmpty(compiler, op, op.getDynamicSizes());
  });
  handlers.on<MaterializeInDestinationOp>(
      [](Compiler &compiler, MaterializeInDestinationOp op) {
        emitCopy(compiler, Shaped(compiler, op.getSource()),
                 Shaped(compiler, op.getDest(), op.getOperation()));
      });
}

} // namespace explorer::evaluate
