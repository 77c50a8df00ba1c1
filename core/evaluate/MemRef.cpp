// The memref ops that allocate and access. MemRefViews.cpp has the others.
#include "evaluate/Accesses.h"
#include "evaluate/Branches.h"
#include "evaluate/Calls.h"
#include "evaluate/Gpu.h"
#include "evaluate/Trace.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

template <Memory::Kind Kind, typename Op>
void compileAlloc(Compiler &compiler, Op op) {
  if (!op.getSymbolOperands().empty())
    return compiler.refuse("an allocation with a dynamic layout");
  compiler.define(op);
  emitAllocation(compiler, op, op.getDynamicSizes(), Kind,
                 isWorkgroupMemory(op.getType()));
}

void compileRealloc(Compiler &compiler, memref::ReallocOp op) {
  MemRefType type = op.getType();
  compiler.emit([type, in = compiler.use(op.getSource()),
                 sizes = compiler.sizes(type, op->getOperands().drop_front()),
                 bytes = compiler.elementOf(op).bytes,
                 out = compiler.define(op)](Machine &machine) {
    Sizes shape;
    Descriptor old, fresh;
    return sizes.read(machine, shape) && old.read(machine, in.cells, true, 1) &&
           fresh.allocate(machine, type, shape, Memory::Heap) &&
           machine.memory.copy({old.aligned}, {fresh.aligned},
                               std::min(old.sizes[0], shape[0]) * bytes) &&
           machine.memory.free(old.allocated) &&
           fresh.write(machine, out.cells, type);
  });
}

void compileGetGlobal(Compiler &compiler, memref::GetGlobalOp op) {
  emitAddress(compiler, op, op.getNameAttr());
  if (compiler.hasStopped())
    return;
  // Only the pointers differ from one run to the next.
  Register out = compiler.use(op);
  Sizes fields{0};
  llvm::append_range(fields, op.getType().getShape());
  fields.append(stridesOf(op.getType().getShape()));
  llvm::transform(fields, &out[Descriptor::Offset], cellOf);
  compiler.move(out.slice(Descriptor::Allocated, 1),
                out.slice(Descriptor::Aligned, 1));
}

void compileAtomic(Compiler &compiler, memref::AtomicRMWOp op) {
  Indices indices = compiler.indices(op.getIndices());
  Register old = compiler.define(op), value = compiler.use(op.getValue());
  emitElementAccess(compiler, Access::Read, op.getMemref(), indices, old);
  if (op.getKind() != arith::AtomicRMWKind::assign) {
    std::unique_ptr<Kernel> combiner = makeCombiner(op.getKind(), op.getType());
    if (!combiner)
      return compiler.refuse("this atomic operation");
    Register operand = std::exchange(value, compiler.temporary(1));
    compiler.emit([=, combiner = std::move(combiner)](Machine &machine) {
      return combiner->apply(machine, value.cells, old.cells, operand.cells);
    });
  }
  emitElementAccess(compiler, Access::Write, op.getMemref(), indices, value);
}

void compileGenericAtomic(Compiler &compiler, memref::GenericAtomicRMWOp op) {
  Indices indices = compiler.indices(op.getIndices());
  Register old = compiler.define(op), value = compiler.temporary(1);
  Arm arm(compiler, op.getRegion(), value);
  emitElementAccess(compiler, Access::Read, op.getMemref(), indices, old);
  compiler.move(old, arm.body->arguments);
  compiler.emit([arm](Machine &machine) { return arm.run(machine); });
  emitElementAccess(compiler, Access::Write, op.getMemref(), indices, value);
}

/// Whether two views of one shape share some bytes but not all, as the operands
/// of a `memcpy` must not. It is false unless both are compact.
bool overlapInPart(const View &from, const View &to) {
  if (from.storage != to.storage || from.origin == to.origin ||
      from.sizes != to.sizes)
    return false;
  for (auto [size, compact, here, there] :
       llvm::zip(from.sizes, stridesOf(from.sizes), from.strides, to.strides))
    if (size > 1 &&
        (here != there || here != times(compact, from.element->bytes)))
      return false;
  return llvm::AbsoluteDifference(from.origin, to.origin) <
         countOf(from.sizes) * from.element->bytes;
}

void compileCopy(Compiler &compiler, memref::CopyOp op) {
  compiler.emit([source = Shaped(compiler, op.getSource()),
                 target = Shaped(compiler, op.getTarget())](Machine &machine) {
    View from, to;
    if (!source.open(machine, from) || !target.open(machine, to))
      return false;
    if (overlapInPart(from, to))
      machine.breakPromise("the source and the target do not overlap");
    return from.copyTo(machine, to);
  });
}

bool requireElement(Machine &machine, const Cell *cells,
                    const Indices &indices) {
  Sizes index;
  Descriptor memref;
  return indices.read(machine, index) &&
         memref.read(machine, cells, true, index.size()) &&
         requireIndex(machine, index, memref.sizes);
}

} // namespace

void emitAllocation(Compiler &compiler, Value buffer, ValueRange dynamicSizes,
                    Memory::Kind kind, bool isForBlock) {
  auto type = cast<MemRefType>(buffer.getType());
  compiler.emit([=, sizes = compiler.sizes(type, dynamicSizes),
                 out = compiler.use(buffer)](Machine &machine) {
    Sizes shape;
    Descriptor memref;
    return sizes.read(machine, shape) &&
           (isForBlock ? allocateForBlock(machine, buffer, shape, kind, memref)
                       : memref.allocate(machine, type, shape, kind)) &&
           memref.write(machine, out.cells, type);
  });
}

void emitDealloc(Compiler &compiler, Value buffer) {
  compiler.emit(
      [in = compiler.use(buffer), type = buffer.getType()](Machine &machine) {
        Descriptor memref;
        return memref.read(machine, in.cells, type) &&
               machine.memory.free(memref.allocated);
      });
}

void emitElementAccess(Compiler &compiler, Access access, Value memref,
                       const Indices &indices, Register value) {
  compiler.emit([access, indices, value = value.cells,
                 cells = compiler.use(memref).cells,
                 element = &compiler.elementOf(memref)](Machine &machine) {
    size_t rank = indices.cells.size();
    const Cell *sizes = cells + Descriptor::FirstSize, *strides = sizes + rank;
    Cell offset = cells[Descriptor::Offset];
    for (size_t dim = 0; dim < rank; ++dim) {
      Cell index = *indices.cells.data()[dim];
      if ((index.undefined | sizes[dim].undefined ||
           index.bits >= sizes[dim].bits) &&
          !requireElement(machine, cells, indices))
        return false;
      offset.bits += index.bits * strides[dim].bits;
      offset.undefined |= strides[dim].undefined;
    }
    Cell pointer = Memory::advance(cells[Descriptor::Aligned],
                                   offset.bits * element->bytes);
    pointer.undefined |= offset.undefined;
    return access == Access::Read
               ? machine.memory.load(pointer, *element, value)
               : machine.memory.store(pointer, *element, value);
  });
  compiler.describe([=, base = Shaped(compiler, memref)](Trace &trace) {
    trace.access(access, base.open(trace), trace.integers(indices),
                 value.cells);
  });
}

std::unique_ptr<Kernel> makeCombiner(arith::AtomicRMWKind kind, Type type) {
  StringRef name = arith::stringifyAtomicRMWKind(kind);
  return makeKernel(kernelsOfArith(name), {type, type}, type, AnyZero);
}

void addMemRef(Handlers &handlers) {
  handlers.exits({"memref.alloca_scope.return", "memref.atomic_yield"});
  handlers.ignore({"memref.prefetch"});
  handlers.on({"memref.alloca_scope"}, emitRegion);
  handlers.on<memref::AllocOp>(compileAlloc<Memory::Heap>);
  handlers.on<memref::AllocaOp>(compileAlloc<Memory::Scoped>);
  handlers.on<memref::ReallocOp>(compileRealloc);
  handlers.on<memref::GetGlobalOp>(compileGetGlobal);
  handlers.on<memref::AtomicRMWOp>(compileAtomic);
  handlers.on<memref::GenericAtomicRMWOp>(compileGenericAtomic);
  handlers.on<memref::DeallocOp>([](Compiler &compiler, memref::DeallocOp op) {
    emitDealloc(compiler, op.getMemref());
  });
  handlers.on<memref::LoadOp>([](Compiler &compiler, memref::LoadOp op) {
    emitElementAccess(compiler, Access::Read, op.getMemRef(),
                      compiler.indices(op.getIndices()), compiler.define(op));
  });
  handlers.on<memref::StoreOp>([](Compiler &compiler, memref::StoreOp op) {
    emitElementAccess(compiler, Access::Write, op.getMemRef(),
                      compiler.indices(op.getIndices()),
                      compiler.use(op.getValue()));
  });
  handlers.on<memref::CopyOp>(compileCopy);
}

} // namespace explorer::evaluate
