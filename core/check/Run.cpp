// Runs one function, of a text or as it stands at a point of a run.

#include "check/FromRecord.h"
#include "check/Report.h"
#include "inspect/Inspect.h"

using namespace mlir;

namespace explorer::check {

constexpr size_t shownOutput = 4096, shownCalls = 200;
constexpr StringLiteral noFunction = "There is no function with a body to run";

using protocol::Order;

static protocol::Outputs describe(ArrayRef<Output> outputs) {
  protocol::Outputs list;
  for (const auto &[name, value, argument] : outputs)
    list.push_back({.name = name,
                    .type = textOf(value.type),
                    .text = textOf(value, shownOutput)});
  return list;
}

static bool isUnchanged(const Output &buffer, ArrayRef<Datum> input) {
  size_t index = *buffer.argument;
  if (areIdentical(buffer.value, input[index]))
    return true;
  return llvm::equal(elementsOf(buffer.value), elementsOf(input[index]),
                     [](const Element &a, const Element &b) {
                       return a.defined == b.defined && a.bits == b.bits;
                     });
}

/// Fills in what comes of running the last of the versions.
static void run(ArrayRef<Version> versions, const Order &order, Locate locate,
                protocol::Evaluation &answer) {
  Program original(versions.front(), nullptr);
  std::vector<std::string> texts =
      order.arguments.value_or(std::vector<std::string>());
  std::optional<Behaviour> expected;
  if (!order.arguments && !original.inputTypes().empty()) {
    Inputs inputs(original, order.seed);
    if (inputs.findTypical(order.steps)) {
      texts = inputs.typical->texts;
      expected = inputs.typical->expected;
    } else {
      // Running it on something shows the user what stands in the way.
      for (Type type : original.inputTypes()) {
        Shape sizes(sizesOf(type));
        llvm::replace(sizes, ShapedType::kDynamic, int64_t{4});
        texts.push_back(
            Filling::of(Fill::Positive, order.seed + texts.size()).text(sizes));
      }
    }
  }
  llvm::Expected<std::vector<Datum>> input =
      parseInput(texts, original.inputTypes());
  if (!input) {
    texts.resize(original.inputTypes().size());
    answer.arguments = describeInput(texts, std::vector<Datum>(texts.size()),
                                     original.inputTypes());
    answer.stop = describe(
        Stop{StopKind::Arguments, toString(input.takeError())}, locate);
    return;
  }
  answer.arguments = describeInput(texts, *input, original.inputTypes());
  Trial trial{texts, *input,
              expected ? std::move(*expected)
                       : original.run(*input, order.steps)};
  Behaviour seen = trial.expected;
  std::optional<Program> later;
  if (versions.size() > 1)
    seen = later.emplace(versions.back(), &original)
               .run(*input, order.steps, &trial.expected);
  if (later && !trial.expected.stop) {
    Finding finding = judge(original, *later, trial, seen, order.steps);
    answer.compared = finding.kind <= Finding::Differs;
    if (finding.kind == Finding::Differs)
      answer.mismatch = describe(*finding.mismatch, locate);
    if (finding.kind == Finding::Rounding)
      answer.rounding = finding.gap;
  }
  if (seen.race)
    answer.race = describe(*seen.race, locate);

  llvm::erase_if(seen.buffers, [&](const Output &buffer) {
    return isUnchanged(buffer, *input);
  });
  llvm::append_range(seen.buffers, seen.globals);
  answer.stop = describe(seen.stop, locate);
  answer.results = describe(seen.results);
  answer.buffers = describe(seen.buffers);
  answer.printed = textOf(seen.printed);
  answer.callCount = seen.calls.size();
  for (const Call &call : ArrayRef(seen.calls).take_front(shownCalls))
    answer.calls.push_back(textOf(call));
}

static void answer(const History &history, const Order &order, Locate locate,
                   Reply<protocol::Evaluation> reply) {
  std::vector<History::Function> functions = history.functions();
  llvm::erase_if(functions,
                 [](const auto &function) { return !function.exists; });
  if (functions.empty())
    return reply.fail(noFunction);
  auto rank = [&](const History::Function &function) {
    return std::tuple(function.name == order.function, function.name == "main",
                      function.isEntry);
  };
  const History::Function &chosen =
      *llvm::max_element(functions, [&](const auto &a, const auto &b) {
        return rank(a) < rank(b);
      });
  if (order.function && chosen.name != order.function)
    return reply.fail("There is no function @" + *order.function +
                      " with a body");
  protocol::Evaluation item{.function = chosen.name};
  for (const History::Function &function : functions)
    item.functions.push_back(function.name);
  run(history.versionsOf(chosen), order, locate, item);
  reply.send(item);
  reply.finish();
}

static const Handler<protocol::EvaluateAtRequest> atPoint([](auto request,
                                                             auto reply) {
  readRecord(request.subject, reply, [&](std::unique_ptr<Reader> reader) {
    while (reader->nextChunk()) {
    }
    reader->rewindChunk();
    History history(&reader->context());
    if (reader->chunk > 0 && failed(readHistory(*reader, history, reply)))
      return;
    auto locate = [&](Location at) { return reader->sources().placeOf(at); };
    answer(history, request.order, locate, reply);
  });
});

static const Handler<protocol::EvaluateRequest> ofText([](auto request,
                                                          auto reply) {
  Inspected *text = inspectedText({}, reply);
  if (!text)
    return;
  if (text->top().empty())
    return reply.fail(noFunction);
  OwningOpRef<ModuleOp> module = ModuleOp::create(text->top().front().getLoc());
  for (Operation &op : text->top())
    module->push_back(op.clone());
  History history(module->getContext());
  history.record({}, *module, module->getOperation());
  auto locate = [](Location location) -> std::optional<Place> {
    auto at = location->findInstanceOf<FileLineColLoc>();
    if (!at || at.getFilename() != Inspected::fileName)
      return std::nullopt;
    return Place{"payload", at.getLine(), at.getColumn()};
  };
  answer(history, request.order, locate, reply);
});

} // namespace explorer::check
