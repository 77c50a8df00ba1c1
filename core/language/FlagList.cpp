// Every flag, pass and pipeline that is registered, for completion.

#include "Engine.h"
#include "support/Command.h"
#include "upstream/Private.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace explorer {

/// The values of an option that takes one of a few.
static json::Array choicesOf(llvm::cl::Option &option) {
  // An option without a name gives its values as its names.
  llvm::SaveAndRestore<StringRef> nameless(option.ArgStr, "");
  SmallVector<StringRef> names;
  option.getExtraOptionNames(names);
  return json::Array(llvm::map_range(names, jsonText));
}

static json::Array optionsOf(const PassRegistryEntry &entry) {
  json::Array options;
  upstream::forEachOptionOf(entry, [&](auto &option, auto print) {
    json::Array choices = choicesOf(option);
    std::string printed;
    llvm::raw_string_ostream out(printed);
    // Printing aborts if the default is none of the choices, as some are.
    if (choices.empty())
      print(out);
    options.push_back(json::Object{
        {"name", option.ArgStr.str()},
        {"description", jsonText(option.HelpStr)},
        {"default", jsonText(StringRef(printed).split('=').second)},
        {"choices", std::move(choices)}});
  });
  return options;
}

/// The op that a pass must run on, if there is one.
static json::Value anchorOf(const PassInfo &info) {
  OpPassManager manager;
  (void)info.addToPipeline(manager, "",
                           [](const Twine &) { return failure(); });
  std::optional<StringRef> name = manager.begin()->getOpName();
  return name ? json::Value(name->str()) : nullptr;
}

static const Command flags("flags", [](const Request &request) {
  initialize();
  json::Array passes;
  json::Array others;
  for (const auto &[name, option] : llvm::cl::getRegisteredOptions()) {
    const PassInfo *pass = PassInfo::lookup(name);
    const PassRegistryEntry *entry = pass;
    if (!entry)
      entry = PassPipelineInfo::lookup(name);
    if (entry)
      passes.push_back(
          json::Object{{"name", name},
                       {"description", jsonText(entry->getPassDescription())},
                       {"anchor", pass ? anchorOf(*pass) : nullptr},
                       {"options", optionsOf(*entry)}});
    // Even --mlir-print-op-generic is hidden from --help.
    else if (option->getOptionHiddenFlag() == llvm::cl::NotHidden ||
             name.starts_with("mlir-"))
      others.push_back(
          json::Object{{"name", name},
                       {"description", jsonText(option->HelpStr)},
                       {"takesValue", option->getValueExpectedFlag() ==
                                          llvm::cl::ValueRequired},
                       {"choices", option->hasArgStr() ? choicesOf(*option)
                                                       : json::Array()}});
  }
  request.channel.answer(
      {{"passes", std::move(passes)}, {"flags", std::move(others)}});
});

} // namespace explorer
