#include "check/Program.h"

#include "evaluate/Accumulates.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace explorer::check {

/// Of buffers and tensors at once, with their marks.
constexpr uint64_t mostBytes = uint64_t{1} << 30;

static Type pointeeIn(Operation *function) {
  Type found = IntegerType::get(function->getContext(), 32);
  function->walk([&](Operation *op) {
    if (op->getName().getStringRef() != "llvm.load" ||
        !holdsNumbers(op->getResult(0).getType()))
      return WalkResult::advance();
    found = scalarOf(op->getResult(0).getType());
    return WalkResult::interrupt();
  });
  return found;
}

static bool hasUnorderedEffect(ModuleOp module) {
  auto hasNoOrder = [](Operation *op) {
    StringRef name = op->getName().getStringRef();
    return name == "scf.forall" || name.ends_with(".parallel") ||
           name == "gpu.launch" || name == "gpu.func" ||
           name.starts_with("linalg.") || name.starts_with("tensor.");
  };
  auto visit = [&](Operation *op) {
    if (isa<CallOpInterface>(op) ||
        llvm::is_contained({"vector.print", "gpu.printf"},
                           op->getName().getStringRef()))
      while ((op = op->getParentOp()))
        if (hasNoOrder(op))
          return WalkResult::interrupt();
    return WalkResult::advance();
  };
  return module.walk(visit).wasInterrupted();
}

static bool lowersIndicesTo32(const Version &version) {
  unsigned widest = 0;
  for (const Copy *copy : version.members)
    if (copy->convention)
      widest = std::max(widest, *copy->convention->loweredIndexWidth);
  return widest == 32;
}

Program::Program(const Version &version, const Program *original)
    : source(version), first(original ? *original : *this) {
  assemble();
  if (!entry || original)
    return;
  unordered = hasUnorderedEffect(*ir);
  for (Type type : entry.getArgumentTypes())
    inputs.push_back(isPointer(type) ? MemRefType::get({ShapedType::kDynamic},
                                                       pointeeIn(entry))
                                     : type);
  for (Type type : entry.getResultTypes())
    if (!stop && !holdsNumbers(type))
      stop = {StopKind::Signature,
              "A result of type " + textOf(type) + " cannot be read"};
}

void Program::assemble() {
  const Copy &own = *source.members.front();
  if (own.isRemoved || !own.convention) {
    stop = {StopKind::Signature, "The function no longer exists"};
    return;
  }
  if (llvm::any_of(source.members, [](const Copy *copy) {
        return !copy->op && !copy->isRemoved;
      })) {
    stop = {StopKind::Budget, "There was no room to keep the IR of this step"};
    return;
  }
  ir = ModuleOp::create(own.op.get()->getLoc());
  ir.get()->setDiscardableAttrs(own.setting);
  for (auto [nth, copy] : llvm::enumerate(source.members)) {
    if (!copy->op)
      continue;
    Operation *op = copy->op.get()->clone();
    ir->push_back(op);
    if (copy->convention && cast<FunctionOpInterface>(op).isExternal())
      declared[SymbolTable::getSymbolName(op)] = source.conventionOf(nth);
  }
  ir->walk([&](Operation *op) {
    preparation += costOfOp;
    floats |= llvm::any_of(op->getResultTypes(), [](Type type) {
      return isa<FloatType>(scalarOf(type));
    });
    StringRef name = op->getName().getStringRef();
    sums |= evaluate::accumulates(op) ||
            llvm::any_of(std::array{"reduc", "contract", "outerproduct", "fma",
                                    "matmul", "conv", "pool", "scan"},
                         [&](StringRef part) { return name.contains(part); });
    library |= name.starts_with("math.") || name.starts_with("complex.") ||
               name.starts_with("tosa.") || name.starts_with("llvm.intr.") ||
               name == "linalg.softmax" || isa<CallOpInterface>(op);
  });
  entry = cast<FunctionOpInterface>(ir->getBody()->front());
  convention = source.conventionOf(0);

  ScopedDiagnosticHandler handler(ir->getContext(), [&](Diagnostic &error) {
    if (!stop && error.getSeverity() == DiagnosticSeverity::Error)
      stop = {StopKind::Invalid,
              "The IR is invalid: " + error.str(),
              {},
              {},
              error.getLocation()};
  });
  if (failed(verify(*ir)) && !stop)
    stop = {StopKind::Invalid, "The IR is invalid"};
  if (!stop && convention->isLost)
    stop = {StopKind::Signature,
            "The function's signature changed in a way that "
            "cannot be followed"};
}

/// Lowering takes the type from a global, so that comes from the original.
void Program::readGlobals(Behaviour &seen) {
  for (Operation &was : first.module().getOps()) {
    auto type =
        was.getAttrOfType<TypeAttr>(isLowered(&was) ? "global_type" : "type");
    if (!was.getName().getStringRef().ends_with(".global") || !type ||
        was.hasAttr("constant") || !holdsNumbers(type.getValue()))
      continue;
    StringAttr name = SymbolTable::getSymbolName(&was);
    Operation *now = ir->lookupSymbol(name);
    std::optional<uint64_t> address =
        now ? evaluator->addressOf(now) : std::nullopt;
    if (!address)
      continue;
    std::optional<Datum> value;
    if (!isa<MemRefType>(type.getValue()))
      value = evaluator->load(*address, type.getValue());
    else if (auto buffer =
                 gather(Datum{{}, {{APInt(64, *address)}}}, type.getValue()))
      value = receive(*evaluator, buffer->front());
    if (value)
      seen.globals.push_back({"@" + name.str(), std::move(*value)});
  }
}

static Stop stopOf(const evaluate::Outcome &outcome) {
  Stop stop{outcome.status == evaluate::Status::Undefined ? StopKind::Undefined
            : outcome.status == evaluate::Status::Unsupported
                ? StopKind::Unsupported
                : StopKind::Budget,
            outcome.reason, outcome.fault};
  if (outcome.op) {
    stop.op = outcome.op->getName().getStringRef();
    stop.location = outcome.op->getLoc();
  }
  return stop;
}

std::optional<Stop> Program::call(ArrayRef<Datum> input,
                                  const Behaviour *expected, Behaviour &seen) {
  Stop misfit{StopKind::Signature,
              "The arguments or results do not fit the type " +
                  textOf(entry.getFunctionType())};
  bool lowered = isLowered(entry);
  std::vector<Datum> passed;
  for (auto [index, type] : llvm::enumerate(convention->parameters)) {
    Datum room;
    for (auto [result, source] : llvm::enumerate(convention->sources)) {
      if (index < input.size() || !source.isParameter || source.index != index)
        continue;
      if (!expected || expected->stop)
        return Stop{StopKind::Signature,
                    "The sizes of its results are not known, as "
                    "the original does not return on this input"};
      room = expected->results[result].value;
      room.array = evaluate::Array(room.array.width(), room.size(), 1);
      if (room.size() > 0)
        room.array.set(0, {APInt(1, 0), false});
    }
    std::optional<Datum> value = pass(
        *evaluator, index < input.size() ? input[index] : room, type, lowered);
    if (!value)
      return Stop{StopKind::Signature,
                  "No argument of type " + textOf(type) + " could be passed"};
    passed.push_back(std::move(*value));
  }
  std::optional<std::vector<Datum>> spread =
      explode(passed, convention->parameters, entry);
  if (!spread)
    return misfit;

  evaluate::Outcome outcome = evaluator->call(entry, *spread);
  seen.cost += outcome.steps;
  seen.printed = std::move(outcome.printed);
  seen.race = std::move(outcome.race);
  seen.promise = std::move(outcome.promise);
  seen.overflowed = outcome.overflowed;
  seen.isOneOfMany = outcome.isOneOfMany;
  if (outcome.status != evaluate::Status::Returned)
    return stopOf(outcome);
  std::optional<std::vector<Datum>> returned =
      lowered ? gather(outcome.results, convention->results)
              : std::move(outcome.results);
  if (!returned)
    return misfit;

  for (auto [index, source] : llvm::enumerate(convention->sources)) {
    std::string name = "result " + std::to_string(index);
    ArrayRef<Datum> from = *returned;
    if (source.isParameter)
      from =
          isa<MemRefType>(passed[source.index].type) ? ArrayRef(passed) : input;
    std::optional<Datum> value = receive(*evaluator, from[source.index]);
    // Until its function is lowered too, such a descriptor may be on the stack.
    if (!value && !lowered && !source.isParameter &&
        isa<UnrankedMemRefType>(convention->results[source.index]))
      return Stop{StopKind::Signature,
                  "An unranked result cannot be read here"};
    if (!value)
      return Stop{StopKind::Undefined,
                  "The memory of " + name + " is gone, or too small",
                  evaluate::Fault::UseAfterFree};
    seen.results.push_back({name, std::move(*value)});
  }
  // Bufferization is free to overwrite what was a tensor.
  for (auto [index, type] : llvm::enumerate(inputTypes()))
    if (isa<MemRefType>(type))
      if (std::optional<Datum> value = receive(*evaluator, passed[index]))
        seen.buffers.push_back(
            {"%arg" + std::to_string(index), std::move(*value), index});
  readGlobals(seen);
  return std::nullopt;
}

void Program::watch(DenseMap<Operation *, evaluate::Probe> probes) {
  evaluator = std::make_unique<evaluate::Evaluator>();
  evaluator->coverage().probes = std::move(probes);
}

const evaluate::Probe *Program::probeOf(Operation *op) const {
  const auto &probes = evaluator->coverage().probes;
  auto entry = probes.find(op);
  return entry != probes.end() && entry->second.isActive ? &entry->second
                                                         : nullptr;
}

void Program::takeCoverage(Behaviour &seen) {
  evaluator->coverage().takeBlocks([&](Block *block, bool hasRun) {
    compiled.insert(block);
    if (hasRun)
      seen.blocks.push_back(block);
    ++seen.cost;
  });
  for (auto &[op, probe] : evaluator->coverage().probes)
    if (probe.sides || probe.nearest)
      seen.readings[op] = {std::exchange(probe.sides, 0),
                           std::exchange(probe.nearest, std::nullopt)};
}

Behaviour Program::run(ArrayRef<Datum> input, uint64_t steps,
                       const Behaviour *expected, bool isPrecise) {
  Behaviour seen{stop};
  if (stop)
    return seen;
  evaluator->setTarget(*ir, lowersIndicesTo32(first.source));
  evaluator->setBudget({steps, mostBytes, expected && !expected->stop});
  evaluator->setPrecise(isPrecise);
  evaluator->setForeign([&](Operation *op, auto operands, auto results) {
    return standIn(op, operands, results, seen);
  });
  seen.stop = call(input, expected, seen);
  evaluator->reset();
  takeCoverage(seen);
  llvm::stable_sort(seen.calls,
                    [](const Call &a, const Call &b) { return a.key < b.key; });
  seen.cost += costOfCall;
  for (const Datum &value : input)
    seen.cost += costOfArgument + (bytesOf(value) / 2);
  for (const Output &output : seen.outputs())
    seen.cost += bytesOf(output.value) / 8;
  return seen;
}

} // namespace explorer::check
