#include "evaluate/Coverage.h"

#include "evaluate/Compiler.h"
#include "evaluate/Format.h"

#include "mlir/IR/TypeUtilities.h"

#include <cmath>

using namespace mlir;

namespace explorer::evaluate {
namespace {

struct Watch final : Instruction {
  Watch(Probe &probe, Register first, Register second, Type type)
      : probe(probe), first(first), second(second), format(type),
        lanes(first.size) {}

  double numberIn(Cell cell) const {
    return probe.isUnsigned ? static_cast<double>(cell.bits)
                            : format.read(cell.bits);
  }

  void compare(Cell a, Cell b) {
    double x = numberIn(a), y = numberIn(b);
    probe.sides |= x < y   ? Probe::FalseOrLess
                   : x > y ? Probe::TrueOrGreater
                   : x == y && (format.semantics || a.bits == b.bits)
                       ? Probe::Equal
                       : 0;
    auto &nearest = probe.nearest;
    if (std::isfinite(x - y) &&
        (!nearest ||
         std::abs(x - y) < std::abs(nearest->first - nearest->second)))
      nearest = {x, y};
  }

  bool run(Machine &) override {
    for (size_t lane = 0; lane < lanes; ++lane) {
      Cell cell = first[lane];
      if (cell.undefined)
        continue;
      if (!probe.second)
        probe.sides |= cell.bits ? Probe::TrueOrGreater : Probe::FalseOrLess;
      else if (!second[lane].undefined)
        compare(cell, second[lane]);
    }
    return true;
  }

  void narrow(size_t count) override { lanes = count; }

  Probe &probe;
  Register first, second;
  Format format;
  size_t lanes;
};

} // namespace

void Coverage::takeBlocks(function_ref<void(Block *, bool)> visit) {
  for (auto [block, code] : blocks)
    visit(block, std::exchange(code->hasRun, false));
}

void Coverage::watch(Compiler &compiler, Operation *op) {
  auto entry = probes.find(op);
  if (entry == probes.end())
    return;
  Probe &probe = entry->second;
  Register first = compiler.use(probe.first),
           second = probe.second ? compiler.use(probe.second) : first;
  Type type = getElementTypeOrSelf(probe.first);
  if (!first.cells || first.size != second.size || widthOf(type) == 0 ||
      widthOf(type) > 64 || (isa<FloatType>(type) && !semanticsOf(type)))
    return;
  probe.isActive = true;
  compiler.add(new Watch(probe, first, second, type));
}

} // namespace explorer::evaluate
