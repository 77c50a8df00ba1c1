// The native engine: the core in a process, for cli/native, which
// passes the settings as one JSON argument. Without a worker in them, it only
// tries the plugins and describes itself.

#include "Engine.h"
#include "host/Confinement.h"
#include "host/Crashes.h"
#include "host/Jobs.h"
#include "host/Plugins.h"
#include "host/Wire.h"
#include "support/Limits.h"

#include "llvm/Config/llvm-config.h"

#include <unistd.h>

using namespace llvm;
using namespace explorer;
using namespace explorer::host;

namespace {
struct Worker {
  std::string marker;
  std::string root;
  std::string directory;
};

struct Settings {
  std::vector<Plugin> plugins;
  size_t memoryBytes = 0;
  std::optional<Worker> worker;
};

bool fromJSON(const json::Value &value, Worker &worker, json::Path path) {
  json::ObjectMapper mapper(value, path);
  return mapper && mapper.map("marker", worker.marker) &&
         mapper.map("root", worker.root) &&
         mapper.map("directory", worker.directory);
}

bool fromJSON(const json::Value &value, Settings &settings, json::Path path) {
  json::ObjectMapper mapper(value, path);
  return mapper && mapper.map("plugins", settings.plugins) &&
         mapper.map("worker", settings.worker) &&
         mapper.map("memoryBytes", settings.memoryBytes) &&
         mapper.map("inputBytes", limits::inputBytes) &&
         mapper.map("nesting", limits::nesting) &&
         mapper.map("steps", limits::steps) && mapper.map("ops", limits::ops);
}
} // namespace

int main(int argc, char **argv) {
  ExitOnError check;
  Settings settings = check(json::parse<Settings>(argc == 2 ? argv[1] : ""));
  const std::optional<Worker> &worker = settings.worker;
  if (worker)
    openWire("\xFF" + worker->marker);

  json::Array names;
  for (const Plugin &plugin : settings.plugins) {
    check.setBanner("Cannot load the " + plugin.kind + " plugin " +
                    plugin.path + ": ");
    names.push_back(json::fixUTF8(check(load(plugin))));
  }
  // A plugin's pass may keep state of its own, and may be rebuilt.
  if (!settings.plugins.empty())
    limits::checkpointBytes = 0;
  initialize();
  disarmPluginFlags();

  if (!worker) {
    // On a line of its own, as a plugin may have printed something.
    outs() << "\n"
           << json::Object{{"mlirVersion", LLVM_VERSION_STRING},
                           {"plugins", std::move(names)},
                           {"landlock", hasLandlock()}};
    return 0;
  }
  catchCrashes(settings.memoryBytes);
  _exit(serveJobs(worker->root, worker->directory));
}
