// Orders the nodes of an iteration, gives them places in a frame, and joins
// like ones into packs.
#include "evaluate/Plan.h"

namespace explorer::evaluate {
namespace {

using Phase = Schedule::Phase;

/// The frame of a strip should stay in the processor's first cache.
constexpr uint64_t frameTarget = 24 << 10;

/// What a node is to the schedule.
struct Standing {
  /// By whether it depends on what is carried, and that on it.
  enum Stage : uint8_t { Before, Within, After };

  uint32_t uses = 0;
  /// For a load of what the iteration before has stored: the stored node.
  uint32_t next = 0;
  /// A load is read where it lies, and has no place in the frame.
  bool isInPlace = false;
  bool isCarried = false, isStored = false;
  Stage stage = Before;
  uint32_t level = 0;
};

struct Store {
  uint32_t stream;
  int64_t offset;
  uint8_t size;
  uint32_t node;
};

class Scheduler {
public:
  explicit Scheduler(Dataflow &flow) : flow(flow), nodes(flow.nodes) {
    findStores();
    countUses();
    fuseProducts();
    findStages();
  }
  Schedule arrange(bool isWide, uint64_t mostRows);

private:
  int64_t stepOf(uint32_t stream) const {
    return flow.forms.stepOf(flow.streams[stream].anchor);
  }
  bool isComputed(uint32_t node) const {
    return standings[node].uses > 0 && !standings[node].isInPlace &&
           !standings[node].next;
  }
  void findStores();
  void countUses();
  void fuseProducts();
  void findStages();
  void placeWide(Schedule &result, std::vector<uint32_t> &order);
  void placeTall(Schedule &result, const std::vector<uint32_t> &order);
  Pack::Operand operandOf(uint32_t node) const;
  Pack packOf(uint32_t node) const;

  Dataflow &flow;
  std::vector<Node> &nodes;
  std::vector<Standing> standings;
  std::vector<Store> stores;
  /// Each node within the recurrences carries only itself.
  bool isSerial = true;
  std::vector<Pack::Operand> places;
};

void Scheduler::findStores() {
  standings.resize(nodes.size());
  std::vector<bool> isWritten;
  for (auto [number, stream] : llvm::enumerate(flow.streams)) {
    size_t first = stores.size();
    for (const auto &[offset, element] : stream.elements)
      if (element.stored)
        stores.push_back({static_cast<uint32_t>(number), offset, element.size,
                          element.stored});
    std::sort(
        stores.begin() + static_cast<int64_t>(first), stores.end(),
        [](const Store &a, const Store &b) { return a.offset < b.offset; });
    isWritten.push_back(first < stores.size());
    stream.repeats &= !isWritten.back();
    for (const auto &[offset, element] : stream.elements)
      if (element.loaded)
        standings[element.loaded].isInPlace =
            !stream.repeats && element.size == nodes[element.loaded].size;
  }
  for (Store &store : stores) {
    uint32_t loaded = flow.streams[store.stream].elements[store.offset].loaded;
    bool isCarried = loaded && stepOf(store.stream) == 0;
    const Node &node = nodes[store.node];
    // The rows of a carried node are its own, and no store reads what another
    // may have overwritten.
    bool isAtRisk =
        node.kind == Node::Load && (isCarried || isWritten[node.stream]);
    if (isAtRisk || (isCarried && standings[store.node].isCarried)) {
      nodes.push_back(
          {Node::Simd, loaderOf(node.size), node.size, {0, 0, store.node}});
      standings.emplace_back();
      store.node = nodes.size() - 1;
    }
    standings[store.node].isStored = true;
    if (isCarried) {
      standings[loaded].next = store.node;
      standings[store.node].isCarried = true;
    }
  }
}

void Scheduler::countUses() {
  for (size_t at = nodes.size(); at-- > 1;) {
    // A kernel may fail, though nothing needs its result.
    standings[at].uses +=
        standings[at].isStored || nodes[at].kind == Node::General;
    for (uint32_t operand : nodes[at].operands)
      standings[operand].uses += operand && standings[at].uses > 0;
  }
}

void Scheduler::fuseProducts() {
  for (auto [sum, standing] : llvm::zip(nodes, standings)) {
    bool isWide = sum.operation == Packed::DoubleAdd;
    if (standing.uses == 0 || (!isWide && sum.operation != Packed::FloatAdd))
      continue;
    for (int side : {0, 2}) {
      uint32_t term = sum.operands[side];
      const Node &product = nodes[term];
      if (standings[term].uses != 1 ||
          product.operation !=
              (isWide ? Packed::DoubleMultiply : Packed::FloatMultiply))
        continue;
      sum.operation =
          isWide ? Packed::DoubleMultiplyAdd : Packed::FloatMultiplyAdd;
      sum.operands = {product.operands[0], product.operands[2],
                      sum.operands[2 - side]};
      sum.mustBeFinite |= product.mustBeFinite;
      standings[term].uses = 0;
      break;
    }
  }
}

bool commutes(Packed operation) {
  using P = Packed;
  return llvm::is_contained(
      {P::FloatAdd, P::FloatMultiply, P::Maximum, P::Minimum, P::MaximumNumber,
       P::MinimumNumber, P::Add, P::Multiply, P::And, P::Or, P::Xor,
       P::SignedMaximum, P::SignedMinimum, P::DoubleAdd, P::DoubleMultiply},
      operation);
}

void Scheduler::findStages() {
  for (auto [node, standing] : llvm::drop_begin(llvm::zip(nodes, standings))) {
    standing.stage = standing.next ? Standing::After : Standing::Before;
    for (uint32_t operand : node.operands) {
      standing.stage = std::max(standing.stage, standings[operand].stage);
      standing.level = std::max(standing.level, standings[operand].level + 1);
    }
  }
  std::vector<bool> feeds(nodes.size());
  for (size_t at = nodes.size(); at-- > 1;) {
    if (standings[at].stage == Standing::Before ||
        !(feeds[at] || standings[at].isCarried))
      continue;
    standings[at].stage = Standing::Within;
    Node &node = nodes[at];
    auto &[a, b, c] = node.operands;
    feeds[a] = feeds[b] = feeds[c] = true;
    if (node.kind == Node::Simd && standings[a].next == at &&
        commutes(node.operation))
      std::swap(a, c);
    isSerial &= standings[at].next ||
                (node.kind == Node::Simd && standings[c].next == at &&
                 standings[a].stage == Standing::Before &&
                 standings[b].stage == Standing::Before);
  }
}

/// Each iteration has a row, in which like nodes lie side by side.
void Scheduler::placeWide(Schedule &result, std::vector<uint32_t> &order) {
  auto key = [&](uint32_t at) {
    const Node &node = nodes[at];
    bool isLoad = node.kind == Node::Load;
    return std::tuple(standings[at].stage, standings[at].level, node.kind,
                      node.operation, isLoad ? node.stream : node.site,
                      isLoad ? node.place.offset : at);
  };
  llvm::sort(order, [&](uint32_t a, uint32_t b) { return key(a) < key(b); });
  uint64_t size = 0;
  for (uint32_t at : order) {
    size = llvm::alignTo(size, nodes[at].size);
    places[at].offset = static_cast<int64_t>(size);
    size += nodes[at].size;
  }
  size = llvm::alignTo(std::max<uint64_t>(size, 1), size > 8 ? 16 : 4);
  result.rows = std::clamp<uint64_t>(frameTarget / size, 1, result.rows);
  result.frameSize = size * (result.rows + 1);
  for (uint32_t at : order) {
    places[at].iteration = static_cast<int64_t>(size);
    places[at].offset += places[at].iteration;
  }
}

/// Each node has a column, which goes to another node after its last use.
void Scheduler::placeTall(Schedule &result,
                          const std::vector<uint32_t> &order) {
  std::vector<uint32_t> left, spare[2];
  for (const Standing &standing : standings)
    left.push_back(standing.uses);
  // At first the offsets count words of a row.
  uint32_t words = 0;
  for (uint32_t at : order) {
    std::vector<uint32_t> &fitting = spare[nodes[at].size / 8];
    if (fitting.empty() || standings[at].isCarried) {
      places[at].offset = std::exchange(words, words + (nodes[at].size / 4));
    } else {
      places[at].offset = fitting.back();
      fitting.pop_back();
    }
    for (uint32_t operand : nodes[at].operands)
      if (isComputed(operand) && --left[operand] == 0)
        spare[nodes[operand].size / 8].push_back(places[operand].offset);
  }
  result.rows =
      std::min(std::max<uint64_t>(
                   frameTarget / (uint64_t{4} * std::max(words, 1U)) & ~3, 16),
               result.rows);
  auto column = static_cast<int64_t>(llvm::alignTo(4 * (result.rows + 4), 16));
  result.frameSize = words * column;
  for (uint32_t at : order) {
    places[at].iteration = nodes[at].size;
    places[at].offset = (places[at].offset * column) + 16;
  }
}

Pack::Operand Scheduler::operandOf(uint32_t at) const {
  const Node &node = nodes[at];
  if (at == 0)
    return {};
  if (standings[at].isInPlace && !standings[at].next)
    return {node.stream, node.size, node.place.offset, stepOf(node.stream)};
  Pack::Operand place = places[standings[at].next ? standings[at].next : at];
  return {static_cast<uint32_t>(flow.streams.size()), node.size,
          place.offset - (standings[at].next ? place.iteration : 0),
          place.iteration};
}

Pack Scheduler::packOf(uint32_t at) const {
  const Node &node = nodes[at];
  auto [a, b, c] = node.operands;
  Pack pack{&node,
            node.operation,
            {operandOf(at), operandOf(a), operandOf(b), operandOf(c)}};
  pack.isSerial = isSerial && standings[at].stage == Standing::Within &&
                  !standings[at].next;
  if (node.kind == Node::Load) {
    pack.operands[3] = {node.stream, node.size, node.place.offset,
                        stepOf(node.stream)};
    pack.fetches = flow.streams[node.stream].repeats ||
                   node.operation == Packed::FloatToDouble;
  }
  return pack;
}

Schedule Scheduler::arrange(bool isWide, uint64_t mostRows) {
  Schedule result;
  result.rows = std::min<uint64_t>(mostRows, 1024);
  result.stripTicks = 3000 + (1000 * flow.streams.size());
  std::vector<uint32_t> order, carried;
  for (uint32_t at = 0; at < nodes.size(); ++at) {
    result.isLive.push_back(standings[at].uses > 0);
    if (isComputed(at))
      order.push_back(at);
    else if (standings[at].uses > 0 && standings[at].next)
      carried.push_back(at);
  }
  llvm::stable_sort(order, [&](uint32_t a, uint32_t b) {
    return standings[a].stage < standings[b].stage;
  });
  places.assign(nodes.size(), {});
  if (isWide)
    placeWide(result, order);
  else
    placeTall(result, order);

  std::array<PackJoiner, 6> phases{{{Phase::First},
                                    {Phase::All},
                                    {isSerial ? Phase::All : Phase::OneByOne},
                                    {Phase::All},
                                    {Phase::All},
                                    {Phase::Last}}};
  llvm::sort(carried, [&](uint32_t a, uint32_t b) {
    return operandOf(a).offset < operandOf(b).offset;
  });
  for (uint32_t at : carried)
    phases[0].add(packOf(at), true);
  for (auto [nth, at] : llvm::enumerate(order))
    phases[1 + standings[at].stage].add(
        packOf(at), isWide && nth > 0 &&
                        standings[order[nth - 1]].level == standings[at].level);
  static const Node copying{Node::Simd, Packed::Copy, 0};
  for (const auto &[stream, offset, size, node] : stores) {
    Pack::Operand target{stream, size, offset, stepOf(stream)};
    phases[target.iteration ? 4 : 5].add({&copying,
                                          size == 4 && nodes[node].size == 8
                                              ? Packed::DoubleToFloat
                                              : storerOf(size),
                                          {target, {}, {}, operandOf(node)}},
                                         true);
  }
  for (auto [nth, joiner] : llvm::enumerate(phases))
    joiner.finish(result, nth < 4 ? result.computing : result.storing);
  return result;
}

} // namespace

uint64_t Schedule::ticksFor(uint64_t iterations) const {
  return (llvm::divideCeil(iterations, rows) * stripTicks) +
         (iterations * iterationTicks);
}

Schedule schedule(Dataflow &flow, uint64_t mostRows, uint64_t iterations) {
  Scheduler scheduler(flow);
  Schedule wide = scheduler.arrange(true, mostRows),
           tall = scheduler.arrange(false, mostRows);
  return std::move(
      wide.ticksFor(iterations) < tall.ticksFor(iterations) ? wide : tall);
}

} // namespace explorer::evaluate
