#include "document/Bytecode.h"
#include "dialect/Registry.h"
#include "weights/StandIns.h"
#include "weights/Store.h"

#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

namespace explorer {

namespace {
/// Bytecode or text, parsed in a context of its own and not verified.
class Parsed {
public:
  explicit Parsed(std::unique_ptr<llvm::MemoryBuffer> file)
      : context(registry(), MLIRContext::Threading::DISABLED),
        handler(&context,
                [this](Diagnostic &error) { errors += ": " + error.str(); }) {
    context.allowUnregisteredDialects();
    auto sources = std::make_shared<llvm::SourceMgr>();
    sources->AddNewSourceBuffer(std::move(file), SMLoc());
    ParserConfig config(&context, /*verifyAfterParse=*/false, &resources);
    Block block;
    if (failed(parseSourceFile(sources, &block, config)))
      return;
    // Only an op that is in no block is printed with its aliases and resources.
    if (llvm::hasSingleElement(block)) {
      top = &block.front();
      top->remove();
    } else {
      top = detail::constructContainerOpForParserIfNecessary<ModuleOp>(
          &block, &context, UnknownLoc::get(&context));
    }
    weights::putStandIns(*top);
  }

  bool succeeded() const { return static_cast<bool>(top); }

  std::string print(bool generic) {
    std::string text;
    llvm::raw_string_ostream out(text);
    AsmState state(
        *top, OpPrintingFlags().enableDebugInfo().printGenericOpForm(generic),
        nullptr, &resources);
    top->print(out, state);
    return text;
  }

  std::string errors;

private:
  MLIRContext context;
  ScopedDiagnosticHandler handler;
  FallbackAsmResourceMap resources;
  OwningOpRef<Operation *> top;
};
} // namespace

llvm::Expected<std::string>
printBytecode(std::unique_ptr<llvm::MemoryBuffer> file) {
  llvm::SaveAndRestore naming(weights::store().printsNames, true);
  Parsed original(std::move(file));
  if (!original.succeeded())
    return llvm::createStringError("This MLIR bytecode cannot be read" +
                                   original.errors);
  // First, as the other form runs the verifier, which may add attributes.
  std::string generic = original.print(/*generic=*/true);
  std::string custom = original.print(/*generic=*/false);
  // Custom forms leave out the locations of implicit terminators and of most
  // block arguments, and a few leave out attributes.
  Parsed again(llvm::MemoryBuffer::getMemBuffer(custom));
  if (again.succeeded() && again.print(/*generic=*/true) == generic)
    return custom;
  return "// In generic form, as the custom form would lose locations or attributes.\n" +
         generic;
}

} // namespace explorer
