#include "driver/Driver.h"
#include "dialect/Registry.h"
#include "document/Flags.h"
#include "driver/Schedule.h"
#include "upstream/Hooks.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Support/ToolUtilities.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

namespace explorer {

StringRef registerFlags() {
  static const std::string heading =
      registerCLIOptions("MLIR modular optimizer driver\n", registry());
  return heading;
}

static std::vector<char *> argvOf(ArrayRef<std::string> arguments) {
  std::vector<char *> argv{const_cast<char *>("mlir-opt")};
  for (const std::string &argument : arguments)
    argv.push_back(const_cast<char *>(argument.c_str()));
  return argv;
}

int runMlirOpt(ArrayRef<std::string> arguments) {
  std::vector<char *> argv = argvOf(arguments);
  int argc = static_cast<int>(argv.size());
  auto [input, output] = parseCLIOptions(argc, argv.data(), registerFlags());
  int status = asMainReturnCode(
      MlirOptMain(argc, argv.data(), input, output, registry()));
  llvm::outs().flush();
  return status;
}

static LogicalResult parseFlags(std::vector<std::string> &arguments,
                                Driver::Listener &listener) {
  // People paste the whole command.
  if (!arguments.empty() && StringRef(arguments.front()).contains("mlir-opt") &&
      arguments.front()[0] != '-')
    arguments.erase(arguments.begin());
  llvm::erase(arguments, "%s");
  // Steps are numbered in the order in which they begin.
  arguments.insert(arguments.begin(), "--mlir-disable-threading");
  std::vector<char *> argv = argvOf(arguments);
  StringRef heading = registerFlags();
  llvm::cl::ResetAllOptionOccurrences();
  std::string errors;
  llvm::raw_string_ostream errorStream(errors);
  if (llvm::cl::ParseCommandLineOptions(static_cast<int>(argv.size()),
                                        argv.data(), heading, &errorStream))
    return success();
  // An option that dislikes its value says so on standard error instead.
  if (errors.empty())
    return failure();
  Message message;
  message.place.source = "flags";
  for (StringRef line : llvm::split(StringRef(errors).trim(), '\n')) {
    line.consume_front("mlir-opt: ");
    line = line.split("  Try: ").first.split(": See: ").first;
    if (message.message.empty())
      message.message = line;
    else
      message.notes.push_back({line.str(), std::nullopt});
  }
  listener.onMessage(message);
  return failure();
}

static bool isShown(DiagnosticSeverity severity, VerbosityLevel level) {
  if (severity == DiagnosticSeverity::Warning)
    return level != VerbosityLevel::ErrorsOnly;
  return severity != DiagnosticSeverity::Remark ||
         level == VerbosityLevel::ErrorsWarningsAndRemarks;
}

std::optional<MlirOptMainConfig> applyFlags(const Document &document,
                                            std::vector<std::string> &arguments,
                                            Driver::Listener &listener) {
  arguments = splitFlags(document.flags);
  if (failed(parseFlags(arguments, listener)))
    return std::nullopt;
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  auto rejectFlags = [&](const Twine &reason) {
    Message message;
    message.message = reason.str();
    message.place.source = "flags";
    listener.onMessage(message);
    return std::nullopt;
  };
  if (config.shouldEmitBytecode())
    return rejectFlags(
        "The result is shown as text. For --emit-bytecode, use 'mlir-explorer opt'");
  if (!dialectOf(document).empty()) {
    if (!config.getIrdlFile().empty() && config.getIrdlFile() != dialectFile)
      return rejectFlags("--irdl-file and the Dialect tab (" + dialectFile +
                         ") clash: put all dialects in one of them");
    config.setIrdlFile(dialectFile);
  }
  if (config.inputSplitMarker().empty() &&
      !findChunks(document.payload).empty())
    config.splitInputFile();
  return config;
}

/// Which of the chunks that begin on `starts` the parser is given. Its buffer
/// is the manager's last: a part of the payload, from the end of a marker on.
static uint64_t chunkIn(const llvm::SourceMgr &manager, const Text &payload,
                        ArrayRef<uint64_t> starts) {
  size_t offset =
      manager.getMemoryBuffer(manager.getNumBuffers())->getBufferStart() -
      manager.getMemoryBuffer(manager.getMainFileID())->getBufferStart();
  uint64_t line = offset ? *payload.placeOf(offset).line + 1 : 1;
  return llvm::upper_bound(starts, line) - starts.begin() - 1;
}

namespace {
/// Keeps the printer from verifying an output that has just been verified.
class VerifiedOutput : public StepObserver {
public:
  explicit VerifiedOutput(const record::Recorder &recorder)
      : recorder(recorder), option(static_cast<llvm::cl::opt<bool> &>(
                                *llvm::cl::getRegisteredOptions().lookup(
                                    "mlir-print-assume-verified"))),
        given(option) {}
  ~VerifiedOutput() override { forget(); }
  VerifiedOutput(const VerifiedOutput &) = delete;
  VerifiedOutput &operator=(const VerifiedOutput &) = delete;

  void began(const Step &) override {}
  void ended(const Step &) override {}
  void closed(LogicalResult) override {
    option = given || recorder.isAllVerified;
  }
  /// Call it before other IR is read.
  void forget() { option = given; }

private:
  const record::Recorder &recorder;
  llvm::cl::opt<bool> &option;
  bool given;
};
} // namespace

LogicalResult Driver::run(raw_ostream &output, Listener &listener) {
  std::vector<std::string> arguments;
  std::optional<MlirOptMainConfig> applied =
      applyFlags(document, arguments, listener);
  if (!applied)
    return failure();
  MlirOptMainConfig &config = *applied;
  recorder.verifiesInput = config.shouldVerifyOnParsing();
  recorder.verifiesPasses = config.shouldVerifyPasses();

  // The handler that was added last is asked first, and mlir-opt adds its own
  // just before it parses. Each lasts as long as its context.
  auto listen = [&](MLIRContext *context) {
    context->getDiagEngine().registerHandler([&](Diagnostic &diagnostic) {
      if (isShown(diagnostic.getSeverity(),
                  config.getDiagnosticVerbosityLevel()))
        listener.onDiagnostic(diagnostic);
      return success(!config.shouldVerifyDiagnostics());
    });
  };
  VerifiedOutput verified(recorder);
  tracer.add(verified);
  std::vector<uint64_t> chunkLines = findChunks(document.payload);
  upstream::hooks().parse = [&](const llvm::SourceMgr &manager, Block *block,
                                MLIRContext *context, auto proceed) {
    const llvm::MemoryBuffer *buffer =
        manager.getMemoryBuffer(manager.getMainFileID());
    const Text *text = sources.find(buffer->getBufferIdentifier());
    if (!text)
      return proceed(nullptr);
    bool isPayload = text == &sources.payload();
    if (isPayload) {
      ++chunksBegun;
      sources.forget();
      verified.forget();
    }
    if (isPayload && !chunkLines.empty() &&
        config.inputSplitMarker() == kDefaultSplitMarker)
      chunk = chunkIn(manager, *text, chunkLines);
    if (isPayload || buffer->getBufferIdentifier() == config.getIrdlFile())
      listen(context);
    return sources.parse(*text, buffer->getBuffer(), block, proceed);
  };
  tracer.beforePipeline = [&](PassManager &manager, Operation *payload) {
    size_t given = manager.size();
    if (failed(addSchedule(*this, manager, payload, listener)))
      return failure();
    if (onPipeline)
      onPipeline(manager, payload, manager.size() > given);
    return success();
  };
  LogicalResult result = MlirOptMain(
      output, llvm::MemoryBuffer::getMemBuffer(document.payload, payloadFile),
      registry(), config);
  llvm::outs().flush();
  return result;
}

} // namespace explorer
