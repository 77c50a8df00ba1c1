#include "language/UserDialect.h"
#include "dialect/Registry.h"

#include "mlir/Dialect/IRDL/IR/IRDL.h"
#include "mlir/Dialect/IRDL/IRDLLoading.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;

namespace explorer {

/// Returns the names of the dialects that it has loaded.
static std::vector<std::string> load(StringRef irdl, MLIRContext *context) {
  ScopedDiagnosticHandler silence(context, [](Diagnostic &) {});
  auto module = parseSourceString<ModuleOp>(irdl, context);
  if (!module)
    return {};
  std::vector<std::string> names;
  module->walk(
      [&](irdl::DialectOp op) { names.push_back(op.getName().str()); });
  // To load one of these is a fatal error.
  auto isUnfit = [](StringRef name) {
    return registry().getDialectAllocator(name) ||
           !Dialect::isValidNamespace(name);
  };
  if (llvm::any_of(names, isUnfit) || failed(irdl::loadDialects(*module)))
    return {};
  return names;
}

DialectRegistry registryWith(StringRef irdl) {
  DialectRegistry result;
  registry().appendTo(result);
  if (irdl.trim().empty())
    return result;
  MLIRContext trial(registry(), MLIRContext::Threading::DISABLED);
  for (const std::string &name : load(irdl, &trial))
    result.insert(TypeID::get<void>(), name,
                  [name, text = irdl.str()](MLIRContext *context) {
                    load(text, context);
                    return context->getLoadedDialect(name);
                  });
  return result;
}

} // namespace explorer
