#pragma once

#include "record/Format.h"

#include "llvm/ADT/StringSet.h"

#include <optional>
#include <vector>

namespace explorer::record {

/// Goes through a record from moment to moment. It needs no context.
class Cursor {
public:
  /// `record` must outlive this.
  explicit Cursor(llvm::StringRef record) : rest(record) {}

  /// Goes to the input of the next chunk, if there is one.
  bool nextChunk();
  /// Goes to the next moment of this chunk, if there is one.
  bool next();

  bool isAtEnd() const { return rest.empty(); }

  Moment moment;
  Version version;
  /// The version at the moment before. Its number is 0 at a chunk's input.
  Version previous;
  /// The innermost step that ran between the two, which made the change.
  std::optional<int> cause;
  /// The ops that have been given an entry between the two.
  std::vector<Serial> rewritten;

  bool isNewVersion() const { return version.number != previous.number; }
  bool changesPayload() const {
    return previous.number == 0 ||
           version.fingerprint.differsIn(Fingerprint::Payload,
                                         previous.fingerprint);
  }

  llvm::StringRef name(unsigned number) const { return names[number]; }
  llvm::ArrayRef<llvm::StringRef> allNames() const {
    return llvm::ArrayRef(names).drop_front();
  }
  In element(unsigned number) const {
    return elements[number].drop_back(sizeof(uint64_t));
  }
  uint64_t hashOfElement(unsigned number) const {
    return In(elements[number].take_back(sizeof(uint64_t))).word();
  }
  unsigned elementCount() const { return elements.size() - 1; }
  /// The latest entry of an op.
  OpEntry op(Serial serial) const { return OpEntry::read(entryOf(serial)); }
  llvm::StringRef entryOf(Serial serial) const { return ops[serial]; }
  Origin originOf(Serial serial) const { return Origin::read(origins[serial]); }
  bool hasLoaded(llvm::StringRef dialect) const {
    return dialects.contains(dialect);
  }
  llvm::ArrayRef<llvm::StringRef> spans() const { return spanEntries; }

private:
  void take(Entry kind, llvm::StringRef content);

  In rest;
  bool isAtChunk = false;
  std::vector<int> running;
  std::vector<llvm::StringRef> names{""};
  std::vector<llvm::StringRef> elements;
  std::vector<llvm::StringRef> ops;
  std::vector<llvm::StringRef> origins;
  std::vector<llvm::StringRef> spanEntries;
  llvm::StringSet<> dialects;
};

} // namespace explorer::record
