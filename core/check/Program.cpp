#include "check/Program.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;

namespace explorer::check {

/// In steps of the evaluator.
constexpr uint64_t costOfOp = 400, costOfCall = 1000, costOfElement = 4;
constexpr size_t maxCalls = 100'000;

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

Program::Program(const Version &version, const Program *original)
    : first(original ? *original : *this) {
  assemble(version);
  if (!entry || original)
    return;
  for (Type type : entry.getArgumentTypes())
    inputs.push_back(isPointer(type) ? MemRefType::get({ShapedType::kDynamic},
                                                       pointeeIn(entry))
                                     : type);
  for (Type type : entry.getResultTypes())
    if (!stop && !holdsNumbers(type))
      stop = {"signature",
              "A result of type " + textOf(type) + " cannot be read"};
}

void Program::assemble(const Version &version) {
  const Copy &own = *version.members.front();
  if (own.isRemoved || !own.convention) {
    stop = {"signature", "The function no longer exists"};
    return;
  }
  if (llvm::any_of(version.members, [](const Copy *copy) {
        return !copy->op && !copy->isRemoved;
      })) {
    stop = {"budget", "There was no room to keep the IR of this step"};
    return;
  }
  ir = ModuleOp::create(own.op.get()->getLoc());
  if (own.dataLayout)
    ir.get()->setDiscardableAttr(dataLayoutName, own.dataLayout);
  for (const Copy *copy : version.members) {
    if (!copy->op)
      continue;
    Operation *op = copy->op.get()->clone();
    ir->push_back(op);
    if (copy->convention && cast<FunctionOpInterface>(op).isExternal())
      declared[SymbolTable::getSymbolName(op)] = &*copy->convention;
  }
  ir->walk([&](Operation *) { preparation += costOfOp; });
  entry = cast<FunctionOpInterface>(ir->getBody()->front());
  convention = &*own.convention;

  ScopedDiagnosticHandler handler(ir->getContext(), [&](Diagnostic &error) {
    if (!stop && error.getSeverity() == DiagnosticSeverity::Error)
      stop = {"invalid",
              "The IR is invalid: " + error.str(),
              {},
              {},
              error.getLocation()};
  });
  if (failed(verify(*ir)) && !stop)
    stop = {"invalid", "The IR is invalid"};
  if (!stop && convention->isLost)
    stop = {"signature", "The function's signature changed in a way that "
                         "cannot be followed"};
}

/// Notes the call, and makes up results that depend only on its place in the
/// order of calls.
bool Program::standIn(Operation *op, ArrayRef<Datum> operands,
                      MutableArrayRef<Datum> results, Behaviour &seen) {
  auto callee = op->getAttrOfType<FlatSymbolRefAttr>("callee");
  if (!op->isRegistered() || !callee || seen.calls.size() == maxCalls)
    return false;
  const Convention *was = first.declared.lookup(callee.getAttr());
  const Convention *now = declared.lookup(callee.getAttr());
  if (!was || !now || now->isLost ||
      now->parameters.size() != was->parameters.size() ||
      !llvm::all_of(now->parameters, holdsNumbers))
    return false;
  bool lowered = isLowered(op);
  std::optional<std::vector<Datum>> values =
      lowered ? gather(operands, now->parameters) : operands.vec();
  if (!values)
    return false;
  Call made{callee.getValue()};
  for (const Datum &value : *values) {
    std::optional<Datum> held = receive(evaluator, value);
    if (!held)
      return false;
    seen.cost += held->elements.size() * costOfElement;
    made.arguments.push_back(std::move(*held));
  }
  if (seen.cost > maxElements * costOfElement * 2)
    return false;
  uint64_t seed = llvm::xxh3_64bits(made.callee) + (seen.calls.size() << 8);
  seen.calls.push_back(std::move(made));

  for (Datum &result : results)
    result.elements.clear();
  for (auto [index, type] : llvm::enumerate(now->results)) {
    Shape sizes(sizesOf(was->results[index]));
    llvm::replace(sizes, ShapedType::kDynamic, int64_t{7});
    std::optional<Datum> value = llvm::expectedToOptional(parseValue(
        recipe(Fill::Positive, sizes, seed + index), was->results[index]));
    if (!value || !(value = pass(evaluator, *value, type, lowered)))
      return false;
    Datum &result = results[lowered ? 0 : index];
    llvm::append_range(result.elements, value->elements);
    result.shape = value->shape;
  }
  return true;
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
        now ? evaluator.addressOf(now) : std::nullopt;
    if (!address)
      continue;
    std::optional<Datum> value;
    if (!isa<MemRefType>(type.getValue()))
      value = evaluator.load(*address, type.getValue());
    else if (auto buffer =
                 gather(Datum{{}, {{APInt(64, *address)}}}, type.getValue()))
      value = receive(evaluator, buffer->front());
    if (value)
      seen.globals.push_back({"@" + name.str(), std::move(*value)});
  }
}

static Stop stopOf(const evaluate::Outcome &outcome) {
  Stop stop{outcome.status == evaluate::Status::Undefined     ? "undefined"
            : outcome.status == evaluate::Status::Unsupported ? "unsupported"
                                                              : "budget",
            outcome.reason, outcome.fault};
  if (outcome.op) {
    stop.op = outcome.op->getName().getStringRef();
    stop.location = outcome.op->getLoc();
  }
  return stop;
}

std::optional<Stop> Program::call(ArrayRef<Datum> input,
                                  const Behaviour *expected, Behaviour &seen) {
  Stop misfit{"signature", "The arguments or results do not fit the type " +
                               textOf(entry.getFunctionType())};
  bool lowered = isLowered(entry);
  std::vector<Datum> passed;
  for (auto [index, type] : llvm::enumerate(convention->parameters)) {
    Datum room;
    for (auto [result, source] : llvm::enumerate(convention->sources)) {
      if (index < input.size() || !source.isParameter || source.index != index)
        continue;
      if (!expected || expected->stop)
        return Stop{"signature", "The sizes of its results are not known, as "
                                 "the original does not return on this input"};
      room = expected->results[result].value;
      for (Element &element : room.elements)
        element.defined = false;
    }
    std::optional<Datum> value = pass(
        evaluator, index < input.size() ? input[index] : room, type, lowered);
    if (!value)
      return misfit;
    passed.push_back(std::move(*value));
  }
  std::optional<std::vector<Datum>> spread;
  if (lowered && !(spread = explode(passed, entry.getArgumentTypes())))
    return misfit;

  evaluate::Outcome outcome = evaluator.call(entry, spread ? *spread : passed);
  seen.cost += outcome.steps;
  seen.printed = std::move(outcome.printed);
  if (outcome.status != evaluate::Status::Returned)
    return stopOf(outcome);
  std::optional<std::vector<Datum>> returned =
      lowered ? gather(outcome.results, convention->results)
              : std::move(outcome.results);
  if (!returned)
    return misfit;

  for (auto [index, source] : llvm::enumerate(convention->sources)) {
    std::string name = "result " + std::to_string(index);
    std::optional<Datum> value = receive(
        evaluator, (source.isParameter ? passed : *returned)[source.index]);
    if (!value)
      return Stop{"undefined",
                  "The memory of " + name + " is gone, or too small",
                  evaluate::Fault::UseAfterFree};
    seen.results.push_back({name, std::move(*value)});
  }
  // Bufferization is free to overwrite what was a tensor.
  for (auto [index, type] : llvm::enumerate(inputTypes()))
    if (isa<MemRefType>(type))
      if (std::optional<Datum> value = receive(evaluator, passed[index]))
        seen.buffers.push_back(
            {"%arg" + std::to_string(index), std::move(*value)});
  readGlobals(seen);
  return std::nullopt;
}

Behaviour Program::run(ArrayRef<Datum> input, uint64_t steps,
                       const Behaviour *expected) {
  Behaviour seen{stop};
  if (stop)
    return seen;
  evaluator.setBudget({steps});
  evaluator.setForeign([&](Operation *op, auto operands, auto results) {
    return standIn(op, operands, results, seen);
  });
  seen.stop = call(input, expected, seen);
  evaluator.reset();
  seen.cost += costOfCall;
  for (const Datum &value : input)
    seen.cost += value.elements.size() * costOfElement;
  return seen;
}

} // namespace explorer::check
