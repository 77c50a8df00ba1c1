// The part of a trace that follows control flow and keeps track of cells.
#include "evaluate/Trace.h"

#include "llvm/Support/SaveAndRestore.h"

#include <cstring>

using namespace mlir;

namespace explorer::evaluate {
namespace {

constexpr size_t mostNodes = 1 << 16;

} // namespace

bool Trace::work(uint64_t effort) {
  if (effort > effortLeft || flow.nodes.size() > mostNodes)
    fail();
  else
    effortLeft -= effort;
  return !hasFailed();
}

void Trace::run(const Body &body) {
  for (const Sequence *sequence = &body.entry; sequence;)
    sequence = run(*sequence);
}

const Sequence *Trace::run(const Sequence &sequence) {
  if (blocks.insert(&sequence).second)
    flow.blocks.push_back(&sequence);
  llvm::SaveAndRestore parent(running);
  for (const auto &instruction : sequence.instructions) {
    if (!instruction->trace)
      fail();
    if (!work())
      break;
    running = instruction.get();
    instruction->trace(*this);
  }
  const Sequence *target = std::exchange(branchedTo, nullptr);
  return work() ? target : nullptr;
}

void Trace::follow(const Edge &edge) {
  edge.arguments.trace(*this);
  branchedTo = edge.to;
}

void Moves::trace(Trace &trace) const {
  SmallVector<Symbol> symbols;
  SmallVector<TracedView, 1> views;
  for (const auto &[from, to] : cells)
    for (const Cell &cell : from)
      symbols.push_back(trace.read(&cell));
  for (const auto &[from, to] : tensors)
    views.push_back(trace.tensorOf(from.tensor));
  const Symbol *symbol = symbols.begin();
  for (const auto &[from, to] : cells)
    for (const Cell &cell : to)
      trace.write(&cell, *symbol++);
  for (auto [move, view] : llvm::zip(tensors, views))
    trace.setTensor(move.second.tensor, view);
}

Symbol Trace::read(const Cell *cell) const {
  auto entry = symbols.find(cell);
  return entry == symbols.end() ? Symbol{Symbol::Input, 0, {}, cell}
                                : entry->second;
}

void Trace::write(const Cell *cell, const Symbol &symbol) {
  if (work())
    symbols[cell] = symbol;
}

void Trace::copy(const Cell *from, size_t count, const Cell *to) {
  for (size_t at = 0; at < count && !hasFailed(); ++at)
    write(to + at, read(from + at));
}

Symbol Trace::resolve(const Symbol &symbol) {
  if (symbol.kind != Symbol::Input || !symbol.cell->undefined)
    return symbol;
  if (symbol.cell->isFrozen() || symbol.cell->detail)
    fail();
  auto [entry, isNew] = asIntegers.try_emplace(
      symbol.cell, Symbol{Symbol::Undefined, symbol.cell->undefined});
  if (isNew)
    flow.pins.push_back({symbol.cell, *symbol.cell, false});
  return entry->second;
}

bool Trace::isInteger(const Symbol &symbol) const {
  return symbol.kind == Symbol::Integer ||
         (symbol.kind == Symbol::Input && !symbol.cell->undefined &&
          roles.lookup(symbol.cell) != Role::Data);
}

Linear Trace::integerOf(const Symbol &symbol, unsigned width) {
  if (!isInteger(symbol) || width > 64)
    return fail(), Linear();
  if (symbol.kind == Symbol::Integer)
    return symbol.integer;
  const Cell *cell = symbol.cell;
  auto [entry, isNew] = asIntegers.try_emplace(cell);
  if (isNew && roles.lookup(cell) == Role::Variable) {
    entry->second = {
        Symbol::Integer, 0,
        forms.variable(cell, width,
                       llvm::any_of(carried, [&](const Carried &scalar) {
                         return scalar.cell == cell;
                       }))};
  } else if (isNew) {
    entry->second = {Symbol::Integer, 0, llvm::SignExtend64(cell->bits, width)};
    flow.pins.push_back({cell, *cell, width > 1});
  }
  return entry->second.integer;
}

Linears Trace::integers(const Indices &indices) {
  return llvm::map_to_vector<4>(
      indices.cells, [&](const Cell *cell) { return integer(cell); });
}

Symbol Trace::symbolOf(Linear value, unsigned width) {
  forms.require(value, llvm::minIntN(width), llvm::maxIntN(width));
  return {Symbol::Integer, 0, value};
}

void Trace::setInteger(const Cell *cell, Linear value, unsigned width) {
  write(cell, symbolOf(value, width));
}

uint32_t Trace::add(Node node) {
  node.site = sites.try_emplace(running, sites.size()).first->second;
  flow.nodes.push_back(node);
  work(4);
  return flow.nodes.size() - 1;
}

uint32_t Trace::fix(unsigned size) {
  Node node{Node::Load, loaderOf(size), static_cast<uint8_t>(size)};
  node.place = static_cast<int64_t>(llvm::alignTo(flow.fixed.size(), size));
  flow.fixed.resize(node.place.offset + size);
  uint32_t number = add(node);
  flow.streams.front().elements[node.place.offset] = {node.size, number};
  return number;
}

uint32_t Trace::constant(uint64_t bits, unsigned size) {
  auto [entry, isNew] = constants.try_emplace({bits, size});
  if (isNew) {
    entry->second = fix(size);
    std::memcpy(&flow.fixed[flow.fixed.size() - size], &bits, size);
  }
  return entry->second;
}

bool Trace::isPrecise(unsigned width, bool isFloat) {
  if (!isFloat || !machine.isPrecise)
    return false;
  if (width != 32)
    fail();
  return true;
}

uint32_t Trace::nodeOf(const Symbol &symbol, unsigned width, bool isFloat) {
  bool isDouble = isPrecise(width, isFloat);
  unsigned size = width > 32 || isDouble ? 8 : 4;
  // So it is not after a bitcast in a precise run.
  auto fitting = [&](uint32_t node) {
    if (flow.nodes[node].size != size)
      fail();
    return node;
  };
  if (width > 64 || resolve(symbol).kind == Symbol::Undefined)
    return fail(), 0;
  if (symbol.kind == Symbol::Data)
    return fitting(symbol.number);
  if (symbol.kind == Symbol::Input &&
      roles.lookup(symbol.cell) != Role::Variable) {
    auto [entry, isNew] = asData.try_emplace(symbol.cell);
    if (isNew) {
      entry->second = fix(size);
      flow.inputs.push_back({const_cast<Cell *>(symbol.cell),
                             flow.nodes.back().place.offset, size, isDouble});
    }
    return fitting(entry->second);
  }
  if (isDouble)
    fail();
  Linear value = integerOf(symbol, width);
  if (value.isConstant())
    return constant(value.offset & llvm::maxUIntN(width), size);
  Node node{Node::Ramp, Packed::Copy, static_cast<uint8_t>(size)};
  node.place = value;
  node.width = width;
  return add(node);
}

void Trace::learn(const Cell *cell, Role role) {
  roles[cell] = role;
  hasLearnt = true;
}

void Trace::carry(const Carried &scalar, Symbol last) {
  Cell *cell = scalar.cell;
  if (last.kind == Symbol::Undefined) {
    // It must have been as undefined before.
    Symbol before = resolve({Symbol::Input, 0, {}, cell});
    if (before.kind != Symbol::Undefined || before.number != last.number)
      fail();
    return;
  }
  auto entry = asIntegers.find(cell);
  if (entry != asIntegers.end()) {
    Linear before = entry->second.integer;
    if (entry->second.kind == Symbol::Undefined)
      return fail();
    if (last.kind != Symbol::Integer)
      return learn(cell, Role::Data);
    if (!before.isConstant() && !forms.setStep(cell, last.integer))
      return learn(cell, Role::Data);
    if (before.isConstant() &&
        (!last.integer.isConstant() || last.integer.offset != before.offset))
      return learn(cell, Role::Variable);
  }
  if (last.kind == Symbol::Integer && !asData.contains(cell))
    return flow.counters.push_back({cell, last.integer, scalar.width});
  uint32_t stored = nodeOf(last, scalar.width, scalar.isFloat),
           place = asData.lookup(cell);
  bool isDouble = isPrecise(scalar.width, scalar.isFloat);
  unsigned size = scalar.width > 32 || isDouble ? 8 : 4;
  int64_t offset = flow.nodes[place ? place : fix(size)].place.offset;
  flow.streams.front().elements[offset].stored = stored;
  flow.outputs.push_back({cell, offset, size, isDouble});
}

void Trace::finish(ArrayRef<Tensor *> owned) {
  if (machine.isPrecise) {
    // Between the blocks of the outermost function, no op is running.
    Operation *op = machine.running
                        ? machine.running
                        : flow.blocks.front()->instructions.back()->op;
    flow.precise.emplace(Float32Type::get(op->getContext()));
  }
  for (Tensor *tensor : owned)
    carry(tensor);
  finishStreams();
  // This may read more inputs, so it comes before any is judged.
  SmallVector<std::pair<Carried, Symbol>> changes;
  for (const Carried &scalar : carried) {
    Symbol last = read(scalar.cell);
    if (last.kind == Symbol::Input && last.cell == scalar.cell)
      continue;
    last = resolve(last);
    if (last.kind == Symbol::Input && !scalar.isFloat && isInteger(last))
      last = {Symbol::Integer, 0, integerOf(last, scalar.width)};
    else if (last.kind == Symbol::Input)
      last = {Symbol::Data, nodeOf(last, scalar.width, scalar.isFloat)};
    changes.emplace_back(scalar, last);
  }
  if (hasFailed())
    return;
  for (const auto &[scalar, last] : changes)
    carry(scalar, last);
  forms.finish();
  if (hasLearnt)
    fail();
}

} // namespace explorer::evaluate
