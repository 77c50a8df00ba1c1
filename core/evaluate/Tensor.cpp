#include "evaluate/Concat.h"
#include "evaluate/Trace.h"
#include "evaluate/View.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// `change` takes the machine and the first operand's shape, and turns that
/// into the result's. The elements stay as they are.
template <typename Change>
void emitReshape(Compiler &compiler, Operation *op, const Change &change) {
  compiler.emit(
      [change, in = compiler.take(op->getOperand(0)),
       type = op->getResult(0).getType(),
       out = compiler.define(op->getResult(0)).tensor](Machine &machine) {
        *out = in.takeTensor();
        return change(machine, out->shape) &&
               requireShape(machine, out->shape, type);
      });
}

/// Gives a region each index for which `wanted` holds, and stores its results.
bool generate(Machine &machine, const Body &body, const View &view,
              function_ref<bool(ArrayRef<int64_t>)> wanted) {
  return forEachIndex(machine, view.sizes, [&](ArrayRef<int64_t> index) {
    if (!wanted(index))
      return true;
    for (auto [argument, at] : llvm::zip(body.arguments, index))
      *argument = cellOf(at);
    return machine.run(body) && view.store(machine, view.offsetOf(index),
                                           body.results.front().cells);
  });
}

/// Where an element lies, or null if it is outside.
Bytes findElement(Machine &machine, const Tensor &tensor,
                  const Indices &indices, const Layout &element,
                  Access access) {
  Sizes index;
  if (!indices.read(machine, index) ||
      !requireIndex(machine, index, tensor.shape))
    return {};
  uint64_t at = 0;
  for (auto [position, size] : llvm::zip(index, tensor.shape))
    at = at * size + position;
  return tensor.storage->find(at * element.bytes, element.extent, access);
}

void compileExtract(Compiler &compiler, tensor::ExtractOp op) {
  compiler.emit([in = compiler.use(op.getTensor()).tensor,
                 indices = compiler.indices(op.getIndices()),
                 element = &compiler.elementOf(op.getTensor()),
                 out = compiler.define(op)](Machine &machine) {
    Bytes bytes = findElement(machine, *in, indices, *element, Access::Read);
    if (bytes)
      element->load(bytes, out.cells);
    return bool(bytes);
  });
}

void compileInsert(Compiler &compiler, tensor::InsertOp op) {
  compiler.emit([in = compiler.take(op.getDest()),
                 value = compiler.use(op.getScalar()),
                 indices = compiler.indices(op.getIndices()),
                 element = &compiler.elementOf(op),
                 out = compiler.define(op).tensor](Machine &machine) {
    *out = in.takeTensor();
    if (!makeWritable(machine, *out))
      return false;
    Bytes bytes = findElement(machine, *out, indices, *element, Access::Write);
    if (bytes)
      element->store(bytes, value.cells);
    return bool(bytes);
  });
}

Sizes without(const llvm::SmallBitVector &dropped, ArrayRef<int64_t> sizes) {
  Sizes kept;
  for (auto [dim, size] : llvm::enumerate(sizes))
    if (!dropped[dim])
      kept.push_back(size);
  return kept;
}

void compileExtractSlice(Compiler &compiler, tensor::ExtractSliceOp op) {
  compiler.emit([source = Shaped(compiler, op.getSource()),
                 operands = SliceOperands(compiler, op),
                 dropped = op.getDroppedDims(), type = op.getType(),
                 out = compiler.define(op).tensor](Machine &machine) {
    Slice slice;
    View view;
    if (!operands.read(machine, slice) || !source.open(machine, view) ||
        !view.narrow(machine, slice) || !view.copyTo(machine, *out))
      return false;
    out->shape = without(dropped, slice.sizes);
    return requireShape(machine, out->shape, type);
  });
}

template <typename Op>
void compileInsertSlice(Compiler &compiler, Op op) {
  Register dest = compiler.use(op.getDest());
  Tensor *out = dest.tensor;
  if (op->getNumResults() == 1) {
    Register result = compiler.define(op->getResult(0));
    compiler.move(compiler.take(op.getDest()), result);
    out = result.tensor;
  }
  compiler.emit(
      [out, in = compiler.use(op.getSource()).tensor,
       operands = SliceOperands(compiler, op), dropped = op.getDroppedDims(),
       element = &compiler.elementOf(op.getSource())](Machine &machine) {
        Slice slice;
        if (!operands.read(machine, slice) ||
            !requireShape(machine, in->shape, without(dropped, slice.sizes)))
          return false;
        View from(Tensor{in->storage, slice.sizes}, *element);
        if (!machine.spend(16) || !makeWritable(machine, *out))
          return false;
        View to(*out, *element);
        return to.narrow(machine, slice) && from.copyTo(machine, to);
      });
}

void compilePad(Compiler &compiler, tensor::PadOp op) {
  Shaped source(compiler, op.getSource());
  Indices low = compiler.indices(op.getMixedLowPad()),
          high = compiler.indices(op.getMixedHighPad());
  const Body *body = &compiler.body(op.getRegion());
  RankedTensorType type = op.getResultType();
  Tensor *out = compiler.define(op).tensor;
  compiler.emit([=](Machine &machine) {
    View from;
    Slice inner;
    Sizes shape;
    if (!source.open(machine, from) || !low.read(machine, inner.offsets) ||
        !high.read(machine, shape))
      return false;
    if (llvm::any_of(llvm::concat<int64_t>(inner.offsets, shape),
                     [](int64_t amount) { return amount < 0; }))
      return machine.fail(Fault::InvalidOperand, "the padding is negative");
    inner.sizes = from.sizes;
    inner.strides.assign(shape.size(), 1);
    for (auto [size, before, inside] :
         llvm::zip(shape, inner.offsets, inner.sizes))
      size = static_cast<int64_t>(
          llvm::SaturatingAdd<uint64_t>(size, before, inside));
    Tensor padded;
    if (!requireShape(machine, shape, type) ||
        !makeTensor(machine, shape, *from.element, padded))
      return false;
    View to(padded, *from.element);
    auto isPadding = [&](ArrayRef<int64_t> index) {
      for (auto [at, before, inside] :
           llvm::zip(index, inner.offsets, inner.sizes))
        if (at < before || at - before >= inside)
          return true;
      return false;
    };
    *out = padded;
    return generate(machine, *body, to, isPadding) &&
           to.narrow(machine, inner) && from.copyTo(machine, to);
  });
  compiler.describe([=](Trace &trace) {
    TracedView padded = trace.pad(source.open(trace), trace.integers(low),
                                  trace.integers(high), *body);
    trace.requireShape(padded.sizes, type.getShape());
    trace.setTensor(out, padded);
  });
}

void addReshapes(Handlers &handlers) {
  handlers.on(
      {"tensor.cast", "tensor.bitcast"}, [](Compiler &compiler, Operation *op) {
        emitReshape(compiler, op, [](Machine &, Sizes &) { return true; });
      });
  handlers.on<tensor::CollapseShapeOp>(
      [](Compiler &compiler, tensor::CollapseShapeOp op) {
        emitReshape(compiler, op,
                    [groups = op.getReassociationIndices()](Machine &machine,
                                                            Sizes &shape) {
                      Sizes old = std::exchange(shape, collapse(shape, groups));
                      return requireCount(machine, shape, old);
                    });
      });
  handlers.on<tensor::ExpandShapeOp>([](Compiler &compiler,
                                        tensor::ExpandShapeOp op) {
    emitReshape(compiler, op,
                [sizes = compiler.indices(op.getMixedOutputShape()),
                 groups = op.getReassociationIndices()](Machine &machine,
                                                        Sizes &shape) {
                  Sizes old = shape;
                  return sizes.read(machine, shape) &&
                         requireSizes(machine, shape) &&
                         requireShape(machine, collapse(shape, groups), old) &&
                         requireCount(machine, shape, old);
                });
  });
  handlers.on<tensor::ReshapeOp>([](Compiler &compiler, tensor::ReshapeOp op) {
    emitReshape(compiler, op,
                [operand = Shaped(compiler, op.getShape()),
                 width = widthOf(op.getShape().getType())](Machine &machine,
                                                           Sizes &shape) {
                  Sizes old = std::exchange(shape, {});
                  return readShape(machine, operand, width, shape) &&
                         requireCount(machine, shape, old);
                });
  });
}

} // namespace

void addTensor(Handlers &handlers) {
  addReshapes(handlers);
  handlers.exits({"tensor.yield"});
  handlers.on({"tensor.dim"}, emitDim);
  handlers.on({"tensor.rank"}, emitRank);
  handlers.on<tensor::ExtractOp>(compileExtract);
  handlers.on<tensor::InsertOp>(compileInsert);
  handlers.on<tensor::ExtractSliceOp>(compileExtractSlice);
  handlers.on<tensor::InsertSliceOp>(compileInsertSlice);
  handlers.on<tensor::ParallelInsertSliceOp>(compileInsertSlice);
  handlers.on<tensor::PadOp>(compilePad);
  handlers.on<tensor::ConcatOp>([](Compiler &compiler, tensor::ConcatOp op) {
    emitConcat(compiler, op, op.getDim());
  });
  handlers.on<tensor::EmptyOp>([](Compiler &compiler, tensor::EmptyOp op) {
    emitEmpty(compiler, op, op.getDynamicSizes());
  });
  handlers.on<tensor::SplatOp>([](Compiler &compiler, tensor::SplatOp op) {
    compiler.emit([out = emitEmpty(compiler, op, op.getDynamicSizes()),
                   element = &compiler.elementOf(op),
                   value = compiler.use(op.getInput())](Machine &machine) {
      return View(*out, *element).fill(machine, value.cells);
    });
  });
  handlers.on<tensor::FromElementsOp>([](Compiler &compiler,
                                         tensor::FromElementsOp op) {
    compiler.emit([out = emitEmpty(compiler, op, {}),
                   element = &compiler.elementOf(op),
                   values = compiler.take(op.getElements())](Machine &machine) {
      for (auto [at, value] : llvm::enumerate(values))
        element->store(out->storage->bytes() + at * element->bytes,
                       value.cells);
      return machine.spend(values.size());
    });
  });
  handlers.on<tensor::GenerateOp>(
      [](Compiler &compiler, tensor::GenerateOp op) {
        compiler.emit([out = emitEmpty(compiler, op, op.getDynamicExtents()),
                       element = &compiler.elementOf(op),
                       body = &compiler.body(op.getBody())](Machine &machine) {
          return generate(machine, *body, View(*out, *element),
                          [](auto) { return true; });
        });
      });
}

} // namespace explorer::evaluate
