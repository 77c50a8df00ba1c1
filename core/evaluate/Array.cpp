#include "evaluate/Array.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <cstring>

namespace explorer::evaluate {

Array::Array(unsigned width, uint64_t count, uint64_t period)
    : shared(std::make_shared<Planes>()), count(count),
      stored(std::min(count, period)), scalarWidth(width),
      scalarBytes(llvm::PowerOf2Ceil(llvm::divideCeil(width, 8))) {
  shared->data.resize(stored * scalarBytes);
}

Element Array::operator[](uint64_t nth) const {
  uint64_t at = (nth < stored ? nth : nth % stored) * scalarBytes;
  llvm::SmallVector<uint64_t, 1> words(llvm::divideCeil(scalarBytes, 8));
  auto read = [&](const std::vector<uint8_t> &plane) {
    std::memcpy(words.data(), &plane[at], scalarBytes);
    return llvm::APInt(scalarWidth, words);
  };
  Element element{read(shared->data),
                  shared->marks.empty() || read(shared->marks).isZero()};
  if (!shared->details.empty())
    std::memcpy(&element.detail, &shared->details[at],
                std::min<size_t>(scalarBytes, sizeof element.detail));
  return element;
}

void Array::set(uint64_t nth, const Element &element) {
  auto &[data, marks, details] = *shared;
  uint64_t at = nth * scalarBytes;
  llvm::StoreIntToMemory(element.bits.zextOrTrunc(scalarWidth), &data[at],
                         llvm::divideCeil(scalarWidth, 8));
  if (!element.defined || !marks.empty()) {
    marks.resize(data.size());
    std::fill_n(&marks[at], scalarBytes, element.defined ? 0 : 0xff);
  }
  if (element.detail || !details.empty()) {
    details.resize(data.size());
    std::memcpy(&details[at], &element.detail,
                std::min<size_t>(scalarBytes, sizeof element.detail));
  }
}

} // namespace explorer::evaluate
