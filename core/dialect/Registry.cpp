#include "dialect/Registry.h"
#include "dialect/Extension.h"

#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Target/LLVMIR/Dialect/All.h"

using namespace mlir;

DialectRegistry &explorer::registry() {
  static DialectRegistry instance = [] {
    registerAllPasses();
    DialectRegistry all;
    registerAllDialects(all);
    registerAllExtensions(all);
    registerAllGPUToLLVMIRTranslations(all);
    registerExtension(all);
    return all;
  }();
  return instance;
}
