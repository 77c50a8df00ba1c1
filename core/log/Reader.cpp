#include "log/Reader.h"
#include "log/Aliases.h"

#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace explorer::logs {

/// The op as it was before any pass ran on its members alone.
static std::string rewound(const Unit &dumped) {
  return dumped.render([](const Unit &member) {
    return member.former ? member.former->first : std::nullopt;
  });
}

static bool hasFormerMembers(Unit &dumped) {
  bool found = false;
  dumped.walk([&](Unit &member) { found |= member.former != nullptr; });
  return found;
}

/// An op's first dump, taken back to the last dumps of the strays in it.
static std::string assembled(Unit &dumped, ArrayRef<Unit *> strays) {
  DenseSet<Unit *> kept;
  dumped.walk([&](Unit &member) { kept.insert(member.former); });
  std::string text = dumped.render([](const Unit &member) {
    return member.former ? std::optional(member.former->latest())
                         : std::nullopt;
  });
  std::string gone;
  for (Unit *stray : strays)
    if (!kept.contains(stray))
      gone += indented(stray->latest());
  return text.insert(StringRef(text).rtrim().rfind('\n') + 1, gone);
}

Reader::Reader() {
  splitter.onDump = [this](Dump dump) { take(std::move(dump)); };
  splitter.onOtherLine = [this](StringRef line) {
    if (!output.empty() || !line.trim().empty())
      (output += line) += '\n';
  };
}

void Reader::take(Dump dump) {
  const Header &header = dump.header;
  // At module scope every dump is of the whole, whichever op the pass ran on.
  Identity identity = header.anchor ? Identity() : identify(opOf(dump.text));
  Step step{header.pass, header.anchor.value_or(identity.str()), dump.line};
  if (step.detail == "builtin.module")
    step.detail = "";
  step.failed = header.failed;
  step.isCutOff = dump.isCutOff;
  (header.isAfter ? step.after : step.before) = store(dump.text);
  if (speaker && (!header.isAfter || steps[*speaker].failed))
    flushOutput(speaker);
  else if (!header.isAfter)
    flushOutput(std::nullopt);

  // Half an op would read as the removal of its other half.
  if (dump.isCutOff) {
    speaker = add(std::move(step));
    return flushOutput(speaker);
  }
  auto dumped = std::make_unique<Unit>(identity, std::move(dump.text));
  dumped->isTopLevel =
      header.anchor || (dump.isTopLevel && !identity.isFunction());
  Unit *known = ir.find(*dumped);
  std::vector<Unit *> strays = ir.link(*dumped, known);
  if (header.isAfter)
    takeAfter(std::move(step), *dumped, known, strays);
  else
    takeBefore(std::move(step), *dumped, known);
  if (known && known->first)
    dumped->first = std::move(known->first);
  else if (hasFormerMembers(*dumped))
    dumped->first = Aliases(dumped->text).abbreviate(rewound(*dumped));
  else
    dumped->first = dumped->text;
  ir.replace(known, std::move(dumped), strays);
}

/// A dump before a pass also shows what the passes before it made of the op.
void Reader::takeBefore(Step step, Unit &dumped, Unit *known) {
  if (known && known->openStep)
    revise(*known->openStep).after = hasFormerMembers(dumped)
                                         ? storeLike(rewound(dumped), *known)
                                         : step.before;
  dumped.walk([&](Unit &member) {
    if (member.former && member.former->openStep)
      revise(*member.former->openStep).after =
          storeLike(rewound(member), *member.former);
  });
  speaker = dumped.openStep = add(std::move(step));
}

void Reader::takeAfter(Step step, Unit &dumped, Unit *known,
                       ArrayRef<Unit *> strays) {
  size_t id = known ? known->openStep.value_or(steps.size()) : steps.size();
  if (id < steps.size() && steps[id].pass == step.pass &&
      steps[id].detail == step.detail) {
    revise(id).after = step.after;
    steps[id].failed = step.failed;
  } else {
    if (known) {
      step.before = known->isStale || !known->first
                        ? storeLike(known->latest(), dumped)
                        : store(known->text);
    } else if (hasFormerMembers(dumped)) {
      step.before = storeLike(assembled(dumped, strays), dumped);
      step.isPartial = true;
    }
    id = add(std::move(step));
  }
  speaker = steps[id].failed ? std::optional(id) : std::nullopt;
  if (speaker && output.empty())
    unexplainedFailure = id;
  flushOutput(id);
}

void Reader::finish(json::Object &answer) {
  splitter.finish();
  flushOutput(unexplainedFailure ? unexplainedFailure : speaker);
  std::string first;
  std::string last;
  for (Unit *root : ir.roots()) {
    root->walk([&](Unit &unit) {
      if (!unit.openStep || !unit.isStale)
        return;
      Step &step = revise(*unit.openStep);
      step.after = storeLike(
          unit.render([](const Unit &member) { return member.first; }), unit);
      step.isPartial = true;
    });
    first += *root->first;
    last += root->isStale ? Aliases(root->text).abbreviate(root->latest())
                          : root->text;
  }
  answer["whole"] =
      json::Object{{"before", store(first)}, {"after", store(last)}};
}

json::Object Reader::feed(StringRef piece, bool isLast, std::string &newTexts) {
  json::Object answer{{"whole", nullptr}};
  lines.feed(piece, isLast, [&](StringRef line) { splitter.take(line); });
  if (isLast)
    finish(answer);
  json::Array told;
  for (size_t id : revised.takeVector()) {
    const Step &step = steps[id];
    told.push_back(json::Array{id, jsonText(step.pass), jsonText(step.detail),
                               step.line, step.before, step.after, step.failed,
                               step.isPartial, step.isCutOff});
  }
  answer["steps"] = std::move(told);
  answer["textEnds"] = std::exchange(textEnds, {});
  answer["outputs"] = std::exchange(outputs, {});
  newTexts = std::exchange(texts, {});
  return answer;
}

size_t Reader::add(Step step) {
  steps.push_back(std::move(step));
  revised.insert(steps.size() - 1);
  return steps.size() - 1;
}

Reader::Step &Reader::revise(size_t id) {
  revised.insert(id);
  return steps[id];
}

void Reader::flushOutput(std::optional<size_t> step) {
  if (output.empty())
    return;
  if (step == unexplainedFailure)
    unexplainedFailure.reset();
  outputs.push_back(json::Array{step, store(StringRef(output).rtrim())});
  output.clear();
}

size_t Reader::store(StringRef text) {
  std::pair<uint64_t, uint64_t> key(xxh3_64bits(text), text.size());
  auto [entry, isNew] = numbers.try_emplace(key, numbers.size());
  if (isNew) {
    texts += text;
    textEnds.push_back(texts.size());
  }
  return entry->second;
}

size_t Reader::storeLike(StringRef spelled, const Unit &model) {
  Aliases aliases(model.text);
  if (isSameOp(spelled, aliases.spelledOut()))
    return store(model.text);
  return store(aliases.abbreviate(spelled));
}

} // namespace explorer::logs
