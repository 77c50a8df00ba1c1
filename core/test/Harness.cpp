#include "test/Harness.h"
#include "Engine.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

#include <fstream>
#include <regex>

using namespace llvm;

namespace explorer::test {

Node Node::operator[](StringRef key) const {
  const json::Object *object = value.getAsObject();
  const json::Value *field = object ? object->get(key) : nullptr;
  return field ? Node(*field) : Node();
}

Node Node::at(size_t index) const {
  const json::Array *array = value.getAsArray();
  return array && index < array->size() ? Node((*array)[index]) : Node();
}

std::vector<Node> Node::items() const {
  const json::Array *array = value.getAsArray();
  return array ? std::vector<Node>(array->begin(), array->end())
               : std::vector<Node>();
}

std::string Node::str() const {
  std::optional<StringRef> text = value.getAsString();
  return text ? text->str() : formatv("{0}", value).str();
}

Strings Node::each(StringRef key) const {
  Strings fields;
  for (const Node &item : items())
    fields.push_back(item[key].str());
  return fields;
}

Node Node::find(StringRef key, StringRef wanted) const {
  for (const Node &item : items())
    if (item[key].str() == wanted)
      return item;
  return {};
}

std::vector<Node>
request(json::Object fields,
        const std::vector<std::pair<std::string, std::string>> &files,
        std::string *record) {
  SmallString<128> outside;
  SmallString<128> directory;
  EXPECT_FALSE(sys::fs::current_path(outside));
  EXPECT_FALSE(sys::fs::createUniqueDirectory("core-test", directory));
  EXPECT_FALSE(sys::fs::set_current_path(directory));
  for (const auto &[name, text] : files)
    std::ofstream(name, std::ios::binary) << text;
  std::vector<Node> events;
  handleRequest(formatv("{0}", json::Value(std::move(fields))).str(),
                [&](StringRef event, StringRef bytes) {
                  events.emplace_back(cantFail(json::parse(event)));
                  std::string type = events.back()["item"]["type"].str();
                  if (record && type != "checkpoint" && type != "weights")
                    *record += bytes;
                });
  EXPECT_EQ(events.back()["type"].str(), "done");
  EXPECT_FALSE(sys::fs::set_current_path(outside));
  EXPECT_FALSE(sys::fs::remove_directories(directory));
  return events;
}

static Node itemsOf(const std::vector<Node> &events) {
  json::Array items;
  for (const Node &event : events)
    if (event["type"].str() != "done")
      items.push_back(event["type"].str() == "item" ? event["item"].value
                                                    : event.value);
  return {std::move(items)};
}

static json::Value documentOf(const Input &input) {
  json::Array files;
  for (const auto &[name, text] : input.files)
    files.push_back(json::Object{{"name", name}, {"text", text}});
  return json::Object{{"payload", input.payload},
                      {"schedule", input.schedule},
                      {"flags", input.flags},
                      {"files", std::move(files)},
                      {"chunk", input.chunk}};
}

static std::vector<std::pair<std::string, std::string>>
filesOf(const Input &input) {
  auto files = input.files;
  if (!input.weights.empty())
    files.emplace_back(".weights", input.weights);
  return files;
}

json::Value pointOf(const Node &step, StringRef side) {
  return json::Object{{"step", step["id"].number()}, {"side", side.str()}};
}

Trace::Trace(Input given) : input(std::move(given)) {
  json::Array allSteps;
  json::Array allDiagnostics;
  Node events = itemsOf(
      request(json::Object{{"command", "run"}, {"document", documentOf(input)}},
              filesOf(input), &record));
  for (Node &event : events.items()) {
    std::string type = event["type"].str();
    if (type == "prepared") {
      prepared = event;
    } else if (type == "begin") {
      allSteps.push_back(event.value);
    } else if (type == "end") {
      for (auto &[key, field] : *event.value.getAsObject())
        (*allSteps[event["id"].number()].getAsObject())[key] = field;
    } else if (type == "state") {
      digests.push_back(event["digest"].str());
    } else if (type == "suppressed") {
      for (const Node &id : event["steps"].items())
        suppressed.push_back(id.number());
    } else if (type == "diagnostic") {
      allDiagnostics.push_back(event["diagnostic"].value);
      (*allDiagnostics.back().getAsObject())["step"] = event["step"].value;
    } else if (type == "result") {
      outcome = event["outcome"].str();
      output = event["output"].str();
    }
  }
  steps = Node(std::move(allSteps));
  diagnostics = Node(std::move(allDiagnostics));
}

Node Trace::step(StringRef name, size_t nth) const {
  for (const Node &candidate : steps.items())
    if (candidate["name"].str() == name && nth-- == 0)
      return candidate;
  ADD_FAILURE() << "no step " << name.str() << ": " << diagnostics.str();
  return {};
}

bool Trace::isSuppressed(const Node &step) const {
  return is_contained(suppressed, step["id"].number());
}

Node Trace::ask(StringRef command, json::Object fields) const {
  fields["command"] = command;
  fields["document"] = documentOf(input);
  fields["printing"] = json::Object{{"generic", false}, {"locations", false}};
  auto files = filesOf(input);
  files.emplace_back(".record", record);
  return itemsOf(request(std::move(fields), files));
}

std::string Trace::text(const Node &step, StringRef side) const {
  return ask("texts",
             json::Object{{"points", json::Array{pointOf(step, side)}}})
      .at(0)["text"]
      .str();
}

Node Trace::details(const Node &step) const {
  return ask("details", json::Object{{"point", pointOf(step, "after")}}).at(0);
}

Node Trace::surveyOf(const Node &step) const {
  return ask("survey").find("id", step["id"].str());
}

/// Columns count UTF-16 units; these tests keep to characters that take one.
static size_t offsetOf(StringRef text, int line, int column) {
  size_t offset = 0;
  while (--line > 0)
    offset = text.find('\n', offset) + 1;
  while (--column > 0)
    offset += std::max(1, countl_one(static_cast<uint8_t>(text[offset])));
  return offset;
}

Trace Trace::fixed(const Node &diagnostic) const {
  Node fix = diagnostic["fixes"].at(0);
  EXPECT_FALSE(fix.isNull()) << diagnostic.str();
  Input next = input;
  if (!fix["flags"].isNull())
    next.flags = fix["flags"].str();
  std::vector<Node> edits = fix["edits"].items();
  for (const Node &edit : reverse(edits)) {
    std::string &text =
        edit["source"].str() == "payload" ? next.payload : next.schedule;
    size_t begin =
        offsetOf(text, edit["line"].number(), edit["column"].number());
    size_t end =
        offsetOf(text, edit["endLine"].number(), edit["endColumn"].number());
    text.replace(begin, end - begin, edit["text"].str());
  }
  return Trace(next);
}

Node inspect(const std::string &text, StringRef command, json::Object fields) {
  static int key = 0;
  fields["command"] = command;
  fields["key"] = ++key;
  return itemsOf(request(std::move(fields), {{"inspected.mlir", text}})).at(0);
}

int lineWith(StringRef text, StringRef part) {
  EXPECT_THAT(text.str(), HasSubstr(part.str()));
  return static_cast<int>(text.take_front(text.find(part)).count('\n')) + 1;
}

std::string lineAt(StringRef text, int number) {
  while (--number > 0)
    text = text.split('\n').second;
  return text.split('\n').first.str();
}

std::string schedule(StringRef body, StringRef otherSequences) {
  std::string text =
      ("module attributes {transform.with_named_sequence} {\n"
       "transform.named_sequence @__transform_main(%root: ANY) {\n" +
       body.trim() + "\ntransform.yield\n}\n" + otherSequences + "}\n")
          .str();
  text = std::regex_replace(
      text, std::regex(R"(MATCH\(([\w.]+)\))"),
      R"(transform.structured.match ops{["$1"]} in %root : (ANY) -> ANY)");
  text = std::regex_replace(
      text, std::regex("LOOPS"),
      R"(transform.structured.match ops{["scf.for"]} in %root : (ANY) -> FOR)");
  text = std::regex_replace(text, std::regex("FOR"),
                            R"(!transform.op<"scf.for">)");
  return std::regex_replace(text, std::regex("ANY"), "!transform.any_op");
}

std::string storeLoop(int bound, StringRef name) {
  return ("func.func @" + name + R"((%out: memref<?xf32>, %value: f32) {
  %start = arith.constant 0 : index
  %stride = arith.constant 4 : index
  %end = arith.constant )" +
          Twine(bound) + R"( : index
  scf.for %i = %start to %end step %stride {
    memref.store %value, %out[%i] : memref<?xf32>
  }
  return
}
)")
      .str();
}

} // namespace explorer::test
