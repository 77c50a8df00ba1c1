#pragma once

#include "llvm/Support/JSON.h"

namespace explorer::host {

struct Plugin {
  /// "dialect" or "pass".
  std::string kind;
  std::string path;
};

bool fromJSON(const llvm::json::Value &value, Plugin &plugin,
              llvm::json::Path path);

/// Loads the plugin and returns its name. Call it before `initialize`, so that
/// its passes become flags.
llvm::Expected<std::string> load(const Plugin &plugin);

/// Makes mlir-opt's own flags for plugins do nothing but say so, wherever they
/// come from. Call it after `initialize`.
void disarmPluginFlags();

} // namespace explorer::host
