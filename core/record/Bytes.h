#pragma once

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"

namespace explorer::record {

/// Writes the numbers and strings that a record is made of.
class Out {
public:
  void number(uint64_t value) {
    size_t size = bytes.size();
    bytes.resize_for_overwrite(size + mostDigits);
    auto *digits = reinterpret_cast<uint8_t *>(bytes.data() + size);
    bytes.truncate(size + llvm::encodeULEB128(value, digits));
  }
  /// For a hash, which `number` would only make longer.
  void word(uint64_t value) {
    char digits[sizeof(value)];
    llvm::support::endian::write64le(digits, value);
    bytes.append(std::begin(digits), std::end(digits));
  }
  void text(llvm::StringRef value) {
    number(value.size());
    bytes.append(value);
  }

  llvm::StringRef str() const { return bytes; }
  void dropFront(size_t size) {
    bytes.erase(bytes.begin(), bytes.begin() + size);
  }
  void clear() { bytes.clear(); }

private:
  static constexpr size_t mostDigits = 10;
  llvm::SmallString<64> bytes;
};

/// Reads what an `Out` wrote. Past the end, numbers are 0 and strings empty.
class In {
public:
  In(llvm::StringRef bytes = {}) : rest(bytes) {}

  template <typename T = unsigned>
  T number() {
    unsigned size = 0;
    uint64_t value =
        llvm::decodeULEB128(rest.bytes_begin(), &size, rest.bytes_end());
    rest = rest.substr(size);
    return static_cast<T>(value);
  }
  uint64_t word() {
    llvm::StringRef digits = take(sizeof(uint64_t));
    return digits.size() == sizeof(uint64_t)
               ? llvm::support::endian::read64le(digits.data())
               : 0;
  }
  llvm::StringRef text() { return take(number<size_t>()); }

  bool empty() const { return rest.empty(); }

private:
  llvm::StringRef take(size_t size) {
    llvm::StringRef taken = rest.take_front(size);
    rest = rest.substr(size);
    return taken;
  }

  llvm::StringRef rest;
};

} // namespace explorer::record
