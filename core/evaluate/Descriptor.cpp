#include "evaluate/View.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

constexpr uint64_t highestRank = 1024;

bool storeUnranked(Machine &machine, const Descriptor &memref, Cell *cells) {
  SmallVector<Cell, 0> fields{
      {memref.allocated}, {memref.aligned}, cellOf(memref.offset)};
  for (int64_t field :
       llvm::concat<const int64_t>(memref.sizes, memref.strides))
    fields.push_back(cellOf(field));
  Layout layout = machine.layouts.descriptor(memref.sizes.size());
  uint64_t address = machine.memory.allocate(layout.bytes, Memory::Static);
  if (!address || !machine.memory.store({address}, layout, fields.data()))
    return false;
  cells[0] = {memref.sizes.size()};
  cells[1] = {address};
  return true;
}

} // namespace

bool Descriptor::read(Machine &machine, const Cell *cells, bool isRanked,
                      size_t rank) {
  SmallVector<Cell, 0> stored;
  if (!isRanked) {
    if (!machine.require(cells[0]))
      return false;
    rank = cells[0].bits;
    if (rank > highestRank)
      return machine.fail(Fault::InvalidOperand,
                          "a memref has the rank " + Twine(cells[0].index()));
    stored.resize(FirstSize + 2 * rank);
    if (!machine.memory.load(cells[1], machine.layouts.descriptor(rank),
                             stored.data()))
      return false;
    cells = stored.data();
  }
  for (size_t field = Aligned; field < FirstSize + 2 * rank; ++field)
    if (!machine.require(cells[field]))
      return false;
  allocated = cells[Allocated].bits;
  aligned = cells[Aligned].bits;
  offset = cells[Offset].index();
  sizes.resize(rank);
  strides.resize(rank);
  for (size_t dim = 0; dim < rank; ++dim) {
    sizes[dim] = cells[FirstSize + dim].index();
    strides[dim] = cells[FirstSize + rank + dim].index();
  }
  return requireSizes(machine, sizes);
}

bool Descriptor::read(Machine &machine, const Cell *cells, Type type) {
  auto ranked = dyn_cast<MemRefType>(type);
  return read(machine, cells, bool(ranked), ranked ? ranked.getRank() : 0);
}

bool Descriptor::write(Machine &machine, Cell *cells, Type type) const {
  if (!requireSizes(machine, sizes) || !requireShape(machine, sizes, type) ||
      !machine.spend(8))
    return false;
  auto ranked = dyn_cast<MemRefType>(type);
  if (!ranked)
    return storeUnranked(machine, *this, cells);

  Sizes wantedStrides;
  int64_t wantedOffset = 0;
  if (ranked.getLayout().isIdentity())
    wantedStrides = stridesOf(sizes);
  else
    (void)ranked.getStridesAndOffset(wantedStrides, wantedOffset);
  // A stride or offset that leads to no element may be anything.
  bool agrees = true;
  auto choose = [&](int64_t actual, int64_t wanted, bool matters) {
    if (ShapedType::isDynamic(wanted))
      return cellOf(actual);
    agrees &= actual == wanted || !matters;
    return cellOf(wanted);
  };
  cells[Allocated] = {allocated};
  cells[Aligned] = {aligned};
  cells[Offset] = choose(offset, wantedOffset, true);
  for (size_t dim = 0, rank = sizes.size(); dim < rank; ++dim) {
    cells[FirstSize + dim] = cellOf(sizes[dim]);
    cells[FirstSize + rank + dim] =
        choose(strides[dim], wantedStrides[dim], sizes[dim] > 1);
  }
  return agrees || llvm::is_contained(sizes, 0) ||
         machine.fail(Fault::ShapeMismatch,
                      "the strides " + listOf(strides) + " and offset " +
                          Twine(offset) + " are not those of " + textOf(type));
}

bool Descriptor::allocate(Machine &machine, Type type, ArrayRef<int64_t> shape,
                          Memory::Kind kind) {
  if (!requireSizes(machine, shape) || !requireShape(machine, shape, type))
    return false;
  sizes.assign(shape.begin(), shape.end());
  strides = stridesOf(shape);
  offset = 0;
  if (auto ranked = dyn_cast<MemRefType>(type);
      ranked && !ranked.getLayout().isIdentity()) {
    strides.clear();
    (void)ranked.getStridesAndOffset(strides, offset);
  }
  if (ShapedType::isDynamic(offset))
    offset = 0;

  // How many elements lie before the aligned pointer, and from it on. Dynamic
  // strides come last, so as to step over all that the static ones reach.
  uint64_t before = 0, after = 1;
  auto reach = [&](int64_t stride, uint64_t count) {
    uint64_t &side = stride < 0 ? before : after;
    side =
        llvm::SaturatingMultiplyAdd(llvm::AbsoluteValue(stride), count, side);
  };
  for (bool dynamic : {false, true})
    for (size_t dim = shape.size(); dim-- > 0;) {
      if (ShapedType::isDynamic(strides[dim]) != dynamic)
        continue;
      if (dynamic)
        strides[dim] = static_cast<int64_t>(before + after);
      reach(strides[dim], std::max<int64_t>(shape[dim] - 1, 0));
    }
  reach(offset, 1);
  if (llvm::is_contained(shape, 0))
    before = after = 0;

  uint64_t bytes =
      machine.layouts.find(cast<ShapedType>(type).getElementType())->bytes;
  allocated = machine.memory.allocate(
      llvm::SaturatingMultiply(llvm::SaturatingAdd(before, after), bytes),
      kind);
  aligned = allocated + before * bytes;
  if (allocated)
    machine.memory.storageOf(allocated)->contents = {type, sizes};
  return allocated != 0;
}

} // namespace explorer::evaluate
