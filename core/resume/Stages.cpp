// A stage is one word of the flags that names a pass or a pipeline, or one
// outermost element of --pass-pipeline. Stages are compared as they are
// written, since a pass does not print all that it was made with.

#include "resume/Stages.h"
#include "document/Flags.h"
#include "flags/Options.h"
#include "record/Fingerprint.h"
#include "trace/Step.h"
#include "upstream/Private.h"

#include "mlir/Pass/PassRegistry.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;

namespace explorer::resume {

namespace {
struct Stage {
  OpPassManager passes;
  /// Where it ends in the flags.
  size_t end = 0;
};

struct Plan {
  std::vector<Stage> stages;
  /// The flags that name no pass.
  std::string settings;
  bool isSumOfPasses = true;
};
} // namespace

/// Whether a run with this flag is the sum of its passes.
static bool isPlainSetting(StringRef name) {
  return name.starts_with("mlir-elide-") ||
         llvm::is_contained({"allow-unregistered-dialect", "irdl-file",
                             "verify-each", "no-implicit-module",
                             "split-input-file", "mlir-disable-threading",
                             "mlir-print-op-generic", "mlir-print-debuginfo",
                             "mlir-print-local-scope", "mlir-pretty-debuginfo",
                             "mlir-use-nameloc-as-prefix",
                             "mlir-print-value-users"},
                            name);
}

static OpPassManager emptyLike(PassManager &manager) {
  return {manager.getOpAnchorName(), manager.getNesting()};
}

/// `word` ends with `pipeline`, such as "builtin.module(cse,func.func(cse))".
static void addElements(const FlagWord &word, StringRef pipeline,
                        PassManager &manager, Plan &plan) {
  size_t begin = pipeline.find('(') + 1;
  size_t close = pipeline.rfind(')');
  size_t depth = 0;
  for (size_t at = begin; begin && at <= close && at < pipeline.size(); ++at) {
    char c = pipeline[at];
    depth += c == '(' || c == '{';
    if (depth && (c == ')' || c == '}')) {
      --depth;
      continue;
    }
    if (depth || (c != ',' && at != close))
      continue;
    // A bracket in an option's quotes may mislead. The count then disagrees.
    Stage stage{emptyLike(manager),
                word.extents[word.text.size() - pipeline.size() + at].begin};
    if (failed(parsePassPipeline(pipeline.slice(begin, at), stage.passes,
                                 llvm::nulls())))
      return;
    plan.stages.push_back(std::move(stage));
    begin = at + 1;
  }
}

static bool addPass(const flags::Flag &flag, Stage &stage) {
  const PassRegistryEntry *entry = PassInfo::lookup(flag.name);
  if (!entry)
    entry = PassPipelineInfo::lookup(flag.name);
  return succeeded(
      entry->addToPipeline(stage.passes, flag.value.value_or(""),
                           [](const Twine &) { return failure(); }));
}

static std::optional<Plan> planOf(StringRef text, PassManager &manager) {
  Plan plan;
  FlagWords words = argumentsOfFlags(text);
  // LLVM reads more flags from such a file.
  plan.isSumOfPasses = llvm::none_of(words, [](const FlagWord &word) {
    return StringRef(word.text).starts_with("@");
  });
  for (size_t at = 0; at < words.size(); ++at) {
    std::optional<flags::Flag> flag = flags::Flag::parse(words[at].text);
    if (!flag)
      continue;
    if (flag->takesNextWord() && at + 1 < words.size())
      flag->value = words[++at].text;
    if (flag->isPipeline()) {
      addElements(words[at], flag->value.value_or(""), manager, plan);
    } else if (flag->isPass()) {
      plan.stages.push_back({emptyLike(manager), words[at].extents.back().end});
      if (!addPass(*flag, plan.stages.back()))
        return std::nullopt;
    } else if (isPlainSetting(flag->name)) {
      plan.settings +=
          (flag->name + "=" + flag->value.value_or("") + " ").str();
    } else {
      plan.isSumOfPasses = false;
    }
  }
  return plan;
}

static std::string textOf(const OpPassManager &passes) {
  std::string text;
  llvm::raw_string_ostream out(text);
  passes.printAsTextualPipeline(out);
  return text;
}

/// A schedule's library lives in its dialect, and a snapshot in a file. One of
/// a schedule's patterns and the numbering of conflicts count in static
/// variables. `written` has the options that a pass does not print.
static bool keepsState(StringRef passes, StringRef written) {
  return passes.contains("transform-interpreter") ||
         passes.contains("transform-preload-library") ||
         passes.contains("snapshot-op-locations") ||
         written.contains("print-conflicts") ||
         written.contains("bufferization-analysis-only");
}

Outline outlineOf(const Document &document, PassManager &manager,
                  bool addedInterpreter) {
  std::optional<Plan> plan = planOf(document.flags, manager);
  if (!plan)
    return {};
  std::vector<Boundary> boundaries;
  Boundary next{.key = llvm::xxh3_64bits(plan->settings)};
  std::optional<size_t> firstWithState;
  // All the text so far counts, as the steps' places are in it.
  auto add = [&](size_t count, StringRef passes, StringRef written) {
    next.passes += count;
    record::mixInto(next.key, llvm::xxh3_64bits(written));
    if (passes.contains("transform-interpreter"))
      record::mixInto(next.key, llvm::xxh3_64bits(document.schedule));
    size_t begin = std::exchange(next.end, written.size());
    if (keepsState(passes, written.substr(begin))) {
      firstWithState = firstWithState.value_or(boundaries.size());
      for (Boundary &earlier : llvm::drop_begin(boundaries, *firstWithState))
        earlier.cutsState = true;
    }
    if (count)
      boundaries.push_back(next);
  };
  if (addedInterpreter)
    add(1, "transform-interpreter", "");
  for (const Stage &stage : plan->stages)
    add(stage.passes.size(), textOf(stage.passes),
        StringRef(document.flags).take_front(stage.end));
  if (next.passes != manager.size())
    return {};

  // Neighbouring nested pipelines are merged, and run function by function.
  llvm::erase_if(boundaries, [&](const Boundary &boundary) {
    return boundary.passes < manager.size() &&
           isAdaptor(upstream::passAt(manager, boundary.passes - 1)) &&
           isAdaptor(upstream::passAt(manager, boundary.passes));
  });
  return {boundaries, plan->isSumOfPasses};
}

DenseMap<Pass *, StringRef>
flagsOfPasses(const Outline &outline, PassManager &manager, StringRef flags) {
  DenseMap<Pass *, StringRef> stretches;
  Boundary before;
  for (const Boundary &after : outline.boundaries) {
    for (size_t index = before.passes; index < after.passes; ++index)
      stretches[&upstream::passAt(manager, index)] =
          flags.slice(before.end, after.end);
    before = after;
  }
  return stretches;
}

} // namespace explorer::resume
