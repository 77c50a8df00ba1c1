#pragma once

#include "check/Inputs.h"

namespace explorer::check {

/// If the input breaks what the step between two versions took for granted, a
/// sentence that says what that is. It runs them, and adds to `cost`.
std::optional<std::string> brokenPromise(const Program &original,
                                         const Version &before,
                                         const Version &after,
                                         const Trial &trial, uint64_t steps,
                                         uint64_t &cost);

} // namespace explorer::check
