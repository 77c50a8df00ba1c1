#include "evaluate/Machine.h"

namespace explorer::evaluate {

Snapshot::Snapshot(Function &function, RegisterCount first, RegisterCount end)
    : function(&function), first(first), end(end) {
  size_t count = 0;
  for (size_t at = first.cells; at < end.cells; ++at)
    count += function.registers[at].size;
  cells.reserve(count);
  for (size_t at = first.cells; at < end.cells; ++at)
    for (Cell cell : function.registers[at])
      cells.push_back(cell);
  for (size_t at = first.tensors; at < end.tensors; ++at)
    tensors.push_back(function.tensors[at]);
}

void Snapshot::restore() {
  const Cell *next = cells.data();
  for (size_t at = first.cells; at < end.cells; ++at)
    for (Cell &cell : function->registers[at])
      cell = *next++;
  for (auto [at, tensor] : llvm::enumerate(tensors))
    function->tensors[first.tensors + at] = std::move(tensor);
}

bool Machine::resume(const Sequence *&sequence, size_t &scopedMark) {
  sequence = trail.back().sequence;
  scopedMark = trail.back().scopedMark;
  const auto &instructions = sequence->instructions;
  auto next = llvm::find_if(instructions, [&](const auto &instruction) {
    return instruction.get() == trail.back().instruction;
  });
  trail.pop_back();
  // The innermost has done its waiting. The others enter their regions again.
  if (trail.empty())
    ++next;
  for (; next != instructions.end(); ++next) {
    running = (*next)->op;
    if (!(*next)->run(*this))
      return blame(**next);
  }
  sequence = sequence->next;
  return true;
}

} // namespace explorer::evaluate
