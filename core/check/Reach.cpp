#include "check/Reach.h"

#include "check/Changes.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace explorer::check {
namespace {

using evaluate::Probe;

constexpr unsigned bothSides = Probe::FalseOrLess | Probe::TrueOrGreater;

enum class Decision : uint8_t { None, Branch, Select, Mask, Extreme, Compare };

Value maskOf(Operation *op) {
  StringRef name = op->getName().getStringRef();
  if (!name.contains("mask") && !name.contains("transfer_") &&
      !name.contains("gather") && !name.contains("scatter") &&
      !name.contains("expandload") && !name.contains("compressstore"))
    return {};
  for (Value operand : llvm::reverse(op->getOperands()))
    if (isa<VectorType>(operand.getType()) &&
        scalarOf(operand.getType()).isInteger(1))
      return operand;
  return {};
}

Decision decisionOf(Operation *op) {
  StringRef dialect = op->getName().getDialectNamespace(),
            name = op->getName().stripDialect();
  name.consume_front("intr.");
  if (name == "cond_br" || (dialect == "scf" && name == "if"))
    return Decision::Branch;
  if (maskOf(op))
    return Decision::Mask;
  if (dialect != "arith" && dialect != "llvm" && dialect != "index")
    return Decision::None;
  if (name == "select")
    return Decision::Select;
  if (op->getNumOperands() != 2 || name.contains("reduce"))
    return Decision::None;
  if (name.contains("cmp"))
    return Decision::Compare;
  return name.contains("min") || name.contains("max") ? Decision::Extreme
                                                      : Decision::None;
}

bool comparesUnsigned(Operation *op) {
  StringRef name = op->getName().stripDialect();
  // In all three dialects, the unsigned predicates are the last four of ten.
  if (auto predicate = op->getAttrOfType<IntegerAttr>("predicate"))
    return scalarOf(op->getOperand(0).getType()).isIntOrIndex() &&
           predicate.getInt() >= 6;
  return name.ends_with("ui") || name.ends_with("u") || name.contains("intr.u");
}

/// A new condition or case may lead into old code where the old one did not.
std::vector<Operation *> withConsequences(ArrayRef<Operation *> ops) {
  SetVector<Operation *> changed(ops.begin(), ops.end());
  for (size_t nth = 0; nth < changed.size(); ++nth) {
    Operation *op = changed[nth];
    for (Value result : op->getResults())
      if (scalarOf(result.getType()).isInteger(1))
        changed.insert_range(result.getUsers());
    StringRef name = op->getName().stripDialect();
    if (name == "if" || name == "cond_if" || name == "index_switch")
      for (Region &arm : op->getRegions())
        if (!arm.empty())
          changed.insert(&arm.front().back());
    if (op->getNumSuccessors() > 1)
      for (Block *arm : op->getSuccessors())
        changed.insert(&arm->back());
  }
  return {changed.begin(), changed.end()};
}

/// Whether it is a barrier for threads that only the function's callers have.
bool isLoneBarrier(Operation *op, ModuleOp module) {
  auto makesThreads = [](Operation *other) {
    return llvm::is_contained({"gpu.launch", "gpu.launch_func", "scf.forall"},
                              other->getName().getStringRef())
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return op->getName().getStringRef() == "gpu.barrier" &&
         !module.walk(makesThreads).wasInterrupted();
}

Stop notReached(Operation *op, const Twine &message) {
  return {StopKind::Evidence, message.str(), evaluate::Fault::None,
          op->getName().getStringRef().str(), op->getLoc()};
}

} // namespace

Reach::Reach(Program &program, const Program &other, bool hasSizes)
    : changed(withConsequences(changedOps(program.module(), other.module()))),
      program(program), dependence(program, hasSizes) {}

void Reach::watch(bool isSparing) {
  DenseMap<Operation *, Probe> probes;
  auto note = [&](Operation *op, Decision decision) {
    Probe probe =
        decision == Decision::Compare || decision == Decision::Extreme
            ? Probe{op->getOperand(0), op->getOperand(1), comparesUnsigned(op)}
            : Probe{decision == Decision::Mask ? maskOf(op)
                                               : op->getOperand(0)};
    if (!isSparing ||
        (decision != Decision::Extreme && sourceOf(probe) == Source::Data))
      probes[op] = probe;
  };
  for (Operation *op : changed)
    if (Decision decision = decisionOf(op); decision != Decision::None)
      note(op, decision);
  // An old comparison may guard new code.
  if (isSparing ? !probes.empty() : !changed.empty())
    program.module().walk([&](Operation *op) {
      if (decisionOf(op) == Decision::Compare)
        note(op, Decision::Compare);
    });
  if (!probes.empty())
    program.watch(std::move(probes));
}

void Reach::add(const Trial &trial, const Behaviour &behaviour) {
  readings[&trial] = behaviour.readings;
  ran.insert_range(behaviour.blocks);
  for (const auto &[op, reading] : behaviour.readings)
    seen[op] |= reading.sides;
}

bool Reach::hasRun(Block *block) const {
  if (ran.contains(block))
    return true;
  Operation *parent = block->getParentOp();
  if (program.hasCompiled(block) || !block->isEntryBlock() ||
      isa<FunctionOpInterface>(parent))
    return false;
  return isa<ModuleOp>(parent) || hasRun(parent->getBlock());
}

Source Reach::guardOf(Block *block) {
  Source found = Source::Nothing;
  SetVector<Block *> open;
  open.insert(block);
  auto through = [&](Operation *op, function_ref<Source()> guard) {
    if (hasRun(op->getBlock()))
      found = std::max(found, guard());
    else
      open.insert(op->getBlock());
  };
  for (size_t nth = 0; nth < open.size() && found != Source::Data; ++nth) {
    Block *at = open[nth];
    Operation *parent = at->getParentOp();
    for (Block *before : at->getPredecessors())
      through(&before->back(), [&] {
        return dependence.of(before->back().getOperands().take_front());
      });
    if (!at->isEntryBlock())
      continue;
    if (!isa<FunctionOpInterface>(parent))
      through(parent, [&] { return dependence.ofGuard(parent); });
    else
      for (Operation *user : dependence.usersOf(parent))
        through(user, [&] { return Source::Data; });
  }
  return found;
}

/// Peeling and unrolling leave loops that no size can enter, and it would take
/// a proof to know which.
bool Reach::isCopyOfRunCode(Block *block) {
  auto identityOf = [](Operation *op) {
    return std::pair(op->getName(), op->getLoc());
  };
  if (std::exchange(blocksListed, ran.size()) != ran.size())
    for (Block *known : ran)
      for (Operation &op : *known)
        if (!isa<UnknownLoc>(op.getLoc()))
          opsRun.insert(identityOf(&op));
  bool hasCopy = false;
  for (Operation &op : block->without_terminator()) {
    bool isCopy = opsRun.contains(identityOf(&op));
    bool counts = op.getNumResults() == 1 && op.getNumRegions() == 0 &&
                  isPure(&op) && dependence.of(op.getResult(0)) != Source::Data;
    if (!isCopy && !counts)
      return false;
    hasCopy |= isCopy;
  }
  return hasCopy || (block->getNumSuccessors() > 0 &&
                     opsRun.contains(identityOf(&block->back())));
}

unsigned Reach::missingSides(Operation *op) const {
  unsigned wanted =
      bothSides | (decisionOf(op) == Decision::Compare ? Probe::Equal : 0);
  return wanted & ~seen.lookup(op);
}

Source Reach::sourceOf(const Probe &probe) {
  return std::max(dependence.of(probe.first),
                  probe.second ? dependence.of(probe.second) : Source::Nothing);
}

std::optional<Stop> Reach::tally(protocol::Coverage &counts) {
  std::optional<Stop> gap;
  DenseMap<Block *, Source> guards;
  for (Operation *op : changed) {
    Block *block = op->getBlock();
    if (!hasRun(block)) {
      auto [guard, isNew] = guards.try_emplace(block);
      if (isNew)
        guard->second = guardOf(block);
      // A region that only yields, such as that of a pad, has no code to run.
      bool isBare =
          llvm::hasSingleElement(*block) && op->getNumSuccessors() == 0 &&
          op->getParentOp()->getNumRegions() == 1 && block->isEntryBlock();
      if (guard->second == Source::Nothing || isBare)
        continue;
      ++counts.changedOps;
      if (!gap && (guard->second == Source::Data || !isCopyOfRunCode(block)))
        gap = notReached(op, "No input reached some of the changed code");
      continue;
    }
    ++counts.changedOps;
    ++counts.opsRun;
    if (!gap && program.isOriginal() && isLoneBarrier(op, program.module()))
      gap = notReached(op, "A barrier changed, and outside a launch only one "
                           "thread runs");
    const Probe *probe = program.probeOf(op);
    Decision decision = decisionOf(op);
    if (!probe || decision == Decision::Compare)
      continue;
    unsigned missing = missingSides(op);
    Source source = missing ? sourceOf(*probe) : Source::Nothing;
    unsigned taken = 2 - llvm::popcount(missing);
    counts.sidesRun += taken;
    counts.sides += source == Source::Nothing ? taken : 2;
    // Lowered index arithmetic is full of sides that no size can take.
    if (!gap && source == Source::Data && taken == 1 &&
        decision != Decision::Extreme)
      gap = notReached(op, "No input took one side of a changed choice");
  }
  return gap;
}

bool Reach::hasUnrunCode() {
  protocol::Coverage counts;
  return tally(counts) || counts.opsRun < counts.changedOps;
}

std::optional<double> Reach::distance(const Trial &trial,
                                      Operation *comparison) const {
  auto entry = readings.find(&trial);
  if (entry != readings.end())
    if (auto nearest = entry->second.lookup(comparison).nearest)
      return nearest->first - nearest->second;
  return std::nullopt;
}

bool Reach::isSettled(Operation *comparison) const {
  return missingSides(comparison) == 0;
}

std::vector<Operation *> Reach::openComparisons(Goals goals) {
  protocol::Coverage counts;
  bool hasGap = tally(counts).has_value();
  DenseSet<Operation *> isChanged(changed.begin(), changed.end());
  std::vector<std::pair<unsigned, Operation *>> ranked;
  program.module().walk([&](Operation *op) {
    const Probe *probe = program.probeOf(op);
    if (!probe || !probe->second || !seen.lookup(op) || isSettled(op))
      return;
    Source source = sourceOf(*probe);
    bool isWanted = isChanged.contains(op) &&
                    (source == Source::Data || goals == Goals::All);
    if (source == Source::Nothing || (!hasGap && !isWanted))
      return;
    // A result that has been both true and false opens no new way.
    bool onlyLacksEqual = missingSides(op) == Probe::Equal;
    ranked.emplace_back((source == Source::Sizes ? 2 : 0) + onlyLacksEqual, op);
  });
  llvm::stable_sort(ranked, llvm::less_first());
  return {llvm::make_second_range(ranked).begin(),
          llvm::make_second_range(ranked).end()};
}

} // namespace explorer::check
