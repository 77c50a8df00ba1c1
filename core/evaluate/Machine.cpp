#include "evaluate/Machine.h"

#include "evaluate/Compiler.h"
#include "evaluate/HotLoop.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

void copyCells(const Cell *from, size_t count, Cell *to) {
  if (count == 1)
    *to = *from;
  else
    std::copy_n(from, count, to);
}

} // namespace

Moves::Moves(ArrayRef<Register> from, ArrayRef<Register> to) {
  for (auto [source, target] : llvm::zip(from, to)) {
    if (source.tensor != target.tensor && source.tensor && target.tensor)
      tensors.emplace_back(source, target);
    if (source.cells != target.cells && source.size == target.size) {
      cells.emplace_back(source, target);
      words += source.size;
    }
  }
  std::less<> before;
  bool clashes = cells.size() > 32;
  for (size_t i = 0; i < cells.size() && !clashes; ++i)
    for (size_t later = i + 1; later < cells.size(); ++later)
      clashes |= before(cells[i].second.begin(), cells[later].first.end()) &&
                 before(cells[later].first.begin(), cells[i].second.end());
  if (clashes)
    staging.resize(words);
}

void Moves::run() const {
  if (staging.empty()) {
    for (const auto &[from, to] : cells)
      copyCells(from.cells, from.size, to.cells);
  } else {
    Cell *next = staging.data();
    for (const auto &[from, to] : cells)
      copyCells(from.cells, from.size, std::exchange(next, next + from.size));
    next = staging.data();
    for (const auto &[from, to] : cells)
      copyCells(std::exchange(next, next + to.size), to.size, to.cells);
  }
  if (tensors.empty())
    return;
  SmallVector<Tensor, 2> taken;
  for (const auto &[from, to] : tensors)
    taken.push_back(from.takeTensor());
  for (auto [move, tensor] : llvm::zip(tensors, taken))
    *move.second.tensor = std::move(tensor);
}

bool Indices::read(Meter &meter, Sizes &values) const {
  values.clear();
  for (const Cell *cell : cells) {
    if (!meter.require(*cell))
      return false;
    values.push_back(cell->index());
  }
  return true;
}

void Machine::reset() {
  memory.clear();
  layouts.addresses.clear();
  layouts.masks.clear();
  races.reset();
  for (const auto &loop : loops)
    loop->forget();
  planBytes = 0;
  addresses.clear();
  symbolsByNumber.clear();
  for (auto &[region, function] : functions)
    for (Tensor &tensor : function->tensors)
      tensor.storage.reset();
}

bool Machine::blame(const Instruction &instruction) {
  halted = &instruction;
  if (!outcome.op && !isSuspending)
    outcome.op = instruction.op;
  return false;
}

bool Machine::tooDeep() {
  return overBudget("calls and regions nest more than " + Twine(deepest) +
                    " deep");
}

bool Machine::run(const Body &body) {
  if (depth >= deepest)
    return tooDeep();
  ++depth;
  size_t mark = memory.mark(Memory::Scoped);
  const Sequence *sequence = &body.entry;
  if (!isResuming() || resume(sequence, mark))
    while (sequence && spend(sequence->cost) && run(*sequence))
      if (const Sequence *from = std::exchange(sequence, sequence->next);
          sequence && sequence->loop && !sequence->loop->arrive(*this, from))
        break;
  if (sequence && isSuspending)
    trail.push_back({sequence, halted, mark});
  else if (body.isAllocationScope)
    memory.unwind(Memory::Scoped, mark);
  --depth;
  return !sequence;
}

Function &Machine::functionOf(Region &region) {
  if (auto entry = functions.find(&region); entry != functions.end())
    return *entry->second;
  auto function = std::make_unique<Function>();
  function->body = &Compiler(*this, *function).body(region);
  return *(functions[&region] = std::move(function));
}

bool Machine::call(Function &function, const Moves &arguments,
                   const Moves &results) {
  Snapshot caller = function.isRunning ? Snapshot(function) : Snapshot();
  uint64_t savedBytes = caller.size() * sizeof(Cell);
  if (!spend(4 + caller.size() + arguments.cost()) || !claim(savedBytes))
    return false;

  llvm::SaveAndRestore running(function.isRunning, true);
  size_t mark =
      isResuming() ? trail.back().stackMark : memory.mark(Memory::Stack);
  if (isResuming())
    trail.back().registers.restore();
  else
    arguments.run();
  bool returned = run(*function.body);
  if (returned)
    results.run();
  if (isSuspending) {
    trail.back().stackMark = mark;
    trail.back().registers = Snapshot(function);
  } else {
    memory.unwind(Memory::Stack, mark);
  }
  release(savedBytes);
  caller.restore();
  return returned;
}

Cell *Machine::makeCells(size_t count) {
  Cell *first = cells.Allocate<Cell>(count);
  std::uninitialized_fill_n(first, count, poison);
  return first;
}

bool Machine::print(Printed piece) {
  uint64_t bytes = sizeof piece + piece.text.size();
  if (!spend(bytes) || !claim(bytes))
    return false;
  printedBytes += bytes;
  outcome.printed.push_back(std::move(piece));
  return true;
}

} // namespace explorer::evaluate
