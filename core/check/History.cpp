#include "check/History.h"
#include "support/Limits.h"
#include "support/Payload.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace explorer::check {

static StringAttr nameOf(Operation *op) {
  return op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
}

static size_t countOps(Operation *root) {
  size_t count = 0;
  root->walk([&](Operation *) { ++count; });
  return count;
}

void History::recordSymbol(Cause cause, Symbol symbol, Operation *op) {
  std::vector<Copy> *&list = bySymbol[symbol];
  if (!list) {
    list = &copies.emplace_back(symbol, std::vector<Copy>()).second;
    auto [entry, isNew] = tables.try_emplace(symbol.second, symbol.first);
    if (!isNew)
      entry->second.reset();
  }
  Operation *last = list->empty() ? nullptr : list->back().op.get();
  auto scan = op ? fingerprinter.scan(op, /*leavesOutUnits=*/false)
                 : explorer::record::Fingerprinter::Scan();
  if (list->empty() ? !op
                    : list->back().fingerprint.hasContentOf(scan.fingerprint))
    return;
  Copy copy{moments, cause, op ? op->clone() : nullptr, !op, scan.fingerprint};
  if (auto function = dyn_cast_if_present<FunctionOpInterface>(op)) {
    auto before = dyn_cast_if_present<FunctionOpInterface>(last);
    copy.convention = before ? list->back().convention : Convention(function);
    if (before)
      copy.convention->follow(before, function);
  }
  for (StringRef name : {"dlti.dl_spec", "gpu.container_module"})
    for (Operation *at = op; at; at = at->getParentOp())
      if (auto found = at->getDiscardableAttrDictionary().getNamed(name)) {
        copy.setting.push_back(*found);
        break;
      }
  keptOps += scan.ops;
  // The first and the last are always kept.
  if (keptOps > limits::ops && last && list->size() > 1) {
    keptOps -= countOps(last);
    list->back().op = nullptr;
  }
  list->push_back(std::move(copy));
}

void History::recordModule(Cause cause, Operation *module, unsigned &table) {
  unsigned own = table++;
  DenseSet<StringAttr> seen;
  for (Operation &op : module->getRegion(0).getOps()) {
    if (isSchedule(&op))
      continue;
    if (isa<ModuleOp>(op))
      recordModule(cause, &op, table);
    else if (StringAttr name = nameOf(&op); !name)
      looseOps = true;
    else if (seen.insert(name).second)
      recordSymbol(cause, {own, name}, &op);
  }
  for (const auto &[symbol, list] : copies)
    if (symbol.first == own && !seen.contains(symbol.second))
      recordSymbol(cause, symbol, nullptr);
}

/// It goes by names, as each version of an op is another op.
std::optional<unsigned> History::tableOf(Operation *op) const {
  if (!isa<ModuleOp>(op))
    return tables.lookup(nameOf(op));
  for (Operation &member : op->getRegion(0).getOps())
    if (std::optional<unsigned> table = tables.lookup(nameOf(&member)))
      return table;
  return std::nullopt;
}

void History::record(Cause cause, Operation *top, ArrayRef<Operation *> scope) {
  for (Operation *op : scope) {
    while (op->getParentOp() && !isa<ModuleOp>(op) &&
           !isa<ModuleOp>(op->getParentOp()))
      op = op->getParentOp();
    std::optional<unsigned> table = op == top ? 0 : tableOf(op);
    if (!table && top->isAncestor(op)) {
      op = top;
      table = 0;
    }
    if (table && isa<ModuleOp>(op))
      recordModule(cause, op, *table);
    else if (table && nameOf(op))
      recordSymbol(cause, {*table, nameOf(op)}, op);
  }
  ++moments;
}

void History::rollBack(size_t moment) {
  if (moment == moments)
    return;
  for (auto &[symbol, list] : copies)
    while (!list.empty() && list.back().moment >= moment)
      list.pop_back();
}

static ArrayRef<StringAttr> usesOf(const Copy &copy) {
  if (copy.uses)
    return *copy.uses;
  SetVector<StringAttr> names;
  if (copy.op)
    copy.op.get()->walk([&](Operation *op) {
      op->getAttrDictionary().walk(
          [&](SymbolRefAttr use) { names.insert(use.getRootReference()); });
    });
  return copy.uses.emplace(names.begin(), names.end());
}

std::vector<History::Function> History::functions() const {
  DenseSet<Symbol> used;
  for (const auto &[symbol, list] : copies)
    if (!list.empty() && list.front().moment == 0)
      for (StringAttr name : usesOf(list.front()))
        if (name != symbol.second)
          used.insert({symbol.first, name});

  std::vector<Function> found;
  DenseMap<StringAttr, unsigned> namesakes;
  for (const auto &[symbol, list] : copies) {
    auto first = dyn_cast_if_present<FunctionOpInterface>(
        list.empty() ? nullptr : list.front().op.get());
    if (!first || first.isExternal())
      continue;
    std::string name = symbol.second.str();
    if (unsigned nth = ++namesakes[symbol.second]; nth > 1)
      name += "#" + std::to_string(nth);
    bool isOpen = first.isPublic() || !used.contains(symbol);
    found.push_back({symbol, name, list.front().moment == 0 && isOpen,
                     !list.back().isRemoved});
  }
  return found;
}

std::vector<Version> History::versionsOf(const Function &function) const {
  std::vector<Version> versions;
  const Copy *cause = &bySymbol.at(function.symbol)->front();
  while (cause) {
    size_t moment = cause->moment;
    Version &version = versions.emplace_back(Version{cause->cause, moment});
    cause = nullptr;
    SetVector<StringAttr> names;
    names.insert(function.symbol.second);
    for (size_t nth = 0; nth < names.size(); ++nth) {
      const std::vector<Copy> *list =
          bySymbol.lookup({function.symbol.first, names[nth]});
      if (!list)
        continue;
      auto next = llvm::partition_point(
          *list, [&](const Copy &copy) { return copy.moment <= moment; });
      if (next != list->end() && (!cause || next->moment < cause->moment))
        cause = &*next;
      if (next == list->begin())
        continue;
      version.members.push_back(&next[-1]);
      names.insert_range(usesOf(next[-1]));
    }
  }
  return versions;
}

SmallVector<StringAttr>
History::changedBeyond(const DenseSet<const Copy *> &reached) const {
  SmallVector<StringAttr> names;
  for (const auto &[symbol, list] : copies) {
    if (list.size() < 2 || list.front().moment != 0 || list.back().isRemoved ||
        reached.contains(&list.front()))
      continue;
    if (countOps(list.front().op.get()) > 1)
      names.push_back(symbol.second);
  }
  return names;
}

const Convention *Version::conventionOf(size_t member) const {
  const std::optional<Convention> &found =
      conventions.empty() ? members[member]->convention : conventions[member];
  return found ? &*found : nullptr;
}

std::vector<Version> rebase(ArrayRef<Version> versions) {
  std::vector<Version> rebased = versions.vec();
  DenseMap<StringAttr, std::pair<FunctionOpInterface, Convention>> latest;
  for (Version &version : rebased)
    for (const Copy *copy : version.members) {
      std::optional<Convention> &convention =
          version.conventions.emplace_back();
      auto function = dyn_cast_if_present<FunctionOpInterface>(copy->op.get());
      if (!function)
        continue;
      auto &[before, known] =
          latest.try_emplace(nameOf(function), function, Convention(function))
              .first->second;
      if (before != function)
        known.follow(std::exchange(before, function), function);
      convention = known;
    }
  return rebased;
}

} // namespace explorer::check
