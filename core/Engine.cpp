#include "Engine.h"
#include "document/Import.h"
#include "driver/Report.h"
#include "inspect/Inspect.h"
#include "replay/Probe.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;

namespace explorer {

void initialize() { registerFlags(); }

/// Reads `value` into `result`, or fails the request.
template <typename T>
static bool read(const json::Value *value, T &result, Channel &channel) {
  json::Path::Root root("request");
  if (value && fromJSON(*value, result, root))
    return true;
  channel.fail(value ? toString(root.getError()) : "The request lacks a field");
  return false;
}

static std::unique_ptr<llvm::MemoryBuffer> readFile(StringRef name,
                                                    Channel &channel) {
  auto file = llvm::MemoryBuffer::getFile(name, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/true,
                                          /*IsVolatile=*/true);
  if (file)
    return std::move(*file);
  channel.fail("Cannot read " + name + ": " + file.getError().message());
  return nullptr;
}

static void opt(const json::Object &request, Channel &channel) {
  std::vector<std::string> arguments;
  if (!read(request.get("args"), arguments, channel))
    return;
  std::optional<Tracer> tracer;
  ChangeDetector changes;
  if (request.getBoolean("traced").value_or(false)) {
    tracer.emplace().add(changes);
    tracer->beforePipeline = [&](PassManager &, Operation *) {
      changes.restart();
      return success();
    };
  }
  channel.answer({{"status", runMlirOpt(arguments)}});
}

static void import(Channel &channel) {
  std::unique_ptr<llvm::MemoryBuffer> file = readFile("imported", channel);
  if (!file)
    return;
  llvm::Expected<std::string> text = importText(*file);
  if (text)
    channel.answer({{"text", jsonText(*text)}});
  else
    channel.fail(toString(text.takeError()));
}

/// The text in inspected.mlir. It is parsed again only when the key changes.
static ParsedText *inspectedText(int64_t key, Channel &channel) {
  static std::unique_ptr<ParsedText> text;
  static int64_t keyOfText = 0;
  if (text && key == keyOfText)
    return text.get();
  text.reset();
  std::unique_ptr<llvm::MemoryBuffer> file =
      readFile("inspected.mlir", channel);
  if (!file)
    return nullptr;
  text = std::make_unique<ParsedText>(file->getBuffer());
  keyOfText = key;
  if (!text->isParsed()) {
    channel.fail("This IR cannot be read back: " +
                 llvm::join(text->takeErrors(), "; "));
    text.reset();
  }
  return text.get();
}

static void inspect(StringRef command, const json::Object &request,
                    Channel &channel) {
  auto number = [&](StringRef field) {
    return static_cast<size_t>(request.getInteger(field).value_or(-1));
  };
  ParsedText *text =
      inspectedText(request.getInteger("key").value_or(0), channel);
  if (!text)
    return;
  if (command == "translate")
    return channel.answer(translateToLLVMIR(*text));
  Page page{number("offset"), number("limit")};
  if (std::optional<StringRef> filter = request.getString("filter"))
    return channel.answer(findOps(*text, *filter, page));
  Operation *op =
      number("op") < text->ops().size() ? text->ops()[number("op")] : nullptr;
  if (command == "outline")
    return channel.answer(outlineOf(*text, op, page));
  if (request.getInteger("line"))
    op = text->opAtLine(number("line"));
  if (op)
    channel.answer(describeOp(*text, op));
  else
    channel.fail("There is no op there");
}

static void dispatch(const json::Value &value, const json::Object &request,
                     Channel &channel) {
  StringRef command = request.getString("command").value_or("");
  if (command == "opt")
    return opt(request, channel);
  if (command == "import")
    return import(channel);
  if (command == "outline" || command == "describe" || command == "translate")
    return inspect(command, request, channel);

  ProbeFactory probe = llvm::StringSwitch<ProbeFactory>(command)
                           .Case("texts", probeTexts)
                           .Case("details", probeDetails)
                           .Case("survey", probeSurvey)
                           .Case("rewrites", probeRewrites)
                           .Case("rewriteTexts", probeRewriteTexts)
                           .Case("history", probeHistory)
                           .Case("search", probeSearch)
                           .Case("digests", probeDigests)
                           .Case("reproducer", probeReproducer)
                           .Default(nullptr);
  if (!probe && command != "run")
    return channel.fail("Unknown command '" + command + "'");
  Document document;
  Question question;
  if (!read(request.get("document"), document, channel) ||
      !read(&value, question, channel))
    return;
  if (probe)
    replay(std::move(document), probe, question, channel);
  else
    reportRun(std::move(document), channel);
}

void handleRequest(StringRef request, std::function<void(StringRef)> sink) {
  Channel channel(std::move(sink));
  llvm::Expected<json::Value> value = json::parse(request);
  if (!value)
    channel.fail(toString(value.takeError()));
  else if (const json::Object *object = value->getAsObject())
    dispatch(*value, *object, channel);
  else
    channel.fail("A request must be a JSON object");
  channel.finish();
}

} // namespace explorer
