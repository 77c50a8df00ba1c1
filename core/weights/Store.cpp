#include "weights/Store.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
namespace fs = llvm::sys::fs;

namespace explorer::weights {

constexpr StringLiteral fileName = ".weights";
/// The host copies each piece, so none is large.
constexpr size_t pieceBytes = size_t{1} << 20;
constexpr uint64_t mostAlignment = uint64_t{1} << 31;

namespace {
struct Header {
  llvm::support::ulittle64_t id, size, alignment;
};
} // namespace

Store &store() {
  static Store instance;
  return instance;
}

bool Store::isModel() {
  if (!model)
    model = fs::exists(fileName);
  return *model;
}

static bool readAt(uint64_t offset, MutableArrayRef<char> into) {
  std::optional<fs::file_t> file =
      llvm::expectedToOptional(fs::openNativeFileForRead(fileName));
  if (!file)
    return false;
  while (!into.empty()) {
    size_t count =
        llvm::expectedToOptional(fs::readNativeFileSlice(*file, into, offset))
            .value_or(0);
    if (count == 0)
      break;
    into = into.drop_front(count);
    offset += count;
  }
  return !fs::closeFile(*file) && into.empty();
}

const std::map<Id, Store::Extent> &Store::index() {
  if (extents)
    return *extents;
  extents.emplace();
  uint64_t end = 0;
  if (fs::file_size(fileName, end))
    return *extents;
  Header header{};
  for (uint64_t at = 0;
       readAt(at, {reinterpret_cast<char *>(&header), sizeof(header)});
       at += header.size) {
    at += sizeof(header);
    if (header.size > end - at || header.alignment > mostAlignment ||
        llvm::popcount<uint64_t>(header.alignment) > 1)
      break;
    (*extents)[header.id] = {at, header.size,
                             static_cast<uint32_t>(header.alignment)};
  }
  return *extents;
}

std::optional<AsmResourceBlob> Store::read(Id id) {
  auto [offset, size, alignment] = index().at(id);
  AsmResourceBlob blob =
      HeapAsmResourceBlob::allocate(size, std::max(alignment, 1U));
  if (!readAt(offset, blob.getMutableData()) ||
      idOf(blob.getData(), alignment) != id)
    return std::nullopt;
  return blob;
}

Id Store::keep(ArrayRef<char> data, uint32_t alignment) {
  Id id = idOf(data, alignment);
  if (has(id) || !kept.insert(id).second || !write)
    return id;
  Header header{};
  header.id = id;
  header.size = data.size();
  header.alignment = alignment;
  write({reinterpret_cast<char *>(&header), sizeof(header)});
  for (StringRef rest(data.data(), data.size()); !rest.empty();
       rest = rest.substr(pieceBytes))
    write(rest.take_front(pieceBytes));
  return id;
}

std::string Store::digest() const {
  std::string names;
  for (Id id : kept)
    names += nameOf(id);
  return llvm::utohexstr(llvm::xxh3_64bits(names));
}

} // namespace explorer::weights
