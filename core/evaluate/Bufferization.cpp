#include "evaluate/View.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;
using namespace mlir::bufferization;

namespace explorer::evaluate {
namespace {

void copyToBuffer(Compiler &compiler, Operation *op) {
  compiler.emit([source = Shaped(compiler, op->getOperand(0)),
                 type = op->getResult(0).getType(),
                 isReadOnly = op->hasAttr("read_only"),
                 out = compiler.define(op->getResult(0))](Machine &machine) {
    View from;
    Descriptor memref;
    if (!source.open(machine, from) ||
        !memref.allocate(machine, type, from.sizes, Memory::Heap) ||
        !from.copyTo(machine, View(machine, memref, *from.element)))
      return false;
    machine.memory.storageOf(memref.allocated)->isConstant = isReadOnly;
    return memref.write(machine, out.cells, type);
  });
}

/// Whether this user of a tensor may come to write the tensor's buffer. Other
/// steps may come before bufferization, so even an op's input counts.
bool mayWriteInPlace(Operation *user) {
  if (auto buffer = dyn_cast<ToBufferOp>(user))
    return !buffer.getReadOnly();
  return isa<CallOpInterface>(user) ||
         user->hasTrait<OpTrait::IsTerminator>() ||
         user->getName().getStringRef() == "tensor.parallel_insert_slice" ||
         llvm::any_of(user->getResultTypes(), llvm::IsaPred<TensorType>);
}

/// Whether it turns a tensor back into a buffer, which is then written.
bool writesAsBuffer(Operation *user) {
  return isa<ToBufferOp>(user) &&
         llvm::any_of(user->getUsers(), [&](Operation *access) {
           return hasEffect<MemoryEffects::Write>(access, user->getResult(0));
         });
}

/// Bufferization may or may not compute in a `writable` buffer, which leaves
/// what it holds undefined.
void copyToTensor(Compiler &compiler, ToTensorOp op) {
  compiler.emit([source = Shaped(compiler, op.getBuffer()),
                 isGivenUp = op.getWritable() &&
                             llvm::any_of(op->getUsers(), mayWriteInPlace),
                 isWritten = llvm::any_of(op->getUsers(), writesAsBuffer),
                 out = compiler.define(op->getResult(0)).tensor](
                    Machine &machine) {
    View from;
    if (!source.open(machine, from) || !from.copyTo(machine, *out))
      return false;
    if (isWritten && !isGivenUp)
      machine.breakPromise(
          "a buffer that is not writable is not written through its tensor");
    return !isGivenUp || !from.storage || from.storage->isConstant ||
           from.fill(machine, std::vector(from.element->cells, undef).data());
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
  handlers.on<ToTensorOp>(copyToTensor);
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
