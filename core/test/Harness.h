#pragma once

#include "llvm/Support/JSON.h"

#include <gmock/gmock.h>

#include <string>
#include <vector>

/// Tests go through the core's one interface, as a host does.
namespace explorer::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;
using Strings = std::vector<std::string>;

/// A JSON value that is easy to look into. What is absent reads as null.
class Node {
public:
  Node(llvm::json::Value value = nullptr) : value(std::move(value)) {}

  Node operator[](llvm::StringRef key) const;
  Node at(size_t index) const;
  std::vector<Node> items() const;
  /// A string as it is, and anything else as JSON.
  std::string str() const;
  int number() const {
    return static_cast<int>(value.getAsInteger().value_or(-1));
  }
  bool isTrue() const { return value.getAsBoolean().value_or(false); }
  bool isNull() const { return value.getAsNull().has_value(); }
  /// That field of each item, as by `str`.
  Strings each(llvm::StringRef key) const;
  /// The first item whose field has that value.
  Node find(llvm::StringRef key, llvm::StringRef wanted) const;

  llvm::json::Value value;
};

inline std::ostream &operator<<(std::ostream &out, const Node &node) {
  return out << node.str();
}

struct Input {
  std::string payload;
  std::string schedule;
  std::string flags;
  std::vector<std::pair<std::string, std::string>> files;
  std::optional<int> chunk;
  /// Those of a model, as its import gave them.
  std::string weights;
};

/// A document that has been run.
class Trace {
public:
  explicit Trace(Input input);

  /// The nth step of that name, with the fields of its beginning and its end.
  Node step(llvm::StringRef name, size_t nth = 0) const;
  Node error() const { return diagnostics.find("severity", "error"); }
  bool isSuppressed(const Node &step) const;

  /// The items of the answer to a question about the run.
  Node ask(llvm::StringRef command, llvm::json::Object fields = {}) const;
  std::string text(const Node &step, llvm::StringRef side) const;
  Node details(const Node &step) const;
  Node surveyOf(const Node &step) const;

  /// The run of the document with this diagnostic's first fix made.
  Trace fixed(const Node &diagnostic) const;

  Input input;
  std::string outcome;
  std::string output;
  Node prepared;
  Node steps;
  Node diagnostics;
  /// Of each payload that it went through.
  Strings digests;
  std::string record;

private:
  std::vector<int> suppressed;
};

llvm::json::Value pointOf(const Node &step, llvm::StringRef side);

/// The events of one request, with these files in the working directory. What
/// a run records is added to `record`.
std::vector<Node>
request(llvm::json::Object fields,
        const std::vector<std::pair<std::string, std::string>> &files = {},
        std::string *record = nullptr);

/// The answer to a question about a text.
Node inspect(const std::string &text, llvm::StringRef command,
             llvm::json::Object fields = {});

/// The number of the first line that has `part`, and the line with a number.
int lineWith(llvm::StringRef text, llvm::StringRef part);
std::string lineAt(llvm::StringRef text, int number);

/// A schedule with this body, in which %root is the payload. "ANY" stands for
/// !transform.any_op, "FOR" for a handle to scf.for, and "MATCH(name)" for all
/// ops of that name, as "LOOPS" does for scf.for. The body begins on line 3.
std::string schedule(llvm::StringRef body, llvm::StringRef otherSequences = "");

/// A function that stores to memory in a loop from 0 to `bound`, by 4.
std::string storeLoop(int bound, llvm::StringRef name = "fill");

} // namespace explorer::test
