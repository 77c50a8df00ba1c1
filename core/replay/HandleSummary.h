#pragma once

#include "document/Sources.h"
#include "trace/Step.h"

/// What a step's own handles hold, by number. Unlike `Handles`, this needs no
/// printed IR, so it can be had for every step.
namespace explorer {

/// As the step begins: its `operands`, and whether it is `appliedToNothing`.
json::Object summarizeOperands(const Step &step, const Sources &sources);

/// As the step ends.
json::Array summarizeResults(const Step &step, const Sources &sources);

/// The op that a matcher's own step is trying to match. Null for other steps.
json::Value subjectOf(const Step &step, const Sources &sources);

} // namespace explorer
