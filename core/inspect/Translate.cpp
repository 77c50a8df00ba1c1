#include "inspect/Inspect.h"
#include "support/Payload.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Target/LLVMIR/Dialect/All.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

using namespace mlir;

namespace explorer {

static std::optional<std::string> translate(Operation &top) {
  DialectRegistry translations;
  registerAllToLLVMIRTranslations(translations);
  top.getContext()->appendDialectRegistry(translations);
  // Translation rewrites what it is given.
  OwningOpRef<Operation *> copy = cloneWithoutSchedule(&top);
  if (failed(verify(*copy)))
    return std::nullopt;
  // A payload is often kept in a module of its own, beside its schedule.
  Operation *module = *copy;
  while (isa<ModuleOp>(module) &&
         llvm::hasSingleElement(module->getRegion(0).getOps()) &&
         isa<ModuleOp>(*module->getRegion(0).op_begin()))
    module = &*module->getRegion(0).op_begin();
  if (!isa<ModuleOp>(module)) {
    module->emitOpError("is not a module");
    return std::nullopt;
  }
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> translated =
      translateModuleToLLVMIR(module, context);
  if (!translated)
    return std::nullopt;
  translated->removeDebugIntrinsicDeclarations();
  std::string text;
  llvm::raw_string_ostream out(text);
  translated->print(out, nullptr);
  return json::fixUTF8(text);
}

json::Object translateToLLVMIR(ParsedText &text) {
  std::optional<std::string> result;
  if (!text.top().empty())
    result = translate(text.top().front());
  return json::Object{{"llvmIR", result}, {"errors", text.takeErrors()}};
}

} // namespace explorer
