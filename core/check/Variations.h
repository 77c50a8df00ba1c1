#pragma once

#include "check/Inputs.h"

namespace explorer::check {

/// What further inputs may cost in all, in steps of the original.
struct Tiers {
  /// A few that even a long program gets: data past its constants, data with
  /// NaN and infinities, and sizes past its tiles.
  uint64_t first = 0;
  /// Each other kind of data and of size.
  uint64_t kinds = 0;
  /// Random mixtures of those, up to a number of them.
  uint64_t mixtures = 0;
  size_t mostMixtures = 0;
};

/// Adds inputs that differ from the typical one in their data or their sizes.
void vary(Inputs &inputs, const Landmarks &landmarks, Tiers tiers);

} // namespace explorer::check
