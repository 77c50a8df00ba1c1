#include "trace/HeldFailures.h"

#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace explorer {

std::optional<HeldFailures::Failure>
HeldFailures::take(std::vector<Failure> &from, const Diagnostic &diagnostic) {
  std::string text = diagnostic.str();
  auto found = llvm::find_if(llvm::reverse(from), [&](const Failure &failure) {
    return failure.location == diagnostic.getLocation() && failure.text == text;
  });
  if (found == from.rend())
    return std::nullopt;
  Failure failure = std::move(*found);
  from.erase(std::prev(found.base()));
  return failure;
}

HeldFailures::Fate HeldFailures::ended(const Step &step) {
  std::vector<Failure> fromChildren = std::move(held.back());
  held.pop_back();
  Fate fate;
  for (const Diagnostic &diagnostic : step.failures) {
    std::optional<Failure> failure = take(fromChildren, diagnostic);
    if (!failure) {
      fate.own.push_back(&diagnostic);
      failure = {diagnostic.getLocation(), diagnostic.str(), {step.id}};
      // foreach_match passes on the failures of its actions as notes.
      llvm::StringSet<> quoted;
      for (const Diagnostic &note : diagnostic.getNotes())
        quoted.insert(StringRef(note.str()).split(": ").second.trim());
      llvm::erase_if(fromChildren, [&](const Failure &child) {
        bool isQuoted = quoted.contains(StringRef(child.text).trim());
        if (isQuoted)
          llvm::append_range(failure->steps, child.steps);
        return isQuoted;
      });
    } else {
      failure->steps.push_back(step.id);
    }
    held.back().push_back(std::move(*failure));
  }
  for (const Failure &dropped : fromChildren)
    llvm::append_range(fate.suppressed, dropped.steps);
  return fate;
}

std::optional<int> HeldFailures::reported(const Diagnostic &diagnostic) {
  std::optional<Failure> failure = take(held.back(), diagnostic);
  return failure ? std::optional(failure->steps.front()) : std::nullopt;
}

} // namespace explorer
