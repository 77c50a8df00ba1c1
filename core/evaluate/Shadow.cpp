#include "evaluate/Shadow.h"

#include "evaluate/Compiler.h"

#include "llvm/ADT/bit.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// Whether a new buffer of this type has its elements in row-major order.
bool isRowMajor(ShapedType type, ArrayRef<int64_t> shape) {
  auto memref = dyn_cast<MemRefType>(type);
  if (!memref || memref.getLayout().isIdentity())
    return true;
  Sizes strides;
  int64_t offset = 0;
  auto fits = [](int64_t stated, int64_t compact) {
    return ShapedType::isDynamic(stated) || stated == compact;
  };
  return succeeded(memref.getStridesAndOffset(strides, offset)) &&
         fits(offset, 0) && llvm::equal(strides, stridesOf(shape), fits);
}

} // namespace

Shadow::Shadow(Races &races, Storage &storage, const Contents &contents)
    : storage(&storage), races(races), contents(contents), size(storage.size) {
  races.adopt(*this);
}

Shadow::~Shadow() {
  races.machine.release(claimed);
  races.forget(*this);
}

bool Shadow::grow(uint64_t bytes) {
  if (!races.machine.spend(8 + (bytes / 64)) || !races.machine.claim(bytes))
    return false;
  claimed += bytes;
  return true;
}

Shadow::Page *Shadow::prepare(uint64_t offset, uint64_t count, Plane plane) {
  uint64_t pageCount = llvm::divideCeil(size, pageBytes);
  if (pages.empty() && !grow(pageCount * sizeof(void *)))
    return nullptr;
  pages.resize(pageCount);
  std::unique_ptr<Page> &page = pages[offset >> pageBits];
  if (!page)
    page = std::make_unique<Page>();
  unsigned bits =
      std::min<unsigned>(page->pieceBits, llvm::countr_zero(offset | count));
  uint64_t bytes = std::min(size - (offset - (offset % pageBytes)), pageBytes);
  uint64_t pieces = ((bytes - 1) >> bits) + 1;
  for (std::vector<Stamp> &stamps : page->planes) {
    if (stamps.empty() ? &stamps != &page->planes[plane]
                       : bits == page->pieceBits)
      continue;
    if (!grow((pieces - stamps.size()) * sizeof(Stamp)))
      return nullptr;
    std::vector<Stamp> finer(pieces);
    for (uint64_t at = 0; at < pieces && !stamps.empty(); ++at)
      finer[at] = stamps[at >> (page->pieceBits - bits)];
    stamps = std::move(finer);
  }
  page->pieceBits = bits;
  return page.get();
}

bool Shadow::wasReadSince(uint32_t time, uint64_t offset, uint64_t count) {
  return llvm::any_of(pages[offset >> pageBits]->stamps(Reads, offset, count),
                      [&](Stamp stamp) { return stamp.time >= time; });
}

bool Shadow::spoilWritesSince(uint32_t time) {
  for (auto [number, page] : llvm::enumerate(pages)) {
    if (!page)
      continue;
    uint64_t piece = uint64_t{1} << page->pieceBits;
    for (Plane plane : {Writes, Atomics})
      for (auto [at, stamp] : llvm::enumerate(page->planes[plane]))
        if (stamp.time >= time &&
            !storage->spoil((number * pageBytes) + (at * piece), piece))
          return false;
  }
  return true;
}

std::string Shadow::describe(uint64_t offset) const {
  std::string byte = "byte " + std::to_string(offset);
  auto type = dyn_cast_if_present<ShapedType>(contents.type);
  if (!type)
    return byte + " of an allocation of " + std::to_string(size) + " bytes";
  std::string whole = " of a " + textOf(type);
  if (!isRowMajor(type, contents.shape))
    return byte + whole;
  Sizes index(contents.shape.size());
  uint64_t rest = offset / (size / countOf(contents.shape));
  for (size_t dim = index.size(); dim-- > 0; rest /= contents.shape[dim])
    index[dim] = static_cast<int64_t>(rest % contents.shape[dim]);
  return "element " + listOf(index) + whole;
}

} // namespace explorer::evaluate
