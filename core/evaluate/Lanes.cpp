#include "evaluate/Lanes.h"

#include "evaluate/Trace.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// The first lane at a position, or nothing if that is outside.
std::optional<size_t> laneAt(Meter &meter, const Indices &position,
                             const Sizes &shape, size_t size) {
  size_t lane = 0;
  for (auto [at, limit] : llvm::zip(position.cells, shape)) {
    if (meter.settle(*at).undefined || at->bits >= static_cast<uint64_t>(limit))
      return std::nullopt;
    lane = lane * limit + at->bits;
  }
  return lane * size;
}

/// Whether the cells hold their values already.
bool isKnown(ArrayRef<OpFoldResult> position) {
  return llvm::all_of(position, [](OpFoldResult at) {
    auto value = dyn_cast<Value>(at);
    Operation *op = value ? value.getDefiningOp() : nullptr;
    return !value || (op && op->hasTrait<OpTrait::ConstantLike>());
  });
}

} // namespace

void emitReplace(Compiler &compiler, Value result, Register whole,
                 Register part, size_t first) {
  if (part.size == whole.size)
    return compiler.alias(result, part);
  Cell *out = compiler.define(result).cells;
  compiler.emit([=](Machine &) {
    std::copy_n(whole.cells, whole.size, out);
    std::copy_n(part.cells, part.size, out + first);
  });
  compiler.describe([=](Trace &trace) {
    trace.copy(whole.cells, whole.size, out);
    trace.copy(part.cells, part.size, out + first);
  });
}

void emitExtract(Compiler &compiler, Value result, Value vector,
                 ArrayRef<OpFoldResult> position) {
  Register in = compiler.use(vector);
  Indices indices = compiler.indices(position);
  Sizes shape = lanesOf(vector);
  size_t size = compiler.layoutOf(result.getType()).cells;
  if (auto first = laneAt(compiler.machine, indices, shape, size);
      first && isKnown(position))
    return compiler.alias(result, in.slice(*first, size));
  compiler.emit([=, out = compiler.define(result)](Machine &machine) {
    if (std::optional<size_t> first = laneAt(machine, indices, shape, size))
      std::copy_n(&in[*first], size, out.cells);
    else
      llvm::fill(out, poison);
  });
}

void emitInsert(Compiler &compiler, Value result, Value vector, Value inserted,
                ArrayRef<OpFoldResult> position) {
  Register whole = compiler.use(vector), part = compiler.use(inserted);
  Indices indices = compiler.indices(position);
  Sizes shape = lanesOf(vector);
  if (auto first = laneAt(compiler.machine, indices, shape, part.size);
      first && isKnown(position))
    return emitReplace(compiler, result, whole, part, *first);
  compiler.emit([=, out = compiler.define(result)](Machine &machine) {
    std::optional<size_t> first = laneAt(machine, indices, shape, part.size);
    if (!first)
      return llvm::fill(out, poison);
    llvm::copy(whole, out.cells);
    llvm::copy(part, &out[*first]);
  });
}

void emitSubvector(Compiler &compiler, Value result, Value vector, Value part,
                   uint64_t position) {
  auto type = cast<VectorType>((part ? part : result).getType());
  uint64_t first = llvm::SaturatingMultiply<uint64_t>(
      position, type.isScalable() ? vscale : 1);
  Register whole = compiler.use(vector);
  size_t size = compiler.layoutOf(type).cells;
  if (first > whole.size || size > whole.size - first)
    compiler.define(result);
  else if (part)
    emitReplace(compiler, result, whole, compiler.use(part), first);
  else
    compiler.alias(result, whole.slice(first, size));
}

void emitShuffle(Compiler &compiler, Operation *op, ArrayRef<int64_t> rows) {
  Register first = compiler.use(op->getOperand(0)),
           second = compiler.use(op->getOperand(1));
  Value result = op->getResult(0);
  Sizes shape = lanesOf(result);
  size_t size = countOf(ArrayRef(shape).drop_front());
  const Cell *none = compiler.constant(poison).cells;
  std::vector<const Cell *> sources;
  // A scalable shuffle is a splat, which names only its least number of rows.
  for (int64_t at = 0; at < shape.front(); ++at)
    for (size_t inner = 0; inner < size; ++inner) {
      size_t lane = rows[at % rows.size()] * size + inner;
      sources.push_back(lane < first.size ? &first[lane]
                        : lane - first.size < second.size
                            ? &second[lane - first.size]
                            : none);
    }
  compiler.gather(result, std::move(sources));
}

void emitStep(Compiler &compiler, Operation *op) {
  Value result = op->getResult(0);
  uint64_t mask = llvm::maxUIntN(std::min(widthOf(result.getType()), 64U));
  for (auto [lane, cell] : llvm::enumerate(compiler.define(result)))
    cell = {lane & mask};
}

void emitVscale(Compiler &compiler, Operation *op) {
  compiler.alias(op->getResult(0), compiler.constant(cellOf(vscale)));
}

void emitInterleave(Compiler &compiler, Operation *op) {
  Registers in = compiler.take(op->getOperands());
  std::vector<const Cell *> sources;
  for (size_t lane = 0; lane < in.front().size; ++lane)
    for (Register operand : in)
      sources.push_back(&operand[lane]);
  compiler.gather(op->getResult(0), std::move(sources));
}

void emitDeinterleave(Compiler &compiler, Value source, Value result,
                      size_t first, size_t count) {
  Register in = compiler.use(source);
  std::vector<const Cell *> sources;
  for (size_t start = first; start < first + count; ++start)
    for (size_t lane = start; lane < in.size; lane += 2)
      sources.push_back(&in[lane]);
  compiler.gather(result, std::move(sources));
}

} // namespace explorer::evaluate
