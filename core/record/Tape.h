#pragma once

#include "record/Format.h"

#include "llvm/ADT/StringMap.h"

namespace explorer::record {

/// Collects the entries of a record until they are taken away.
class Tape {
public:
  void add(Entry kind, llvm::StringRef content) {
    bool isIR = kind != Entry::Name && kind != Entry::Chunk &&
                kind != Entry::Version && kind != Entry::Moment;
    if (isIR && !takesIR)
      return;
    size_t before = pending.str().size();
    pending.number(static_cast<uint64_t>(kind));
    pending.text(content);
    added += pending.str().size() - before;
    if (kind == Entry::Moment)
      complete = pending.str().size();
  }

  template <typename T>
  void put(Entry kind, const T &entry) {
    Out out;
    entry.write(out);
    add(kind, out.str());
  }

  unsigned numberOf(llvm::StringRef name) {
    auto [entry, isNew] = names.try_emplace(name, names.size() + 1);
    if (isNew)
      add(Entry::Name, name);
    return entry->second;
  }

  /// What is added from now on follows a record of that size, whose names these
  /// are.
  void goOnFrom(llvm::ArrayRef<llvm::StringRef> known, size_t size) {
    for (llvm::StringRef name : known)
      names.try_emplace(name, names.size() + 1);
    added = size;
  }

  bool isAllTaken() const { return pending.str().empty(); }
  /// All that has been added, taken or not.
  size_t size() const { return added; }

  /// Hands over what it has, as far as the latest moment.
  void take(llvm::function_ref<void(llvm::StringRef)> use) {
    use(pending.str().take_front(complete));
    pending.dropFront(std::exchange(complete, 0));
  }

  /// Once it is unset, only what identifies the versions is kept.
  bool takesIR = true;

private:
  Out pending;
  size_t complete = 0;
  size_t added = 0;
  llvm::StringMap<unsigned> names;
};

} // namespace explorer::record
