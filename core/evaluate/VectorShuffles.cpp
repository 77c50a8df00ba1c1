// The vector ops that only move lanes. Where each goes is mostly known before
// the op runs.
#include "evaluate/Calls.h"
#include "evaluate/Lanes.h"
#include "evaluate/Trace.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// `pick` gives the source of each lane of the result.
void emitPicks(Compiler &compiler, Value result,
               function_ref<const Cell *(ArrayRef<int64_t>)> pick) {
  std::vector<const Cell *> sources;
  forEachLane(lanesOf(result),
              [&](ArrayRef<int64_t> index) { sources.push_back(pick(index)); });
  compiler.gather(result, std::move(sources));
}

void compileBroadcast(Compiler &compiler, vector::BroadcastOp op) {
  Register in = compiler.use(op.getSource());
  Sizes shape = lanesOf(op.getSource()), strides = stridesOf(shape);
  for (auto [stride, size] : llvm::zip(strides, shape))
    stride = size == 1 ? 0 : stride;
  emitPicks(compiler, op, [&](ArrayRef<int64_t> index) {
    return &in[dot(index.take_back(shape.size()), strides)];
  });
}

void compileTranspose(Compiler &compiler, vector::TransposeOp op) {
  Register in = compiler.use(op.getVector());
  Sizes strides = stridesOf(lanesOf(op.getVector())), permuted;
  for (int64_t dim : op.getPermutation())
    permuted.push_back(strides[dim]);
  emitPicks(compiler, op,
            [&](ArrayRef<int64_t> index) { return &in[dot(index, permuted)]; });
}

Sizes numbersOf(ArrayAttr array) {
  Sizes numbers;
  for (const APInt &number : array.getAsValueRange<IntegerAttr>())
    numbers.push_back(number.getSExtValue());
  return numbers;
}

// The verifiers allow strided slices no stride but 1.
void compileExtractStrided(Compiler &compiler,
                           vector::ExtractStridedSliceOp op) {
  Register in = compiler.use(op.getSource());
  Sizes strides = stridesOf(lanesOf(op.getSource()));
  uint64_t first = dot(numbersOf(op.getOffsets()), strides);
  if (first + dot(llvm::map_to_vector(lanesOf(op),
                                      [](int64_t size) { return size - 1; }),
                  strides) >=
      in.size)
    return compiler.refuse("a slice that leaves its vector");
  emitPicks(compiler, op, [&](ArrayRef<int64_t> index) {
    return &in[first + dot(index, strides)];
  });
}

void compileInsertStrided(Compiler &compiler, vector::InsertStridedSliceOp op) {
  Register whole = compiler.use(op.getDest());
  const Cell *next = compiler.use(op.getValueToStore()).cells;
  Sizes shape = lanesOf(op.getValueToStore()), strides = stridesOf(lanesOf(op));
  uint64_t first = dot(numbersOf(op.getOffsets()), strides);
  std::vector<const Cell *> sources;
  for (const Cell &cell : whole)
    sources.push_back(&cell);
  bool isInside = true;
  forEachLane(shape, [&](ArrayRef<int64_t> index) {
    uint64_t lane =
        first + dot(index, ArrayRef(strides).take_back(shape.size()));
    isInside &= lane < sources.size();
    if (isInside)
      sources[lane] = next++;
  });
  if (!isInside)
    return compiler.refuse("a slice that leaves its vector");
  compiler.gather(op, std::move(sources));
}

/// Sets the lanes whose indices are all below their bounds.
void emitMask(Compiler &compiler, Value result, const Indices &bounds) {
  Sizes shape = lanesOf(result);
  Register out = compiler.define(result);
  compiler.emit([=](Machine &machine) {
    Cell *next = out.cells;
    return forEachIndex(machine, shape, [&](ArrayRef<int64_t> index) {
      Cell lane{1};
      for (auto [dim, bound] : llvm::enumerate(bounds.cells)) {
        lane.bits &= (index.empty() ? 0 : index[dim]) < bound->index();
        lane.undefined |= bound->undefined;
      }
      *next++ = lane;
      return true;
    });
  });
  compiler.describe([=](Trace &trace) {
    Linears limits = trace.integers(bounds);
    Cell *next = out.cells;
    trace.forEachIndex(shape, [&](ArrayRef<int64_t> index) {
      bool isOn = true;
      for (auto [dim, limit] : llvm::enumerate(limits))
        isOn = isOn && trace.forms.less(index.empty() ? 0 : index[dim], limit);
      trace.setInteger(next++, isOn ? -1 : 0, 1);
    });
  });
}

void compileConstantMask(Compiler &compiler, vector::ConstantMaskOp op) {
  Indices bounds;
  ArrayRef<bool> scalable = op.getType().getScalableDims();
  for (auto [dim, size] : llvm::enumerate(op.getMaskDimSizes()))
    bounds.cells.push_back(
        compiler
            .constant(cellOf(!scalable.empty() && scalable[dim] ? size * vscale
                                                                : size))
            .cells);
  emitMask(compiler, op, bounds);
}

bool printLanes(Machine &machine, const Cell *&next, ArrayRef<int64_t> shape,
                Type type) {
  if (shape.empty())
    return printNumber(machine, *next++, type);
  for (int64_t at = 0; at < shape.front(); ++at)
    if (!machine.print({at == 0 ? "( " : ", "}) ||
        !printLanes(machine, next, shape.drop_front(), type))
      return false;
  return machine.print({" )"});
}

void compilePrint(Compiler &compiler, vector::PrintOp op) {
  if (Value source = op.getSource()) {
    Type type = getElementTypeOrSelf(source);
    Sizes shape = lanesOf(source);
    if (!canPrint(type) || !compiler.use(source).cells || shape.size() > 32 ||
        isa<BaseMemRefType>(source.getType()))
      return compiler.refuse("printing " + textOf(source.getType()));
    if (shape.empty() && isa<VectorType>(source.getType()))
      shape = {1};
    compiler.emit([=, in = compiler.use(source)](Machine &machine) {
      const Cell *next = in.cells;
      return printLanes(machine, next, shape, type);
    });
  }
  StringRef text =
      op.getStringLiteral()
          ? op.getStringLiteral()->getValue()
          : llvm::StringSwitch<StringRef>(stringifyEnum(op.getPunctuation()))
                .Case("newline", "\n")
                .Case("comma", ", ")
                .Case("open", "( ")
                .Case("close", " )")
                .Default("");
  if (!text.empty())
    compiler.emit(
        [text](Machine &machine) { return machine.print({text.str()}); });
}

} // namespace

void addVectorShuffles(Handlers &handlers) {
  using namespace vector;
  handlers.on({"vector.bitcast"}, emitBitcast);
  handlers.on({"vector.step"}, emitStep);
  handlers.on({"vector.vscale"}, emitVscale);
  handlers.on({"vector.interleave"}, emitInterleave);
  handlers.on<BroadcastOp>(compileBroadcast);
  handlers.on<TransposeOp>(compileTranspose);
  handlers.on<ExtractStridedSliceOp>(compileExtractStrided);
  handlers.on<InsertStridedSliceOp>(compileInsertStrided);
  handlers.on<ConstantMaskOp>(compileConstantMask);
  handlers.on<PrintOp>(compilePrint);
  handlers.on<CreateMaskOp>([](Compiler &compiler, CreateMaskOp op) {
    emitMask(compiler, op, compiler.indices(op.getOperands()));
  });
  handlers.on<ShapeCastOp>([](Compiler &compiler, ShapeCastOp op) {
    compiler.alias(op, compiler.use(op.getSource()));
  });
  handlers.on<FromElementsOp>([](Compiler &compiler, FromElementsOp op) {
    compiler.alias(op, flatten(compiler, op.getElements()));
  });
  handlers.on<ToElementsOp>([](Compiler &compiler, ToElementsOp op) {
    for (auto [lane, result] : llvm::enumerate(op.getElements()))
      compiler.alias(result, compiler.use(op.getSource()).slice(lane, 1));
  });
  handlers.on<ExtractOp>([](Compiler &compiler, ExtractOp op) {
    emitExtract(compiler, op, op.getSource(), op.getMixedPosition());
  });
  handlers.on<InsertOp>([](Compiler &compiler, InsertOp op) {
    emitInsert(compiler, op, op.getDest(), op.getValueToStore(),
               op.getMixedPosition());
  });
  handlers.on<ShuffleOp>([](Compiler &compiler, ShuffleOp op) {
    emitShuffle(compiler, op, op.getMask());
  });
  handlers.on<DeinterleaveOp>([](Compiler &compiler, DeinterleaveOp op) {
    emitDeinterleave(compiler, op.getSource(), op.getRes1(), 0, 1);
    emitDeinterleave(compiler, op.getSource(), op.getRes2(), 1, 1);
  });
  handlers.on<ScalableExtractOp>([](Compiler &compiler, ScalableExtractOp op) {
    emitSubvector(compiler, op, op.getSource(), {}, op.getPos());
  });
  handlers.on<ScalableInsertOp>([](Compiler &compiler, ScalableInsertOp op) {
    emitSubvector(compiler, op, op.getDest(), op.getValueToStore(),
                  op.getPos());
  });
}

} // namespace explorer::evaluate
