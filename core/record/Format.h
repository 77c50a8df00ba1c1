#pragma once

#include "record/Bytes.h"
#include "record/Fingerprint.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

/// The record of a run: every version of the IR, kept by what changed. It is a
/// series of entries, each a kind and a string of bytes, and any prefix that
/// ends with a moment is a record too. It lasts only as long as its run, so the
/// format has no version. docs/architecture.md explains the design.
namespace explorer::record {

/// The job's file that has the record of the run in question.
constexpr llvm::StringLiteral fileName = ".record";

enum class Entry : uint8_t {
  /// A string. These are numbered from 1 through the whole record.
  Name,
  /// Other IR follows, in another context. The tables below begin afresh.
  Chunk,
  /// The names of the dialects that the run has loaded.
  Dialects,
  /// An attribute, a type or a resource, and then its hash. These are numbered
  /// from 1.
  Element,
  /// A location, and where in the document its op was written.
  Span,
  Origin,
  /// An op as it is from now on.
  Op,
  Version,
  Moment,
};

enum class ElementKind : uint8_t {
  /// A dialect's name, and that dialect's own bytecode for it.
  Attribute,
  Type,
  /// A dialect's name, and what Encodings.h writes for it.
  Own,
  /// Its text, and the elements in it that text does not identify.
  AttributeText,
  TypeText,
  Resource,
  /// An inline constant's type, or a resource's key, and the id of its data,
  /// which is in the store of weights.
  Weights,
  ResourceOfWeights,
};

/// Identifies an op or a block for as long as it lives. 0 is none.
using Serial = unsigned;

enum class How : uint8_t { Unknown, Pattern, Fold, Copy, Replacement };

/// What an op was made from. The op may have gone before any version had it.
struct Origin {
  Serial serial = 0;
  unsigned name = 0;
  How how = How::Unknown;
  Serial from = 0;
  /// The name of the pattern or fold that was at work, or 0.
  unsigned rule = 0;

  void write(Out &out) const;
  static Origin read(In in);
};

/// The parts of an op's entry. Ops refer to each other by serial, so the entry
/// of an op that a step leaves alone stays as it was.
struct OpEntry {
  Serial serial = 0;
  unsigned name = 0;
  /// Nothing in it uses a value from outside, so it can be looked at by itself:
  /// the top op, or a function or the like in a unit that is a symbol table.
  bool isUnit = false;
  bool isInSchedule = false;
  /// Elements. `cache` is what the verifier has noted on the op.
  unsigned location = 0;
  unsigned cache = 0;
  /// Its attributes and its properties, then lists of its result types, its
  /// operands (a serial and an index) and its successors.
  llvm::StringRef head;
  /// A list of regions, each a list of blocks: a serial, the arguments (a type
  /// and a location each) as a string, and the ops as another.
  llvm::StringRef body;

  void write(Out &out) const;
  static OpEntry read(In in);

  void forEachChild(
      llvm::function_ref<void(Serial child, Serial block)> visit) const;
};

/// A block's ops are written as stretches of consecutive serials.
void writeStretches(llvm::ArrayRef<Serial> serials, Out &out);
void readStretches(In in, llvm::function_ref<void(Serial)> visit);

struct Version {
  int number = 0;
  Serial root = 0;
  size_t ops = 0;
  Fingerprint fingerprint;
  /// False where the record had no room for its ops.
  bool isKept = false;
  /// An op uses a value or a block that is not there.
  bool isDangling = false;
  /// It came about as transform.alternatives threw an attempt away.
  bool isRollback = false;

  void write(Out &out) const;
  static Version read(In in);
};

/// What a step is told to take for granted about the payload's inputs.
enum class Premise : uint8_t {
  None,
  /// No dynamic size is above its vector size, or each is exactly that.
  SizesFit,
  SizesMatch,
  /// A branch always goes one way.
  Then,
  Else,
};

/// The IR is at the latest version.
struct Moment {
  enum class Kind : uint8_t { Input, Begin, End, Output };

  Kind kind = Kind::Input;
  int step = 0;
  /// The op that a pass runs on, or the top op for the input.
  Serial anchor = 0;
  /// mlir-opt's verifier has just passed `anchor`.
  bool isVerified = false;
  /// It has passed all of this version, now or at an earlier moment.
  bool isAllVerified = false;
  bool isAlternatives = false;
  /// At the output: the pipeline has failed, so mlir-opt prints none.
  bool hasFailed = false;
  /// At the beginning of a step.
  Premise premise = Premise::None;
  /// A `HandleSummary`.
  llvm::StringRef handles;

  void write(Out &out) const;
  static Moment read(In in);
};

} // namespace explorer::record
