#pragma once

#include "check/Compare.h"
#include "check/Inputs.h"

namespace explorer::check {

/// What one later version did on one input.
struct Finding {
  enum Kind : uint8_t {
    Same,
    /// Floats differ, and would not in higher precision.
    Rounding,
    Differs,
    /// This input tells nothing, as the way that it takes depends on rounding
    /// or on a choice that is open.
    Moot,
    /// It could not be run, or not in higher precision.
    Unknown,
  };
  Kind kind = Unknown;
  std::optional<Mismatch> mismatch;
  std::optional<protocol::Gap> gap;
  std::optional<Stop> obstacle;
  uint64_t cost = 0;
};

/// Compares what `later` did, which is `seen`, with what the original did. If
/// numbers differ it runs both again in higher precision, within `steps` each.
Finding judge(Program &original, Program &later, const Trial &trial,
              const Behaviour &seen, uint64_t steps);

} // namespace explorer::check
