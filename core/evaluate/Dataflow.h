#pragma once

#include "evaluate/Code.h"
#include "evaluate/Format.h"
#include "evaluate/Linear.h"
#include "evaluate/Packed.h"

/// What one iteration of a loop does, scalar by scalar. `Trace` finds it, and
/// `Plan` runs it.
namespace explorer::evaluate {

struct Kernel;

/// One scalar that depends on data. It is kept in 4 bytes, or else in 8. In a
/// precise run an f32 is kept as a double.
struct Node {
  enum Kind : uint8_t {
    /// From `place.offset` in a stream, by `operation`.
    Load,
    /// The integer `place`.
    Ramp,
    /// By `operation`.
    Simd,
    /// By `kernel`, on cells.
    General,
  };

  Kind kind;
  Packed operation;
  uint8_t size;
  /// As in a Sheet. 0 for none.
  std::array<uint32_t, 3> operands = {};
  /// Numbers the instruction that made it.
  uint32_t site = 0;
  /// Otherwise a promise may be broken.
  bool mustBeFinite = false;
  uint8_t width = 0;
  uint32_t stream = 0;
  Linear place = {};
  Kernel *kernel = nullptr;
};

/// The accesses to a buffer or tensor that keep their distances from one
/// another, from one iteration to the next.
struct Stream {
  struct Element {
    /// In memory.
    uint8_t size = 0;
    /// The nodes of its value before and after, if it is read or written.
    uint32_t loaded = 0, stored = 0;
    mlir::Operation *reader = nullptr, *writer = nullptr;
  };

  /// An address, or an offset in the tensor.
  Linear anchor;
  Tensor *tensor = nullptr;
  /// The tensor is written, and another may share its storage.
  bool mustOwn = false;
  /// Its storage repeats a pattern.
  bool repeats = false;
  /// By their offsets from the anchor.
  llvm::DenseMap<int64_t, Element> elements =
      llvm::DenseMap<int64_t, Element>();
};

struct Dataflow {
  /// A cell that must hold what it did when it was traced.
  struct Pin {
    const Cell *cell;
    Cell value;
    /// A trace could take it as a variable.
    bool mayVary;
  };
  /// A cell that has a place in the first stream.
  struct Packing {
    Cell *cell;
    int64_t offset;
    unsigned size;
    bool isPrecise;
  };
  /// A carried cell, and what an iteration leaves in it.
  struct Counter {
    Cell *cell;
    Linear next;
    unsigned width;
  };

  Forms forms;
  /// The first stands for none. Each comes after its operands.
  std::vector<Node> nodes{Node{Node::Load, Packed::Copy, 0}};
  /// The first lies in `fixed`, which holds constants and registers.
  std::vector<Stream> streams{1};
  std::vector<uint8_t> fixed;
  std::vector<Packing> inputs, outputs;
  std::vector<Counter> counters;
  std::vector<Pin> pins;
  std::vector<std::pair<const Tensor *, Sizes>> shapes;
  std::vector<const Sequence *> blocks;
  /// Of an f32, in a precise run.
  std::optional<Format> precise;
  /// Some operation leaves the sign of a zero open.
  bool opensZeros = false;
};

} // namespace explorer::evaluate
