#include "inspect/Graph.h"
#include "inspect/Inspect.h"

using namespace mlir;

namespace explorer {

ParsedText *inspectedText(const Request &request) {
  static std::unique_ptr<ParsedText> text;
  static int64_t keyOfText = 0;
  int64_t key = request.fields.getInteger("key").value_or(0);
  if (text && key == keyOfText)
    return text.get();
  text.reset();
  std::unique_ptr<llvm::MemoryBuffer> file = request.readFile("inspected.mlir");
  if (!file)
    return nullptr;
  text = std::make_unique<ParsedText>(file->getBuffer());
  keyOfText = key;
  if (!text->isParsed()) {
    std::vector<std::string> errors;
    for (const auto &[message, line] : text->takeErrors())
      errors.push_back(line ? "line " + std::to_string(line) + ": " + message
                            : message);
    text.reset();
    request.channel.fail("This IR cannot be read back: " +
                         llvm::join(errors, "; "));
  }
  return text.get();
}

/// An absent field is past every end.
static size_t numberIn(const Request &request, StringRef field) {
  return static_cast<size_t>(request.fields.getInteger(field).value_or(-1));
}

static Operation *opIn(const Request &request, ParsedText &text) {
  if (request.fields.getInteger("line"))
    return text.opAtLine(numberIn(request, "line"));
  size_t id = numberIn(request, "op");
  return id < text.ops().size() ? text.ops()[id] : nullptr;
}

static const Command outline("outline", [](const Request &request) {
  ParsedText *text = inspectedText(request);
  if (!text)
    return;
  Page page{numberIn(request, "offset"), numberIn(request, "limit")};
  std::optional<StringRef> filter = request.fields.getString("filter");
  request.channel.answer(filter ? findOps(*text, *filter, page)
                                : outlineOf(*text, opIn(request, *text), page));
});

static const Command describe("describe", [](const Request &request) {
  ParsedText *text = inspectedText(request);
  if (!text)
    return;
  if (Operation *op = opIn(request, *text))
    request.channel.answer(describeOp(*text, op));
  else
    request.channel.fail("There is no op there");
});

static const Command translate("translate", [](const Request &request) {
  if (ParsedText *text = inspectedText(request))
    request.channel.answer(translateToLLVMIR(*text));
});

static const Command functions("functions", [](const Request &request) {
  if (ParsedText *text = inspectedText(request))
    request.channel.answer({{"functions", listFunctions(*text)}});
});

static const Command graph("graph", [](const Request &request) {
  ParsedText *text = inspectedText(request);
  if (!text)
    return;
  Operation *function = opIn(request, *text);
  if (!function)
    return request.channel.fail("There is no op there");
  const json::Object &fields = request.fields;
  Graph whole = fields.getString("kind") == "control"
                    ? controlFlowOf(*text, function)
                    : useDefOf(*text, function,
                               fields.getBoolean("constants").value_or(true));
  request.channel.answer(
      whole.partAround(fields.getInteger("around").value_or(0)));
});

} // namespace explorer
