// The memref ops that read a descriptor, or make one from another.
#include "evaluate/View.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// `change` takes the machine and the first operand's descriptor, and turns
/// that into the result's.
template <typename Change>
void emitView(Compiler &compiler, Operation *op, const Change &change) {
  Value source = op->getOperand(0), result = op->getResult(0);
  compiler.emit([change, in = compiler.use(source), from = source.getType(),
                 out = compiler.define(result),
                 to = result.getType()](Machine &machine) {
    Descriptor memref;
    return memref.read(machine, in.cells, from) && change(machine, memref) &&
           memref.write(machine, out.cells, to);
  });
}

void compileSubview(Compiler &compiler, memref::SubViewOp op) {
  emitView(
      compiler, op,
      [operands = SliceOperands(compiler, op),
       dropped = op.getDroppedDims()](Machine &machine, Descriptor &memref) {
        Slice slice;
        if (!operands.read(machine, slice) ||
            !slice.requireInside(machine, memref.sizes))
          return false;
        memref.offset = static_cast<int64_t>(
            memref.offset + dot(slice.offsets, memref.strides));
        Sizes strides = std::exchange(memref.strides, {});
        memref.sizes.clear();
        for (size_t dim = 0; dim < strides.size(); ++dim)
          if (!dropped[dim]) {
            memref.sizes.push_back(slice.sizes[dim]);
            memref.strides.push_back(times(strides[dim], slice.strides[dim]));
          }
        return true;
      });
}

void compileReinterpret(Compiler &compiler, memref::ReinterpretCastOp op) {
  emitView(compiler, op,
           [operands = SliceOperands(compiler, op)](Machine &machine,
                                                    Descriptor &memref) {
             Slice slice;
             if (!operands.read(machine, slice))
               return false;
             memref.offset = slice.offsets.front();
             memref.sizes = slice.sizes;
             memref.strides = slice.strides;
             return true;
           });
}

void compileMemRefExpand(Compiler &compiler, memref::ExpandShapeOp op) {
  emitView(compiler, op,
           [sizes = compiler.sizes(op.getResultType(), op.getOutputShape()),
            groups = op.getReassociationIndices()](Machine &machine,
                                                   Descriptor &memref) {
             Sizes shape;
             if (!sizes.read(machine, shape) ||
                 !requireShape(machine, collapse(shape, groups), memref.sizes))
               return false;
             Sizes strides(shape.size(), 1);
             for (auto [group, stride] : llvm::zip(groups, memref.strides))
               for (int64_t dim : llvm::reverse(group))
                 strides[dim] =
                     std::exchange(stride, times(stride, shape[dim]));
             memref.sizes = shape;
             memref.strides = strides;
             return true;
           });
}

void compileMemRefCollapse(Compiler &compiler, memref::CollapseShapeOp op) {
  emitView(compiler, op,
           [groups = op.getReassociationIndices(),
            known = op.getSrcType().getShape()](Machine &machine,
                                                Descriptor &memref) {
             Sizes strides;
             bool isContiguous = true;
             for (const auto &group : groups) {
               // As in a lowering, only a static size of 1 lets an outer
               // dimension set the stride.
               int64_t inner = group.back();
               while (inner > group.front() && known[inner] == 1)
                 --inner;
               int64_t stride = memref.strides[inner], count = 1;
               for (int64_t dim : llvm::reverse(group)) {
                 isContiguous &= memref.sizes[dim] == 1 ||
                                 memref.strides[dim] == times(stride, count);
                 count = times(count, memref.sizes[dim]);
               }
               strides.push_back(stride);
             }
             memref.sizes = collapse(memref.sizes, groups);
             memref.strides = strides;
             return isContiguous || llvm::is_contained(memref.sizes, 0) ||
                    machine.fail(
                        Fault::ShapeMismatch,
                        "it collapses dimensions that are not contiguous");
           });
}

void compileByteView(Compiler &compiler, memref::ViewOp op) {
  emitView(compiler, op,
           [sizes = compiler.sizes(op.getType(), op.getSizes()),
            shift = compiler.use(op.getByteShift())](Machine &machine,
                                                     Descriptor &memref) {
             Cell aligned = Memory::advance({memref.aligned}, shift->bits);
             if (!sizes.read(machine, memref.sizes))
               return false;
             memref.aligned = aligned.bits;
             memref.strides = stridesOf(memref.sizes);
             return machine.require(*shift) && machine.require(aligned);
           });
}

void compileMemRefReshape(Compiler &compiler, memref::ReshapeOp op) {
  emitView(compiler, op,
           [operand = Shaped(compiler, op.getShape()),
            width = widthOf(op.getShape().getType())](Machine &machine,
                                                      Descriptor &memref) {
             Sizes shape;
             if (!readShape(machine, operand, width, shape) ||
                 !requireCount(machine, shape, memref.sizes))
               return false;
             memref.sizes = shape;
             memref.strides = stridesOf(shape);
             return true;
           });
}

void compileAssumeAlignment(Compiler &compiler, memref::AssumeAlignmentOp op) {
  compiler.emit([in = compiler.use(op.getMemref()), type = op.getType(),
                 alignment = op.getAlignment(),
                 bytes = compiler.elementOf(op).bytes,
                 out = compiler.define(op)](Machine &machine) {
    Descriptor memref;
    if (!memref.read(machine, in.cells, type))
      return false;
    llvm::copy(in, out.cells);
    if ((memref.aligned + (memref.offset * bytes)) % alignment != 0) {
      machine.breakPromise("the buffer has the alignment that is assumed");
      llvm::fill(out, poison);
    }
    return true;
  });
}

void compileAlignedPointer(Compiler &compiler, Operation *op) {
  compiler.emit([in = compiler.use(op->getOperand(0)),
                 type = op->getOperand(0).getType(),
                 out = compiler.define(op->getResult(0))](Machine &machine) {
    Descriptor memref;
    if (!memref.read(machine, in.cells, type))
      return false;
    *out = {machine.indexWidth == 64
                ? memref.aligned
                : machine.layouts.addresses.narrow(memref.aligned)};
    return true;
  });
}

void compileMetadata(Compiler &compiler, memref::ExtractStridedMetadataOp op) {
  Register in = compiler.use(op.getSource());
  compiler.gather(op.getBaseBuffer(),
                  {&in[Descriptor::Allocated], &in[Descriptor::Aligned],
                   compiler.constant({0}).cells});
  for (auto [at, result] : llvm::enumerate(op->getResults().drop_front()))
    compiler.alias(result, in.slice(Descriptor::Offset + at, 1));
}

} // namespace

void addMemRefViews(Handlers &handlers) {
  handlers.on({"memref.dim"}, emitDim);
  handlers.on({"memref.rank"}, emitRank);
  handlers.on({"memref.memory_space_cast", "memref.distinct_objects"},
              [](Compiler &compiler, Operation *op) {
                compiler.alias(op->getResults(),
                               compiler.take(op->getOperands()));
              });
  handlers.on({"memref.cast"}, [](Compiler &compiler, Operation *op) {
    emitView(compiler, op, [](Machine &, Descriptor &) { return true; });
  });
  handlers.on<memref::AssumeAlignmentOp>(compileAssumeAlignment);
  handlers.on<memref::SubViewOp>(compileSubview);
  handlers.on<memref::ReinterpretCastOp>(compileReinterpret);
  handlers.on<memref::ExpandShapeOp>(compileMemRefExpand);
  handlers.on<memref::CollapseShapeOp>(compileMemRefCollapse);
  handlers.on<memref::ViewOp>(compileByteView);
  handlers.on<memref::ReshapeOp>(compileMemRefReshape);
  handlers.on<memref::ExtractStridedMetadataOp>(compileMetadata);
  handlers.on<memref::TransposeOp>([](Compiler &compiler,
                                      memref::TransposeOp op) {
    emitView(compiler, op,
             [map = op.getPermutation()](Machine &, Descriptor &memref) {
               memref.sizes = applyPermutationMap<int64_t>(map, memref.sizes);
               memref.strides =
                   applyPermutationMap<int64_t>(map, memref.strides);
               return true;
             });
  });
  handlers.on({"memref.extract_aligned_pointer_as_index"},
              compileAlignedPointer);
}

} // namespace explorer::evaluate
