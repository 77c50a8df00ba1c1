#pragma once

#include "evaluate/Dataflow.h"
#include "evaluate/Machine.h"

namespace explorer::evaluate {

/// Time is estimated in ticks of about 10 ps.
constexpr uint64_t ticksInStep = 300;

/// One operation on like nodes: `groups` of `lanes`, in each iteration.
struct Pack {
  /// The strides are in bytes.
  struct Operand {
    uint32_t stream = 0;
    /// 0 if there is none.
    uint8_t size = 0;
    int64_t offset = 0, iteration = 0, lane = 0, group = 0;
  };
  /// What the rows of its sheets run along, and what follows one another.
  enum class Order : uint8_t {
    LanesByGroups,
    LanesByIterations,
    IterationsByLanes
  };

  const Node *node;
  Packed operation;
  /// The result, then the three operands.
  std::array<Operand, 4> operands;
  uint32_t lanes = 1, groups = 1;
  Order order = Order::LanesByGroups;
  /// It carries its own result from one iteration to the next.
  bool isSerial = false;
  /// It loads from a storage that repeats, or floats with their details.
  bool fetches = false;
};

/// How a strip of iterations is run. Results go to a frame, which is the stream
/// after the last. Nothing else is written until all of them are computed.
struct Schedule {
  struct Phase {
    enum Rows : uint8_t { First, All, OneByOne, Last } rows;
    std::vector<Pack> packs;
  };

  uint64_t ticksFor(uint64_t iterations) const;

  /// Loading what is carried, computing what comes before it, in it and after
  /// it, and storing.
  std::vector<Phase> computing, storing;
  uint64_t rows = 1, frameSize = 0;
  uint64_t stripTicks = 0, iterationTicks = 0;
  /// Of each node.
  std::vector<bool> isLive;
};

/// Makes a phase from packs of one node each.
struct PackJoiner {
  /// It may join the one before only if it `isIndependent` of that.
  void add(const Pack &pack, bool isIndependent);
  /// Also adds the phase's time to the schedule's.
  void finish(Schedule &schedule, std::vector<Schedule::Phase> &phases) const;

  Schedule::Phase::Rows rows;
  std::vector<std::pair<Pack, bool>> packs;
};

/// The quicker for so many iterations: with SIMD across like nodes, or across
/// iterations. No strip has more than `mostRows`. It may rewrite the nodes.
Schedule schedule(Dataflow &flow, uint64_t mostRows, uint64_t iterations);

/// Runs the iterations that go as a traced one did, without marks or cells.
class Plan {
public:
  /// For up to `most` iterations at a time. Null if iterations overlap in
  /// memory in a way that it cannot follow.
  static std::unique_ptr<Plan> make(Dataflow flow, uint64_t most);

  /// The first whose cell holds something else now.
  const Dataflow::Pin *findBrokenPin() const;
  /// Runs up to `most` iterations, and says how many. It stops before any that
  /// goes otherwise or meets an undefined value, and it never stops the call.
  uint64_t run(Machine &machine, uint64_t most);
  size_t bytes() const;

  /// What an iteration costs without it.
  uint64_t rivalTicks = 0;

private:
  /// Elements that lie side by side.
  struct Span {
    int64_t offset, size;
    mlir::Operation *op;
  };
  struct Track {
    int64_t step = 0;
    /// The offsets between which it lies in one iteration.
    int64_t begin = INT64_MAX, end = INT64_MIN;
    /// `needs` are the reads that must be defined.
    std::vector<Span> reads, needs, writes;
    int64_t touched = 0;

    Storage *storage = nullptr;
    /// Of the anchor, in the strip's first iteration.
    int64_t offset = 0;
  };

  explicit Plan(Dataflow flow) : flow(std::move(flow)) {}
  void findSpans();
  uint64_t enter(Machine &machine, uint64_t most);
  bool areApart(uint64_t count) const;
  bool prepare(Machine &machine);
  bool runStrip(Machine &machine, int64_t done, int64_t rows);
  bool announce(Machine &machine, int64_t rows);
  void leave(uint64_t count);

  bool run(Machine &machine, const Schedule::Phase &phase, int64_t done,
           int64_t rows);
  bool run(Machine &machine, const Pack &pack, int64_t done, int64_t first,
           int64_t rows);

  /// False if it meets a fault, or gives an undefined value.
  bool runOnCells(Machine &machine, const Pack &pack, const Sheet &sheet);
  void storeCell(Cell cell, uint8_t *to, unsigned size, bool isPrecise);
  Cell loadCell(const uint8_t *from, unsigned size, bool isPrecise) const;

  Dataflow flow;
  Schedule order;
  std::vector<Track> tracks;
  /// Of each stream, in the strip's first iteration.
  std::vector<uint8_t *> origins;
  std::vector<uint8_t> frame;
  uint64_t entryTicks = 0;
  /// In a precise run: a zero whose sign is open may have come up, and so that
  /// of every zero is taken to be.
  bool areZerosOpen = false;
};

} // namespace explorer::evaluate
