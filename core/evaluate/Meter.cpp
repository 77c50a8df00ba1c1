#include "evaluate/Meter.h"

#include "llvm/Support/InterleavedRange.h"

using llvm::Twine;

namespace explorer::evaluate {

llvm::StringRef nameOf(Fault fault) {
  switch (fault) {
  case Fault::None:
    return "none";
  case Fault::OutOfBounds:
    return "out-of-bounds";
  case Fault::UseAfterFree:
    return "use-after-free";
  case Fault::UseAfterScope:
    return "use-after-scope";
  case Fault::InvalidFree:
    return "invalid-free";
  case Fault::WriteToConstant:
    return "write-to-constant";
  case Fault::DivisionByZero:
    return "division-by-zero";
  case Fault::DivisionOverflow:
    return "division-overflow";
  case Fault::UndefinedValue:
    return "undefined-value";
  case Fault::ShapeMismatch:
    return "shape-mismatch";
  case Fault::InvalidOperand:
    return "invalid-operand";
  case Fault::FailedAssertion:
    return "failed-assertion";
  case Fault::Unreachable:
    return "unreachable";
  case Fault::DivergentBarrier:
    return "divergent-barrier";
  case Fault::EndlessLoop:
    return "endless-loop";
  }
  llvm_unreachable("not a fault");
}

std::string listOf(llvm::ArrayRef<int64_t> numbers) {
  return llvm::interleaved_array(numbers).str();
}

bool Meter::stop(Status status, const Twine &reason) {
  outcome.status = status;
  outcome.reason = reason.str();
  return false;
}

bool Meter::fail(Fault fault, const Twine &reason) {
  outcome.fault = fault;
  return stop(Status::Undefined, reason);
}

bool Meter::unsupported(const Twine &reason) {
  return stop(Status::Unsupported, reason);
}

bool Meter::overBudget(const Twine &reason) {
  return stop(Status::OverBudget, reason);
}

bool Meter::outOfSteps() {
  return overBudget("it needs more than " + Twine(budget.steps) + " steps");
}

Cell Meter::settle(Cell cell) {
  if (!cell.isFrozen())
    return cell;
  outcome.isOneOfMany = true;
  return {cell.bits, 0, KnownMasks::isNumber(cell.detail) ? 0 : cell.detail};
}

bool Meter::usedUndefined(Cell cell) {
  return !settle(cell).undefined ||
         fail(Fault::UndefinedValue,
              "it depends on a value that is poison or was never written");
}

bool Meter::claim(uint64_t bytes) {
  if (llvm::SaturatingAdd(used, bytes) > budget.bytes)
    return overBudget("it needs more than " + Twine(budget.bytes) +
                      " bytes of memory");
  used += bytes;
  return true;
}

} // namespace explorer::evaluate
