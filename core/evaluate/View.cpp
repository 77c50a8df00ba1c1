#include "evaluate/View.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// False if a word may be only partly undefined, or is frozen.
template <typename T>
bool accessWords(Bytes first, Access access, int64_t stride, Register cells) {
  auto place = [&](int64_t at) {
    return Bytes{first.data + (at * stride), first.marks + (at * stride),
                 first.details ? first.details + (at * stride) : nullptr};
  };
  auto count = static_cast<int64_t>(cells.size);
  uint32_t marks = 0;
  if (access == Access::Read)
    for (int64_t at = 0; at < count; ++at)
      marks |= (cells[at] = Layout::loadWord<T>(place(at))).undefined;
  else
    for (int64_t at = 0; at < count; marks |= cells[at++].undefined)
      Layout::storeWord<T>(place(at), cells[at]);
  return marks <= Cell::Poison;
}

bool fillTensor(Meter &meter, ArrayRef<int64_t> shape, const Layout &element,
                Tensor &result, StorageRef (*make)(Meter &, uint64_t)) {
  if (!requireSizes(meter, shape))
    return false;
  result = {nullptr, Sizes(shape)};
  result.storage = make(
      meter, llvm::SaturatingMultiply(countOf(result.shape), element.bytes));
  return bool(result.storage);
}

} // namespace

bool forEachIndex(Meter &meter, ArrayRef<int64_t> shape,
                  function_ref<bool(ArrayRef<int64_t>)> visit) {
  uint64_t count = countOf(shape);
  if (!meter.spend(count))
    return false;
  for (Sizes index(shape.size()); count > 0; --count) {
    if (!visit(index))
      return false;
    for (size_t dim = shape.size(); dim-- > 0; index[dim] = 0)
      if (++index[dim] < shape[dim])
        break;
  }
  return true;
}

void forEachLane(ArrayRef<int64_t> shape,
                 function_ref<void(ArrayRef<int64_t>)> visit) {
  Meter unlimited;
  unlimited.fuel = UINT64_MAX;
  forEachIndex(unlimited, shape, [&](ArrayRef<int64_t> index) {
    visit(index);
    return true;
  });
}

uint64_t dot(ArrayRef<int64_t> index, ArrayRef<int64_t> strides) {
  uint64_t sum = 0;
  for (size_t dim = 0; dim < index.size(); ++dim)
    sum += times(index[dim], strides[dim]);
  return sum;
}

bool requireSizes(Meter &meter, ArrayRef<int64_t> sizes) {
  return llvm::all_of(sizes, [](int64_t size) { return size >= 0; }) ||
         meter.fail(Fault::InvalidOperand,
                    "the shape " + listOf(sizes) + " has a negative size");
}

bool requireShape(Meter &meter, ArrayRef<int64_t> actual,
                  ArrayRef<int64_t> expected) {
  auto fits = [](int64_t size, int64_t wanted) {
    return size == wanted || ShapedType::isDynamic(wanted);
  };
  if (std::equal(actual.begin(), actual.end(), expected.begin(), expected.end(),
                 fits))
    return true;
  std::string wanted;
  for (int64_t size : expected)
    wanted += (wanted.empty() ? "" : ", ") +
              (ShapedType::isDynamic(size) ? "?" : std::to_string(size));
  return meter.fail(Fault::ShapeMismatch, "the shape " + listOf(actual) +
                                              " should be [" + wanted + "]");
}

bool requireShape(Meter &meter, ArrayRef<int64_t> actual, Type type) {
  auto shaped = cast<ShapedType>(type);
  return !shaped.hasRank() || requireShape(meter, actual, shaped.getShape());
}

bool requireCount(Meter &meter, ArrayRef<int64_t> actual,
                  ArrayRef<int64_t> expected) {
  return countOf(actual) == countOf(expected) ||
         meter.fail(Fault::ShapeMismatch, "the shapes " + listOf(expected) +
                                              " and " + listOf(actual) +
                                              " differ in size");
}

bool requireIndex(Meter &meter, ArrayRef<int64_t> index,
                  ArrayRef<int64_t> shape) {
  for (auto [at, size] : llvm::zip(index, shape))
    if (at < 0 || at >= size)
      return meter.fail(Fault::OutOfBounds, "the index " + listOf(index) +
                                                " is outside the shape " +
                                                listOf(shape));
  return true;
}

bool Slice::requireInside(Meter &meter, ArrayRef<int64_t> shape) const {
  if (!requireSizes(meter, sizes))
    return false;
  if (llvm::is_contained(sizes, 0))
    return true;
  for (auto [first, size, stride, limit] :
       llvm::zip(offsets, sizes, strides, shape)) {
    int64_t last = 0;
    if (llvm::MulOverflow(size - 1, stride, last) ||
        llvm::AddOverflow(first, last, last) || std::min(first, last) < 0 ||
        std::max(first, last) >= limit)
      return meter.fail(Fault::OutOfBounds,
                        "the slice " + listOf(offsets) + listOf(sizes) +
                            listOf(strides) + " is outside the shape " +
                            listOf(shape));
  }
  return true;
}

View::View(const Tensor &tensor, const Layout &element)
    : storage(tensor.storage), element(&element), sizes(tensor.shape),
      strides(stridesOf(sizes)) {
  for (int64_t &stride : strides)
    stride = times(stride, element.bytes);
}

View::View(Machine &machine, const Descriptor &memref, const Layout &element)
    : storage(machine.memory.storageOf(memref.aligned)), element(&element),
      address(memref.aligned - Memory::offsetOf(memref.aligned)),
      origin(Memory::offsetOf(memref.aligned) + memref.offset * element.bytes),
      sizes(memref.sizes), strides(memref.strides) {
  for (int64_t &stride : strides)
    stride = times(stride, element.bytes);
}

void View::refuse(Machine &machine, uint64_t offset, uint64_t count) const {
  Cell pointer = Memory::advance({address}, offset);
  if (address && !pointer.undefined)
    machine.memory.refuse(pointer, count);
  else if (machine.outcome.status != Status::OverBudget)
    machine.fail(Fault::OutOfBounds,
                 "it accesses an element outside the shape " + listOf(sizes));
}

bool View::accessRow(Machine &machine, Access access, uint64_t offset,
                     int64_t stride, Register cells) const {
  if (element->word == 4 || element->word == 8) {
    // With so small a stride, all lie between the first and the last.
    Bytes first = storage && (access == Access::Read || !storage->isConstant)
                      ? storage->find(offset, element->word, access)
                      : Bytes();
    if (!first)
      return refuse(machine, offset, element->word), false;
    uint64_t reach = times(cells.size - 1, stride);
    if (llvm::isInt<32>(stride) &&
        storage->contains(offset + reach, element->word) &&
        (!storage->repeats() || reach <= Storage::window - element->word)) {
      if (!storage->touch(access, offset, element->word,
                          static_cast<int64_t>(cells.size), stride))
        return false;
      auto *move =
          element->word == 4 ? accessWords<uint32_t> : accessWords<uint64_t>;
      if (move(first, access, stride, cells))
        return true;
    }
  }
  for (size_t at = 0; at < cells.size; at += element->cells, offset += stride)
    if (!(access == Access::Read ? load(machine, offset, &cells[at])
                                 : store(machine, offset, &cells[at])))
      return false;
  return true;
}

bool View::narrow(Meter &meter, const Slice &slice) {
  if (!slice.requireInside(meter, sizes))
    return false;
  origin = offsetOf(slice.offsets);
  sizes = slice.sizes;
  for (auto [stride, factor] : llvm::zip(strides, slice.strides))
    stride = times(stride, factor);
  return true;
}

bool View::fill(Machine &machine, const Cell *cells) const {
  // All of a tensor is one element, repeated.
  if (!address && element->word && element->word <= 8 && storage &&
      origin == 0 && countOf(sizes) * element->bytes == storage->size &&
      storage->size > 0 && !storage->isWatched() &&
      strides == View(Tensor{nullptr, sizes}, *element).strides) {
    std::array<uint8_t, 8> data{}, marks{}, details{};
    Bytes unit{data.data(), marks.data(), details.data()};
    element->store(unit, cells);
    return storage->repeat(unit, element->bytes) && storage->beginDefining();
  }
  return forEachIndex(machine, sizes, [&](ArrayRef<int64_t> index) {
    return machine.spend(element->cells) &&
           store(machine, offsetOf(index), cells);
  });
}

bool View::copyTo(Machine &machine, const View &target) const {
  if (!requireShape(machine, sizes, target.sizes))
    return false;
  if (llvm::is_contained(sizes, 0))
    return true;
  // The inner dimensions that are contiguous in both are copied in one piece.
  ArrayRef<int64_t> outer = sizes;
  uint64_t count = element->bytes;
  for (size_t dim = sizes.size(); dim-- > 0; outer = outer.drop_back()) {
    if (sizes[dim] != 1 && (strides[dim] != static_cast<int64_t>(count) ||
                            target.strides[dim] != strides[dim]))
      break;
    count = llvm::SaturatingMultiply<uint64_t>(count, sizes[dim]);
  }
  return forEachIndex(machine, outer, [&](ArrayRef<int64_t> index) {
    uint64_t from = offsetOf(index), to = target.offsetOf(index);
    if (!storage || !storage->contains(from, count))
      return refuse(machine, from, count), false;
    if (!target.storage || target.storage->isConstant ||
        !target.storage->contains(to, count))
      return target.refuse(machine, to, count), false;
    return machine.spend(2) && target.storage->copy(*storage, from, to, count);
  });
}

bool View::copyTo(Machine &machine, Tensor &fresh) const {
  return reserveTensor(machine, sizes, *element, fresh) &&
         copyTo(machine, View(fresh, *element));
}

bool makeTensor(Meter &meter, ArrayRef<int64_t> shape, const Layout &element,
                Tensor &result) {
  return fillTensor(meter, shape, element, result, Storage::make);
}

bool reserveTensor(Meter &meter, ArrayRef<int64_t> shape, const Layout &element,
                   Tensor &result) {
  return fillTensor(meter, shape, element, result, Storage::reserve);
}

bool makeWritable(Meter &meter, Tensor &tensor) {
  if (tensor.storage->UseCount() > 1) {
    StorageRef copy = Storage::reserve(meter, tensor.storage->size);
    if (!copy || !copy->copy(*tensor.storage, 0, 0, copy->size))
      return false;
    tensor.storage = std::move(copy);
  }
  return tensor.storage->beginDefining();
}

Shaped::Shaped(Compiler &compiler, Value value)
    : place(compiler.use(value)), type(value.getType()),
      element(&compiler.elementOf(value)) {}

Shaped::Shaped(Compiler &compiler, Value value, Value result)
    : Shaped(compiler, value) {
  if (!place.tensor)
    return;
  place = compiler.take(value);
  this->result = compiler.define(result).tensor;
}

Shaped::Shaped(Compiler &compiler, Value value, Operation *op)
    : Shaped(compiler, value,
             op->getNumResults() ? op->getResult(0) : Value()) {}

bool Shaped::open(Machine &machine, View &view) const {
  if (result) {
    *result = place.takeTensor();
    if (!makeWritable(machine, *result))
      return false;
  }
  Descriptor memref;
  if (place.tensor)
    view = View(result ? *result : *place.tensor, *element);
  else if (memref.read(machine, place.cells, type))
    view = View(machine, memref, *element);
  else
    return false;
  return machine.spend(8);
}

} // namespace explorer::evaluate
