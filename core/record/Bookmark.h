#pragma once

#include "record/Bytes.h"

namespace explorer::record {

/// What a recorder knows between two outermost passes that its record does not
/// say. With both, another recorder can go on from there.
struct Bookmark {
  /// How long the record is.
  size_t size = 0;
  size_t credit = 0;
  unsigned serials = 0;
  unsigned distincts = 0;
  llvm::StringRef useOrder;

  void write(Out &out) const {
    for (uint64_t field : {uint64_t{size}, uint64_t{credit}, uint64_t{serials},
                           uint64_t{distincts}})
      out.number(field);
    out.text(useOrder);
  }
  static Bookmark read(In in) {
    return {in.number<size_t>(), in.number<size_t>(), in.number(), in.number(),
            in.text()};
  }
};

} // namespace explorer::record
