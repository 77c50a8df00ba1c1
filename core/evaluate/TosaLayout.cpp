// TOSA's ops that only move elements.
#include "evaluate/Concat.h"
#include "evaluate/Tosa.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// In a shape operand, the dialect takes this for a size that is not given.
constexpr int64_t notGiven = -1;

bool requireGiven(Machine &machine, ArrayRef<int64_t> amounts) {
  return !llvm::is_contained(amounts, notGiven) ||
         machine.unsupported("an amount of -1 is not supported");
}

void compileTosaReshape(Compiler &compiler, Operation *op) {
  const Tensor *source = compiler.use(op->getOperand(0)).tensor;
  emitTosa(compiler, op, [source](TosaCall &call) {
    Sizes shape = call.in.back().sizes;
    if (auto *rest = llvm::find(shape, notGiven); rest != shape.end()) {
      *rest = 1;
      *rest = static_cast<int64_t>(countOf(source->shape) /
                                   std::max<uint64_t>(countOf(shape), 1));
    }
    Tensor &result = *call.results.front().tensor;
    result = *source;
    result.shape = shape;
    return requireSizes(call.machine, shape) &&
           requireCount(call.machine, shape, source->shape) &&
           requireShape(call.machine, shape, call.op->getResult(0).getType());
  });
}

bool runSlice(TosaCall &call) {
  View view = call.in[0];
  Slice slice{call.in[1].sizes, call.in[2].sizes, Sizes(view.sizes.size(), 1)};
  if (!call.requireRanks({slice.offsets.size()}) ||
      !call.requireRanks({slice.sizes.size()}))
    return false;
  for (auto [size, start, whole] :
       llvm::zip(slice.sizes, slice.offsets, view.sizes))
    if (size == notGiven && start >= 0)
      size = whole - start;
  return call.require(!llvm::is_contained(slice.sizes, 0), "an empty slice") &&
         view.narrow(call.machine, slice) && call.copy(view, slice.sizes);
}

bool runTile(TosaCall &call) {
  const View &source = call.in[0];
  const Sizes &multiples = call.in[1].sizes;
  if (!call.requireRanks({multiples.size()}) ||
      !requireGiven(call.machine, multiples))
    return false;
  View repeated = source;
  repeated.sizes.clear();
  repeated.strides.clear();
  Sizes shape;
  for (auto [multiple, size, stride] :
       llvm::zip(multiples, source.sizes, source.strides)) {
    if (!call.require(multiple > 0, "a multiple"))
      return false;
    repeated.sizes.append({multiple, size});
    repeated.strides.append({0, stride});
    shape.push_back(static_cast<int64_t>(countOf({multiple, size})));
  }
  return call.copy(repeated, shape);
}

bool runPad(TosaCall &call) {
  const View &source = call.in[0];
  const Sizes &padding = call.in[1].sizes;
  Slice inner{{}, source.sizes, Sizes(source.sizes.size(), 1)};
  if (!call.requireRanks({padding.size() / 2}) ||
      !requireGiven(call.machine, padding) ||
      !requireSizes(call.machine, padding))
    return false;
  Sizes shape;
  for (auto [dim, size] : llvm::enumerate(source.sizes)) {
    inner.offsets.push_back(padding[2 * dim]);
    shape.push_back(static_cast<int64_t>(llvm::SaturatingAdd<uint64_t>(
        size, padding[2 * dim], padding[2 * dim + 1])));
  }
  Cell filler;
  View out;
  return call.readScalar(2, filler) && call.make(shape, out) &&
         out.fill(call.machine, &filler) && out.narrow(call.machine, inner) &&
         source.copyTo(call.machine, out);
}

bool runReverse(TosaCall &call) {
  uint32_t axis = cast<tosa::ReverseOp>(call.op).getAxis();
  return call.requireAxis(axis) &&
         call.copy(reversed(call.in[0], axis), call.in[0].sizes);
}

bool runTranspose(TosaCall &call) {
  ArrayRef<int32_t> order = cast<tosa::TransposeOp>(call.op).getPerms();
  if (!call.requireRanks({order.size()}))
    return false;
  View view = call.in[0];
  for (auto [dim, from] : llvm::enumerate(order)) {
    view.sizes[dim] = call.in[0].sizes[from];
    view.strides[dim] = call.in[0].strides[from];
  }
  return call.copy(view, view.sizes);
}

/// For each index, which is the second operand's, gives `move` the row of
/// `table` that it names and the row of `listed` at its own place.
bool forEachRow(TosaCall &call, const View &table, const View &listed,
                function_ref<bool(const View &, const View &)> move) {
  Machine &machine = call.machine;
  const View &indices = call.in[1];
  unsigned width = widthOf(call.op->getOperand(1).getType());
  auto rowOf = [](View view, int64_t batch, int64_t row) {
    view.origin = view.offsetOf({batch, row});
    view.sizes = {view.sizes.back()};
    view.strides = {view.strides.back()};
    return view;
  };
  return requireShape(machine, listed.sizes,
                      {table.sizes[0], indices.sizes[1], table.sizes[2]}) &&
         requireShape(machine, indices.sizes,
                      {table.sizes[0], ShapedType::kDynamic}) &&
         forEachIndex(machine, indices.sizes, [&](ArrayRef<int64_t> at) {
           Cell index;
           if (!indices.load(machine, indices.offsetOf(at), &index) ||
               !machine.require(index) || !machine.spend(16))
             return false;
           int64_t row = llvm::SignExtend64(index.bits, width);
           return requireIndex(machine, {at[0], row, 0}, table.sizes) &&
                  move(rowOf(table, at[0], row), rowOf(listed, at[0], at[1]));
         });
}

bool runGather(TosaCall &call) {
  const View &values = call.in[0];
  View out;
  return call.requireRanks({3, 2}) &&
         call.make({values.sizes[0], call.in[1].sizes[1], values.sizes[2]},
                   out) &&
         forEachRow(call, values, out, [&](const View &from, const View &to) {
           return from.copyTo(call.machine, to);
         });
}

bool runScatter(TosaCall &call) {
  View out;
  llvm::DenseSet<uint64_t> written;
  return call.requireRanks({3, 2, 3}) && call.make(call.in[0].sizes, out) &&
         call.in[0].copyTo(call.machine, out) &&
         forEachRow(call, out, call.in[2],
                    [&](const View &to, const View &from) {
                      return call.require(written.insert(to.origin).second,
                                          "a repeated index") &&
                             from.copyTo(call.machine, to);
                    });
}

template <bool (*Run)(TosaCall &)>
void compileMove(Compiler &compiler, Operation *op) {
  emitTosa(compiler, op, Run);
}

} // namespace

void addTosaLayout(Handlers &handlers) {
  handlers.on({"tosa.reshape", "tosa.identity"}, compileTosaReshape);
  handlers.on({"tosa.slice"}, compileMove<runSlice>);
  handlers.on({"tosa.tile"}, compileMove<runTile>);
  handlers.on({"tosa.pad"}, compileMove<runPad>);
  handlers.on({"tosa.reverse"}, compileMove<runReverse>);
  handlers.on({"tosa.transpose"}, compileMove<runTranspose>);
  handlers.on({"tosa.gather"}, compileMove<runGather>);
  handlers.on({"tosa.scatter"}, compileMove<runScatter>);
  handlers.on<tosa::ConcatOp>([](Compiler &compiler, tosa::ConcatOp op) {
    emitConcat(compiler, op, op.getAxis());
  });
}

} // namespace explorer::evaluate
