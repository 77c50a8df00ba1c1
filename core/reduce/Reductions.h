#pragma once

#include "document/Document.h"
#include "reduce/Picker.h"

#include "mlir/IR/Operation.h"

/// The ways to make a document smaller. Search.cpp has their order. None needs
/// to leave IR that verifies, nor to keep the failure: both are tested after.
namespace explorer::reduce {

// Of the document as a whole, in Settings.cpp.
void dropChunks(Document &document, Picker &picker);
void dropPasses(Document &document, Picker &picker);
void dropOptions(Document &document, Picker &picker);
void dropSettings(Document &document, Picker &picker);
/// Makes a flag of each pass of --pass-pipeline.
void flattenPipeline(Document &document, Picker &picker);
void dropFiles(Document &document, Picker &picker);

// Of a text that cannot be reduced as IR, in Lines.cpp.
/// A line that opens a brace goes with all lines up to the closing one.
void dropBraces(std::string &text, Picker &picker);
void dropLines(std::string &text, Picker &picker);
/// Deletes only the opening and the closing line.
void unwrapBraces(std::string &text, Picker &picker);

/// The IR of one source.
struct Piece {
  /// Visits the ops that may be changed, parents first, bar the root.
  void walk(llvm::function_ref<void(mlir::Operation *)> visit) const;

  mlir::Operation *root;
  bool sparesSchedule;
  /// Set when a new constant, buffer or cast takes the place of a value.
  bool &hasMadeUpValue;
};

// In Ops.cpp.
/// Those at that depth, or from `deepest` on all that are no less deep. Their
/// results become arguments. In variant 1, the values that only they used
/// become results of the function, so that those are still computed.
constexpr unsigned deepest = 4;
void cutOps(Piece piece, Picker &picker, unsigned depth);
/// Their results become one of their operands, an earlier value, a constant or
/// an argument, by the variant. This deletes constants that are in use too.
void bypassOps(Piece piece, Picker &picker);

// In Functions.cpp.
void dropArguments(Piece piece, Picker &picker);
void dropResults(Piece piece, Picker &picker);
/// Has an earlier argument do for a later one of its type.
void mergeArguments(Piece piece, Picker &picker);
/// Puts a function that is called once in the place of the call.
void inlineCall(Piece piece, Picker &picker);

// In Regions.cpp.
/// Puts the ops of a region in the place of the op that has it.
void unwrapRegions(Piece piece, Picker &picker);
void emptyRegions(Piece piece, Picker &picker);
/// Has a loop pass on a value as it got it, so that `simplifyOp` can remove it.
void stillCarriedValues(Piece piece, Picker &picker);
/// Applies one of an op's own canonicalization patterns, once.
void simplifyOp(Piece piece, Picker &picker);
void dropOperand(Piece piece, Picker &picker);

// In Blocks.cpp. Each also deletes the blocks that can no longer be reached.
void decideBranch(Piece piece, Picker &picker);
void mergeBlocks(Piece piece, Picker &picker);
void dropBlockArguments(Piece piece, Picker &picker);

// In Attributes.cpp.
void dropAttributes(Piece piece, Picker &picker);
void dropLocations(Piece piece, Picker &picker);
/// Gives all elements the first one's value or, in variant 1, the value 1.
void flattenConstants(Piece piece, Picker &picker);

// In Sizes.cpp. A number becomes 1, 2, half of itself or one less, by the
// variant.
constexpr unsigned waysToLower = 4;
/// Those of constants, loops and Transform ops.
void lowerNumbers(Piece piece, Picker &picker);
/// Each size in all types at once. The first variants change the integers that
/// equal it too, and as many more do not.
void lowerSizes(Piece piece, Picker &picker);

} // namespace explorer::reduce
