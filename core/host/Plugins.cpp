#include "host/Plugins.h"
#include "dialect/Registry.h"

#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"

#include <dlfcn.h>

using namespace llvm;

namespace explorer::host {

bool fromJSON(const json::Value &value, Plugin &plugin, json::Path path) {
  json::ObjectMapper mapper(value, path);
  return mapper && mapper.map("kind", plugin.kind) &&
         mapper.map("path", plugin.path);
}

Expected<std::string> load(const Plugin &plugin) {
  mlir::DialectRegistry &dialects = registry();
  // The stand-ins come first: see CMakeLists.txt. Binding every symbol now
  // names a missing one here, rather than in the middle of a run.
  for (const char *library :
       {LLVM_STAND_IN, MLIR_STAND_IN, plugin.path.c_str()})
    if (!dlopen(library, RTLD_NOW | RTLD_GLOBAL))
      return createStringError(Twine(dlerror()));

  if (plugin.kind == "dialect") {
    Expected<mlir::DialectPlugin> loaded =
        mlir::DialectPlugin::load(plugin.path);
    if (!loaded)
      return loaded.takeError();
    loaded->registerDialectRegistryCallbacks(dialects);
    return loaded->getPluginName().str();
  }
  Expected<mlir::PassPlugin> loaded = mlir::PassPlugin::load(plugin.path);
  if (!loaded)
    return loaded.takeError();
  loaded->registerPassRegistryCallbacks();
  return loaded->getPluginName().str();
}

void disarmPluginFlags() {
  // Not an error: the RUN lines of a plugin's own tests have these flags.
  for (StringRef flag : {"load-dialect-plugin", "load-pass-plugin"})
    static_cast<cl::list<std::string> *>(
        cl::getRegisteredOptions().lookup(flag))
        ->setCallback([flag](const std::string &path) {
          errs() << "Ignored --" << flag << "=" << path
                 << ": only 'scripts/start --native' loads plugins\n";
        });
}

} // namespace explorer::host
