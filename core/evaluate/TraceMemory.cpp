// The part of a trace that accesses buffers and tensors. A load takes what the
// iteration has stored there, and only the last store to an element is kept.
#include "evaluate/Trace.h"

using namespace mlir;

namespace explorer::evaluate {

uint32_t Trace::streamOf(uint32_t space, Linear place) {
  uint64_t address = forms.valueOf(place);
  auto [entry, isNew] = streams.try_emplace(
      {place.form, space, space ? 0 : Memory::numberOf(address)},
      flow.streams.size());
  if (!isNew)
    return entry->second;
  Tensor *tensor = spaces[space].tensor;
  Storage *storage =
      space ? tensor->storage.get() : machine.memory.storageOf(address);
  if (!storage)
    fail();
  flow.streams.push_back(
      {place, tensor, spaces[space].mustOwn, storage && storage->repeats()});
  return entry->second;
}

void Trace::access(Access access, uint32_t space, Linear place,
                   const Layout &layout, Cell *cells) {
  uint32_t number = streamOf(space, place);
  Stream &stream = flow.streams[number];
  for (const Layout::Run &run : layout.runs) {
    unsigned size = run.stride / 8;
    if (!llvm::is_contained({8U, 16U, 32U, 64U}, run.stride) ||
        (size == 8) != (run.width > 32))
      return fail();
    auto offset =
        static_cast<int64_t>(place.offset - stream.anchor.offset + run.offset);
    for (uint64_t at = 0; at < run.count && work(2);
         ++at, ++cells, offset += size) {
      Stream::Element &element = stream.elements[offset];
      auto [entry, isNew] = held.try_emplace({number, offset});
      Held &now = entry->second;
      if (!isNew && (element.size != size || now.width != run.width ||
                     (machine.isPrecise && now.isFloat != run.isFloat)))
        return fail();
      element.size = size;
      now.width = run.width;
      now.isFloat = run.isFloat;
      if (access == Access::Write) {
        // It would have to clear the details there.
        if (machine.isPrecise && !run.isFloat)
          return fail();
        now.symbol = read(cells);
        now.isWritten = true;
        element.writer = running ? running->op : machine.running;
        continue;
      }
      if (isNew) {
        Node node{Node::Load, loaderOf(size),
                  static_cast<uint8_t>(std::max(size, 4U))};
        if (isPrecise(run.width, run.isFloat))
          node = {Node::Load, Packed::FloatToDouble, 8};
        node.stream = number;
        node.place = offset;
        element.loaded = add(node);
        element.reader = running ? running->op : machine.running;
        if (run.width < run.stride && run.width > 32)
          return fail();
        now.symbol = {Symbol::Data, run.width < run.stride
                                        ? truncate(element.loaded, run.width)
                                        : element.loaded};
      }
      write(cells, now.symbol);
    }
  }
}

void Trace::finishStreams() {
  for (const auto &[place, now] : held) {
    Stream::Element &element = flow.streams[place.first].elements[place.second];
    uint32_t node =
        now.isWritten ? nodeOf(now.symbol, now.width, now.isFloat) : 0;
    // A slice that is put back is often unchanged in part, or undefined.
    if (node != element.loaded || !flow.streams[place.first].tensor)
      element.stored = node;
  }
}

void Trace::access(Access access, Linear pointer, const Layout &layout,
                   Cell *cells) {
  this->access(access, 0, pointer, layout, cells);
}

void Trace::accessAt(Access access, const TracedView &view, Linear at,
                     Cell *cells) {
  if (hasFailed() || spaces[view.space].version != view.version)
    return fail();
  const Layout &element = *view.element;
  at = forms.add(view.origin, at);
  Space &space = spaces[view.space];
  if (view.space == 0 || space.tensor) {
    Linear bytes = forms.scale(at, static_cast<int64_t>(element.bytes));
    return this->access(access, view.space,
                        view.space ? bytes : forms.advance(view.pointer, bytes),
                        element, cells);
  }
  if (element.cells != 1)
    return fail();
  Symbol &symbol = space.cells
                       .try_emplace(forms.pin(at),
                                    Symbol{Symbol::Undefined, undef.undefined})
                       .first->second;
  if (access == Access::Read)
    write(cells, symbol);
  else
    symbol = read(cells);
}

Linear Trace::offsetOf(const TracedView &view, ArrayRef<Linear> index) {
  Linear offset;
  for (auto [at, stride] : llvm::zip(index, view.strides))
    offset = forms.add(offset, at, stride);
  return offset;
}

void Trace::access(Access access, const TracedView &view,
                   ArrayRef<Linear> index, Cell *cells) {
  for (auto [at, size] : llvm::zip(index, view.sizes))
    forms.requireBelow(at, size);
  accessAt(access, view, offsetOf(view, index), cells);
}

} // namespace explorer::evaluate
