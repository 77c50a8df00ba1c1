#include "evaluate/Sweep.h"

#include "evaluate/Panel.h"

using namespace mlir;

namespace explorer::evaluate {

Term Sweep::read(Type type) {
  Term term = variable(type);
  streams.emplace_back(term.cells, Access::Read);
  return term;
}

void Sweep::write(Term term) {
  streams.emplace_back(term.cells, Access::Write);
}

void Sweep::setContraction(Type left, Type right, Type sums) {
  if (llvm::all_of(std::array{left, right}, [&](Type type) {
        return isa<FloatType>(type) && Panel::canHold(type) &&
               (type == sums || widthOf(type) < widthOf(sums));
      }))
    contraction = Contraction{{{{left}, {right}, {sums}}}};
}

std::optional<size_t> Sweep::findRowLoop(ArrayRef<int64_t> ranges,
                                         ArrayRef<View> views) const {
  std::optional<size_t> best;
  for (size_t loop = 0; loop < ranges.size(); ++loop) {
    bool isFree = true;
    for (auto [stream, view] : llvm::zip_equal(streams, views))
      isFree &= stream.second == Access::Read || view.strides[loop] != 0;
    if (isFree && (!best || ranges[loop] >= std::min(ranges[*best], rowLanes)))
      best = loop;
  }
  return best;
}

bool Sweep::run(Machine &machine, ArrayRef<int64_t> ranges,
                ArrayRef<View> views) const {
  if (contraction && (views.size() == 4 || !machine.isPrecise)) {
    auto strided = [](const View &view) {
      return Strided{view.storage.get(), view.origin, view.strides};
    };
    if (std::optional<bool> isDone = contraction->run(
            machine, ranges,
            {strided(views[0]), strided(views[1]), strided(views.back())}))
      return *isDone;
  }
  std::optional<size_t> loop = findRowLoop(ranges, views);
  Sizes blocks(ranges), index;
  if (loop)
    blocks[*loop] = llvm::divideCeilSigned(ranges[*loop], rowLanes);
  return forEachIndex(machine, blocks, [&](ArrayRef<int64_t> block) {
    index.assign(block.begin(), block.end());
    size_t count = 1;
    if (loop) {
      index[*loop] *= rowLanes;
      count = std::min(ranges[*loop] - index[*loop], rowLanes);
    }
    auto transfer = [&](Access wanted) {
      for (auto [stream, view] : llvm::zip(streams, views)) {
        if (stream.second != wanted)
          continue;
        uint64_t offset = view.offsetOf(index);
        int64_t stride = loop ? view.strides[*loop] : 0;
        if (!view.element)
          for (size_t lane = 0; lane < count; ++lane)
            stream.first[lane] = {offset + lane * stride};
        else if (!view.accessRow(machine, wanted, offset, stride,
                                 {stream.first, count}))
          return false;
      }
      return true;
    };
    return machine.spend(streams.size() * (2 + count / 2)) &&
           transfer(Access::Read) && Recipe::run(machine, count) &&
           transfer(Access::Write);
  });
}

View along(View view, ArrayRef<int64_t> loops, size_t count) {
  Sizes sizes(count, 1), strides(count, 0);
  for (auto [loop, size, stride] : llvm::zip(loops, view.sizes, view.strides))
    if (size != 1) {
      sizes[loop] = size;
      strides[loop] = stride;
    }
  view.sizes = std::move(sizes);
  view.strides = std::move(strides);
  return view;
}

View broadcast(const View &view, size_t count) {
  auto end = static_cast<int64_t>(count);
  auto rank = static_cast<int64_t>(view.sizes.size());
  return along(view, llvm::to_vector(llvm::seq(end - rank, end)), count);
}

View reversed(View view, size_t dim) {
  view.origin += times(view.sizes[dim] - 1, view.strides[dim]);
  view.strides[dim] = -view.strides[dim];
  return view;
}

View counting(size_t loop, size_t count) {
  View view;
  view.strides.resize(count);
  view.strides[loop] = 1;
  return view;
}

} // namespace explorer::evaluate
