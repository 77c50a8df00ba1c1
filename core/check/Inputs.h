#pragma once

#include "check/Program.h"

namespace explorer::check {

/// An input on which the original is defined, and what that does with it.
struct Trial {
  /// In the form that `parseValue` reads.
  std::vector<std::string> texts;
  std::vector<Datum> input;
  Behaviour expected;
};

llvm::Expected<std::vector<Datum>> parseInput(llvm::ArrayRef<std::string> texts,
                                              llvm::ArrayRef<mlir::Type> types);

struct InputSearch {
  /// Steps for one run of the original.
  uint64_t stepsPerRun = 0;
  /// Once this much is spent and there is an input, no more are looked for.
  uint64_t enough = 0;
  size_t mostInputs = 0;
  uint64_t seed = 0;
  /// Tried before any other.
  std::vector<std::vector<std::string>> given;
  /// Later IR, whose constants tell how large a size must be to span a tile.
  llvm::SmallVector<mlir::Operation *> later;
};

struct Inputs {
  /// The first is a typical one, with no empty argument if that can be had.
  std::vector<Trial> trials;
  /// How many were dropped because the original is undefined on them.
  size_t dropped = 0;
  /// Why there are none, or why the original could not be run on some.
  std::optional<Stop> obstacle;
  uint64_t cost = 0;
};

/// Looks for sizes on which the original is defined, and then varies them and
/// the data. The same search always gives the same inputs.
Inputs findInputs(Program &original, const InputSearch &search);

} // namespace explorer::check
