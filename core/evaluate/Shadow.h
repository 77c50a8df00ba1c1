#pragma once

#include "evaluate/Storage.h"

#include <array>

namespace explorer::evaluate {

/// One access, at a time of the clock that `Races` keeps. Time 0 is never.
struct Stamp {
  uint32_t time = 0;
  uint16_t op = 0;
  /// In its GPU block.
  uint16_t thread = 0;
};

/// How parallel code last accessed each part of a buffer or a shared tensor.
/// A page has one stamp for each piece, and its pieces are as large as all the
/// accesses to it allow.
class Shadow {
public:
  /// Reads and writes that are not atomic, and writes that are.
  enum Plane : uint8_t { Reads, Writes, Atomics };
  static constexpr unsigned pageBits = 12;
  static constexpr uint64_t pageBytes = uint64_t{1} << pageBits;

  struct Page {
    /// Those of some bytes of the page. None if the plane is still blank.
    llvm::MutableArrayRef<Stamp> stamps(Plane plane, uint64_t offset,
                                        uint64_t count) {
      if (planes[plane].empty())
        return {};
      return {&planes[plane][(offset % pageBytes) >> pieceBits],
              static_cast<size_t>(((count - 1) >> pieceBits) + 1)};
    }

    unsigned pieceBits = pageBits;
    std::array<std::vector<Stamp>, 3> planes;
  };

  Shadow(Races &races, Storage &storage, const Contents &contents);
  ~Shadow();
  Shadow(const Shadow &) = delete;
  Shadow &operator=(const Shadow &) = delete;

  /// The page of these bytes, which are whole pieces in it, with that plane.
  Page *open(uint64_t offset, uint64_t count, Plane plane) {
    Page *page = pages.empty() ? nullptr : pages[offset >> pageBits].get();
    if (page && !page->planes[plane].empty() &&
        ((offset | count) & ((uint64_t{1} << page->pieceBits) - 1)) == 0)
      return page;
    return prepare(offset, count, plane);
  }
  /// Of bytes that have been opened together.
  bool wasReadSince(uint32_t time, uint64_t offset, uint64_t count);
  /// Makes undefined what was written at that time or later.
  bool spoilWritesSince(uint32_t time);
  /// Such as "element [3, 4] of a memref<8x8xf32>".
  std::string describe(uint64_t offset) const;

  /// A tensor's changes when it is copied.
  Storage *storage;

private:
  bool grow(uint64_t bytes);
  Page *prepare(uint64_t offset, uint64_t count, Plane plane);

  Races &races;
  const Contents &contents;
  const uint64_t size;
  std::vector<std::unique_ptr<Page>> pages;
  uint64_t claimed = 0;
};

} // namespace explorer::evaluate
