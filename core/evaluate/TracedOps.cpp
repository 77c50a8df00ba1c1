// How a trace follows the ops that address memory and tensors. Each does what
// its handler does, and fails where that would meet a fault or break a promise.
#include "evaluate/Trace.h"
#include "evaluate/View.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

void describe(Compiler &compiler, memref::SubViewOp op) {
  compiler.describe([source = Shaped(compiler, op.getSource()),
                     slice = SliceOperands(compiler, op),
                     in = compiler.use(op.getSource()), out = compiler.use(op),
                     dropped = op.getDroppedDims(),
                     type = op.getType()](Trace &trace) {
    trace.describe(trace.narrow(source.open(trace), slice, dropped), in, out,
                   type);
  });
}

void describe(Compiler &compiler, memref::CastOp op) {
  auto type = dyn_cast<MemRefType>(op.getType());
  if (type)
    compiler.describe([type, source = Shaped(compiler, op.getSource()),
                       in = compiler.use(op.getSource()),
                       out = compiler.use(op)](Trace &trace) {
      trace.describe(source.open(trace), in, out, type);
    });
}

void describe(Compiler &compiler, memref::ReinterpretCastOp op) {
  compiler.describe([source = Shaped(compiler, op.getSource()),
                     slice = SliceOperands(compiler, op),
                     in = compiler.use(op.getSource()), out = compiler.use(op),
                     type = op.getType()](Trace &trace) {
    TracedView view = source.open(trace);
    view.origin = trace.integers(slice.offsets).front();
    view.sizes = trace.integers(slice.sizes);
    view.strides = trace.pin(trace.integers(slice.strides));
    trace.describe(view, in, out, type);
  });
}

void describe(Compiler &compiler, memref::CopyOp op) {
  compiler.describe([source = Shaped(compiler, op.getSource()),
                     target = Shaped(compiler, op.getTarget())](Trace &trace) {
    TracedView from = source.open(trace), to = target.open(trace);
    // Bufferization leaves copies of a view to itself. Any others within one
    // buffer might overlap.
    auto numberOf = [&](const TracedView &view) {
      return Memory::numberOf(trace.forms.valueOf(view.pointer));
    };
    if (numberOf(from) == numberOf(to)) {
      trace.forms.require(trace.forms.add(from.pointer, to.pointer, -1), 0, 0);
      trace.forms.require(trace.forms.add(from.origin, to.origin, -1), 0, 0);
      if (from.strides != to.strides)
        trace.fail();
    }
    trace.copy(from, to);
  });
}

void describeDim(Compiler &compiler, Operation *op) {
  compiler.describe([source = Shaped(compiler, op->getOperand(0)),
                     dim = compiler.use(op->getOperand(1)).cells,
                     out = compiler.use(op->getResult(0)).cells](Trace &trace) {
    Linears sizes = source.open(trace).sizes;
    uint64_t at = trace.forms.pin(trace.integer(dim));
    if (at >= sizes.size())
      return trace.fail();
    trace.setInteger(out, sizes[at]);
  });
}

void describe(Compiler &compiler, tensor::ExtractOp op) {
  compiler.describe([source = Shaped(compiler, op.getTensor()),
                     indices = compiler.indices(op.getIndices()),
                     out = compiler.use(op).cells](Trace &trace) {
    trace.access(Access::Read, source.open(trace), trace.integers(indices),
                 out);
  });
}

void describe(Compiler &compiler, tensor::InsertOp op) {
  compiler.describe([dest = compiler.take(op.getDest()),
                     out = compiler.use(op).tensor,
                     element = &compiler.elementOf(op),
                     indices = compiler.indices(op.getIndices()),
                     in = compiler.use(op.getScalar()).cells](Trace &trace) {
    trace.access(Access::Write, trace.overwrite(dest, out, *element),
                 trace.integers(indices), in);
  });
}

void describe(Compiler &compiler, tensor::ExtractSliceOp op) {
  compiler.describe([source = Shaped(compiler, op.getSource()),
                     slice = SliceOperands(compiler, op),
                     dropped = op.getDroppedDims(), type = op.getType(),
                     out = compiler.use(op).tensor](Trace &trace) {
    TracedView view = trace.narrow(source.open(trace), slice, dropped);
    trace.requireShape(view.sizes, type.getShape());
    trace.setTensor(out, view);
  });
}

void describe(Compiler &compiler, tensor::InsertSliceOp op) {
  compiler.describe([source = Shaped(compiler, op.getSource()),
                     slice = SliceOperands(compiler, op),
                     dropped = op.getDroppedDims(),
                     dest = compiler.take(op.getDest()),
                     out = compiler.use(op).tensor](Trace &trace) {
    TracedView from = trace.isolate(source.open(trace));
    trace.copy(from, trace.narrow(trace.overwrite(dest, out, *from.element),
                                  slice, dropped));
  });
}

void describe(Compiler &compiler, tensor::EmptyOp op) {
  compiler.describe([sizes = compiler.sizes(op.getType(), op.getDynamicSizes()),
                     element = &compiler.elementOf(op),
                     out = compiler.use(op).tensor](Trace &trace) {
    trace.setTensor(out, trace.makeTensor(trace.integers(sizes), *element));
  });
}

void describe(Compiler &compiler, tensor::CastOp op) {
  if (auto type = dyn_cast<RankedTensorType>(op.getType()))
    compiler.describe([type, source = Shaped(compiler, op.getSource()),
                       out = compiler.use(op).tensor](Trace &trace) {
      TracedView view = source.open(trace);
      trace.requireShape(view.sizes, type.getShape());
      trace.setTensor(out, view);
    });
}

/// Between static shapes, which the verifier has compared.
void describeReshape(Compiler &compiler, Operation *op) {
  auto from = cast<ShapedType>(op->getOperand(0).getType());
  auto to = cast<ShapedType>(op->getResult(0).getType());
  if (!from.hasStaticShape() || !to.hasStaticShape())
    return;
  compiler.describe(
      [to, source = Shaped(compiler, op->getOperand(0)),
       out = compiler.use(op->getResult(0)).tensor](Trace &trace) {
        TracedView view = source.open(trace);
        if (!view.isWhole)
          view = trace.clone(view);
        view.sizes.assign(to.getShape().begin(), to.getShape().end());
        view.strides = stridesOf(to.getShape());
        trace.setTensor(out, view);
      });
}

void describe(Compiler &compiler, affine::AffineDelinearizeIndexOp op) {
  compiler.describe([basis = compiler.indices(op.getMixedBasis()),
                     in = compiler.use(op.getLinearIndex()).cells,
                     out = compiler.indices(op.getResults())](Trace &trace) {
    Forms &forms = trace.forms;
    Sizes sizes = trace.pin(trace.integers(basis));
    Linear rest = trace.integer(in), product = 1;
    for (const Cell *cell : llvm::reverse(llvm::drop_begin(out.cells))) {
      int64_t size = sizes.pop_back_val();
      if (size <= 0)
        return trace.fail();
      Linear quotient = forms.divide(rest, size);
      trace.setInteger(cell, forms.add(rest, quotient, -size));
      rest = quotient;
      product = forms.scale(product, size);
    }
    if (!sizes.empty())
      forms.requireBelow(rest, sizes.front());
    trace.setInteger(out.cells.front(), rest);
  });
}

void describe(Compiler &compiler, affine::AffineLinearizeIndexOp op) {
  compiler.describe([basis = compiler.indices(op.getMixedBasis()),
                     in = compiler.indices(op.getMultiIndex()),
                     out = compiler.use(op).cells,
                     isDisjoint = op.getDisjoint()](Trace &trace) {
    Linears sizes = trace.integers(basis), index = trace.integers(in);
    if (sizes.size() == index.size())
      trace.forms.requireBelow(index.front(), sizes.front());
    Linear sum = index.front();
    for (auto [at, size] :
         llvm::zip(llvm::drop_begin(index),
                   ArrayRef(sizes).take_back(index.size() - 1))) {
      if (isDisjoint)
        trace.forms.requireBelow(at, size);
      sum = trace.forms.add(at, sum, trace.forms.pin(size));
    }
    trace.setInteger(out, sum);
  });
}

void describeAccess(Compiler &compiler, Access access, Value pointer,
                    Value value) {
  compiler.describe([access, address = compiler.use(pointer).cells,
                     layout = &compiler.layoutOf(value.getType()),
                     cells = compiler.use(value).cells](Trace &trace) {
    trace.access(access, trace.integer(address), *layout, cells);
  });
}

/// `others` is null for a store.
void describeMasked(Compiler &compiler, Access access, Value pointer,
                    Value vector, Value mask, Value others) {
  compiler.describe(
      [access, address = compiler.use(pointer).cells,
       element = &compiler.elementOf(vector), lanes = compiler.use(vector),
       mask = compiler.use(mask),
       others = others ? compiler.use(others).cells : nullptr](Trace &trace) {
        for (size_t lane = 0; lane < lanes.size; ++lane)
          if (trace.truth(&mask[lane]))
            trace.access(
                access,
                trace.forms.add(trace.integer(address),
                                static_cast<int64_t>(lane * element->bytes)),
                *element, &lanes[lane]);
          else if (access == Access::Read)
            trace.write(&lanes[lane],
                        others ? trace.read(others + lane) : Symbol());
      });
}

} // namespace

void describeOp(Compiler &compiler, Operation *op) {
  llvm::TypeSwitch<Operation *>(op)
      .Case<memref::SubViewOp, memref::CastOp, memref::ReinterpretCastOp,
            memref::CopyOp, tensor::ExtractOp, tensor::InsertOp,
            tensor::ExtractSliceOp, tensor::InsertSliceOp, tensor::EmptyOp,
            tensor::CastOp, affine::AffineDelinearizeIndexOp,
            affine::AffineLinearizeIndexOp>(
          [&](auto known) { describe(compiler, known); })
      .Case<memref::DimOp, tensor::DimOp>(
          [&](auto) { describeDim(compiler, op); })
      .Case<tensor::CollapseShapeOp, tensor::ExpandShapeOp>(
          [&](auto) { describeReshape(compiler, op); })
      .Case<cf::AssertOp, LLVM::AssumeOp>([&](auto) {
        compiler.describe(
            [holds = compiler.use(op->getOperand(0)).cells](Trace &trace) {
              if (!trace.truth(holds))
                trace.fail();
            });
      })
      .Case([&](LLVM::LoadOp load) {
        if (load.getOrdering() == LLVM::AtomicOrdering::not_atomic)
          describeAccess(compiler, Access::Read, load.getAddr(), load);
      })
      .Case([&](LLVM::StoreOp store) {
        if (store.getOrdering() == LLVM::AtomicOrdering::not_atomic)
          describeAccess(compiler, Access::Write, store.getAddr(),
                         store.getValue());
      })
      .Case([&](LLVM::MaskedLoadOp load) {
        describeMasked(compiler, Access::Read, load.getData(), load,
                       load.getMask(), load.getPassThru());
      })
      .Case([&](LLVM::MaskedStoreOp store) {
        describeMasked(compiler, Access::Write, store.getData(),
                       store.getValue(), store.getMask(), {});
      });
}

} // namespace explorer::evaluate
