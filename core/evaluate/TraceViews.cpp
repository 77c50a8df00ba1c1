// The part of a trace that keeps track of tensors and memrefs.
#include "evaluate/Trace.h"
#include "evaluate/View.h"

using namespace mlir;

namespace explorer::evaluate {

Sizes Trace::pin(ArrayRef<Linear> sizes) {
  return llvm::map_to_vector<6>(sizes,
                                [&](Linear size) { return forms.pin(size); });
}

void Trace::forEachIndex(ArrayRef<int64_t> shape,
                         function_ref<void(ArrayRef<int64_t>)> visit) {
  // One that is too large is given up at once.
  if (!work(countOf(shape)))
    return;
  forEachLane(shape, [&](ArrayRef<int64_t> index) {
    if (!hasFailed())
      visit(index);
  });
}

void Trace::requireShape(ArrayRef<Linear> actual, ArrayRef<int64_t> expected) {
  if (actual.size() != expected.size())
    return fail();
  for (auto [size, wanted] : llvm::zip(actual, expected))
    if (!ShapedType::isDynamic(wanted))
      forms.require(size, wanted, wanted);
}

TracedView Trace::tensorOf(Tensor *tensor) {
  auto [entry, isNew] = tensors.try_emplace(tensor);
  TracedView &view = entry->second;
  if (isNew) {
    view.space = spaces.size();
    view.isWhole = true;
    view.sizes.assign(tensor->shape.begin(), tensor->shape.end());
    view.strides = stridesOf(tensor->shape);
    spaces.push_back({tensor});
    flow.shapes.emplace_back(tensor, tensor->shape);
  }
  return view;
}

void Trace::own(Tensor *tensor, bool mustOwn) {
  Space &space = spaces[tensorOf(tensor).space];
  space.isOwned = true;
  space.mustOwn = mustOwn;
}

TracedView Trace::open(Register place, Type type, const Layout &element) {
  TracedView view;
  if (place.tensor) {
    view = tensorOf(place.tensor);
  } else if (auto ranked = dyn_cast<MemRefType>(type)) {
    view.pointer = integer(&place[Descriptor::Aligned]);
    view.origin = integer(&place[Descriptor::Offset]);
    const Cell *sizes = &place[Descriptor::FirstSize];
    for (int64_t dim = 0, rank = ranked.getRank(); dim < rank; ++dim) {
      view.sizes.push_back(integer(sizes + dim));
      forms.require(view.sizes.back(), 0, INT64_MAX);
      view.strides.push_back(forms.pin(integer(sizes + rank + dim)));
    }
  } else {
    fail();
  }
  view.element = &element;
  return view;
}

TracedView Trace::makeTensor(ArrayRef<Linear> sizes, const Layout &element) {
  TracedView view;
  view.space = spaces.size();
  view.isWhole = true;
  view.element = &element;
  Sizes shape = pin(sizes);
  if (llvm::any_of(shape, [](int64_t size) { return size < 0; }))
    fail();
  work(countOf(shape));
  view.sizes.assign(shape.begin(), shape.end());
  view.strides = stridesOf(shape);
  spaces.push_back({nullptr, true});
  return view;
}

TracedView Trace::overwrite(Register place, Tensor *result,
                            const Layout &element) {
  TracedView view = open(place, {}, element);
  Space &space = spaces[view.space];
  if (view.version != space.version)
    fail();
  if (place.isLastUse && view.isWhole && space.isOwned) {
    // Any other tensor that has these contents can no longer be read.
    view.version = ++space.version;
  } else {
    view = clone(view);
  }
  setTensor(result, view);
  return view;
}

void Trace::copy(const TracedView &from, const TracedView &to) {
  Sizes shape = pin(from.sizes);
  requireShape(to.sizes, shape);
  if (hasFailed() || from.element->cells != 1)
    return fail();
  // Overlapping buffers are copied as if all at once.
  std::vector<Symbol> scalars;
  auto at = [&](const TracedView &view, ArrayRef<int64_t> index) {
    return static_cast<int64_t>(dot(index, view.strides));
  };
  forEachIndex(shape, [&](ArrayRef<int64_t> index) {
    accessAt(Access::Read, from, at(from, index), &spare);
    scalars.push_back(read(&spare));
  });
  const Symbol *scalar = scalars.data();
  forEachIndex(shape, [&](ArrayRef<int64_t> index) {
    write(&spare, *scalar++);
    accessAt(Access::Write, to, at(to, index), &spare);
  });
}

/// The next iteration must find it in the storage that this one did.
void Trace::carry(Tensor *tensor) {
  TracedView last = tensorOf(tensor), own = last;
  own.space =
      llvm::find_if(
          spaces, [&](const Space &space) { return space.tensor == tensor; }) -
      spaces.begin();
  own.version = spaces[own.space].version;
  own.origin = 0;
  own.strides = stridesOf(tensor->shape);
  requireShape(last.sizes, tensor->shape);
  if (last.space == own.space && last.isWhole && last.version == own.version)
    return;
  // What was carried in another tensor may be overwritten by now.
  if (spaces[last.space].tensor || !last.element)
    return fail();
  copy(last, own);
}

TracedView Trace::clone(const TracedView &view) {
  TracedView fresh = makeTensor(view.sizes, *view.element);
  copy(view, fresh);
  return fresh;
}

TracedView Trace::isolate(const TracedView &view) {
  return spaces[view.space].isOwned && !view.isWhole ? clone(view) : view;
}

TracedView Trace::narrow(TracedView view, const SliceOperands &slice,
                         const llvm::SmallBitVector &dropped) {
  Linears offsets = integers(slice.offsets), sizes = integers(slice.sizes);
  Sizes steps = pin(integers(slice.strides));
  if (hasFailed())
    return view;
  view.origin = forms.add(view.origin, offsetOf(view, offsets));
  view.isWhole = false;
  Linears limits = std::exchange(view.sizes, {});
  Sizes strides = std::exchange(view.strides, {});
  bool isEmpty = false;
  for (Linear size : sizes) {
    forms.require(size, 0, INT64_MAX);
    isEmpty |= forms.less(size, 1);
  }
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    if (!isEmpty) {
      forms.requireBelow(offsets[dim], limits[dim]);
      forms.requireBelow(
          forms.add(offsets[dim], forms.add(sizes[dim], -1), steps[dim]),
          limits[dim]);
    }
    if (dropped[dim])
      continue;
    view.sizes.push_back(sizes[dim]);
    view.strides.push_back(forms.scale(strides[dim], steps[dim]).offset);
  }
  return view;
}

TracedView Trace::pad(const TracedView &view, ArrayRef<Linear> low,
                      ArrayRef<Linear> high, const Body &body) {
  Linears sizes;
  for (auto [before, size, after] : llvm::zip(low, view.sizes, high)) {
    forms.require(before, 0, INT64_MAX);
    forms.require(after, 0, INT64_MAX);
    sizes.push_back(forms.add(forms.add(before, size), after));
  }
  TracedView padded = makeTensor(sizes, *view.element), inner = padded;
  Sizes first = pin(low), shape = pin(view.sizes);
  forEachIndex(pin(sizes), [&](ArrayRef<int64_t> index) {
    bool isInside = true;
    for (auto [at, before, size] : llvm::zip(index, first, shape))
      isInside &= at >= before && at - before < size;
    if (isInside)
      return;
    for (auto [argument, at] : llvm::zip(body.arguments, index))
      setInteger(argument.cells, at);
    run(body);
    accessAt(Access::Write, padded,
             static_cast<int64_t>(dot(index, padded.strides)),
             body.results.front().cells);
  });
  inner.origin = static_cast<int64_t>(dot(first, padded.strides));
  inner.sizes = view.sizes;
  copy(view, inner);
  return padded;
}

void Trace::describe(const TracedView &view, Register source, Register result,
                     MemRefType type) {
  requireShape(view.sizes, type.getShape());
  if (hasFailed())
    return;
  Sizes strides;
  int64_t offset = 0;
  if (type.getLayout().isIdentity())
    strides = stridesOf(pin(view.sizes));
  else
    (void)type.getStridesAndOffset(strides, offset);
  requireShape(view.origin, offset);
  copy(source.cells, Descriptor::Offset, result.cells);
  setInteger(&result[Descriptor::Offset], view.origin);
  for (auto [dim, size, actual, wanted] :
       llvm::enumerate(view.sizes, view.strides, strides)) {
    bool isStated = !ShapedType::isDynamic(wanted);
    forms.require(size, 0, isStated && actual != wanted ? 1 : INT64_MAX);
    setInteger(&result[Descriptor::FirstSize + dim], size);
    setInteger(&result[Descriptor::FirstSize + strides.size() + dim],
               isStated ? wanted : actual);
  }
}

TracedView Shaped::open(Trace &trace) const {
  return result ? trace.overwrite(place, result, *element)
                : trace.open(place, type, *element);
}

TracedView Shaped::reopen(Trace &trace) const {
  if (!result)
    return open(trace);
  trace.own(result, false);
  return trace.open({nullptr, 0, result}, type, *element);
}

} // namespace explorer::evaluate
