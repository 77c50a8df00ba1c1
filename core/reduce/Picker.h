#pragma once

#include <cstddef>

namespace explorer::reduce {

/// Chooses among the sites of a reduction, such as the ops that it could
/// delete. The reduction asks about each site in a fixed order, and changes
/// only those that are picked. One that picks nothing counts them.
class Picker {
public:
  Picker() = default;
  Picker(size_t begin, size_t end, unsigned variant)
      : variant(variant), begin(begin), end(end) {}

  bool picks() {
    size_t site = sites++;
    return site >= begin && site < end;
  }

  size_t sites = 0;
  /// Which of the reduction's ways to change a site is wanted.
  const unsigned variant = 0;

private:
  size_t begin = 0;
  size_t end = 0;
};

} // namespace explorer::reduce
