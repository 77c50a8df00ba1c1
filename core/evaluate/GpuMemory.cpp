// The host and the device share one memory. Whatever is asynchronous is done at
// once, so a token carries nothing.
#include "evaluate/Accesses.h"
#include "evaluate/Gpu.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

void defineTokens(Compiler &compiler, Operation *op) {
  for (Value result : op->getResults())
    if (isa<gpu::AsyncTokenType>(result.getType()))
      llvm::fill(compiler.define(result), Cell());
}

bool shareBuffer(Machine &machine, GpuBlock &block, Value value, Type type,
                 ArrayRef<int64_t> shape, Descriptor &memref) {
  for (const auto &[name, buffer] : block.buffers)
    if (name == value && llvm::equal(buffer.sizes, shape)) {
      memref = buffer;
      return true;
    }
  if (!machine.spend(block.buffers.size()) ||
      !memref.allocate(machine, type, shape, Memory::Workgroup))
    return false;
  block.buffers.emplace_back(value, memref);
  return true;
}

void compileDynamicMemory(Compiler &compiler, gpu::DynamicSharedMemoryOp op) {
  compiler.emit(
      [type = op.getType(), out = compiler.define(op)](Machine &machine) {
        Team *team = findGpuTeam(machine);
        if (!team)
          return machine.unsupported(
              "dynamic shared memory outside a launch is not supported");
        Descriptor memref;
        return shareBuffer(machine, *team->block, {}, type,
                           team->block->dynamicBytes, memref) &&
               memref.write(machine, out.cells, type);
      });
}

} // namespace

bool isWorkgroupMemory(MemRefType type) {
  // NVVM and ROCDL both give it the number 3.
  auto number = dyn_cast_if_present<IntegerAttr>(type.getMemorySpace());
  return number ? number.getValue() == 3
                : gpu::GPUDialect::hasWorkgroupMemoryAddressSpace(type);
}

bool allocateForBlock(Machine &machine, Value value, ArrayRef<int64_t> shape,
                      Memory::Kind otherwise, Descriptor &memref) {
  Team *team = findGpuTeam(machine);
  if (!team || team->size() == 1)
    return memref.allocate(machine, value.getType(), shape, otherwise);
  return shareBuffer(machine, *team->block, value, value.getType(), shape,
                     memref);
}

void addGpuMemory(Handlers &handlers) {
  handlers.ignore(
      {"gpu.host_register", "gpu.host_unregister", "gpu.set_default_device"});
  handlers.on({"gpu.wait"}, defineTokens);
  handlers.on<gpu::DynamicSharedMemoryOp>(compileDynamicMemory);
  handlers.on<gpu::AllocOp>([](Compiler &compiler, gpu::AllocOp op) {
    if (!op.getSymbolOperands().empty())
      return compiler.refuse("an allocation with a dynamic layout");
    defineTokens(compiler, op);
    compiler.define(op.getMemref());
    emitAllocation(compiler, op.getMemref(), op.getDynamicSizes(), Memory::Heap,
                   /*isForBlock=*/false);
  });
  handlers.on<gpu::DeallocOp>([](Compiler &compiler, gpu::DeallocOp op) {
    defineTokens(compiler, op);
    emitDealloc(compiler, op.getMemref());
  });
  handlers.on<gpu::MemcpyOp>([](Compiler &compiler, gpu::MemcpyOp op) {
    defineTokens(compiler, op);
    emitCopy(compiler, Shaped(compiler, op.getSrc()),
             Shaped(compiler, op.getDst()));
  });
  handlers.on<gpu::MemsetOp>([](Compiler &compiler, gpu::MemsetOp op) {
    defineTokens(compiler, op);
    compiler.emit([target = Shaped(compiler, op.getDst()),
                   value = compiler.use(op.getValue())](Machine &machine) {
      View view;
      return target.open(machine, view) && view.fill(machine, value.cells);
    });
  });
}

} // namespace explorer::evaluate
