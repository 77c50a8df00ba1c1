#include "test/Harness.h"

namespace explorer::test {

using llvm::json::Object;
using testing::UnorderedElementsAre;

static Node graphOf(const std::string &text, llvm::StringRef kind,
                    Object fields = {}) {
  fields["kind"] = kind;
  fields["op"] = inspect(text, "functions")["functions"].at(0)["id"].number();
  return inspect(text, "graph", std::move(fields));
}

/// Each as "from -> to label", or with "~>" if it is indirect. A node goes by
/// its title or else its first word.
static Strings edgesOf(const Node &graph) {
  auto nameOf = [&](const Node &index) {
    Node node = graph["nodes"].at(index.number());
    std::string name = node["title"].str();
    if (!name.empty())
      return name;
    name = node["rows"].at(0)["label"].str();
    return name.substr(0, name.find_first_of(" :("));
  };
  Strings edges;
  for (const Node &edge : graph["edges"].items()) {
    std::string label = edge["label"].str();
    edges.push_back(nameOf(edge["from"]) +
                    (edge["indirect"].isTrue() ? " ~> " : " -> ") +
                    nameOf(edge["to"]) + (label.empty() ? "" : " " + label));
  }
  return edges;
}

constexpr const char *branches = R"(func.func @f(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^again(%x : i32), ^done
^again(%y: i32):
  %z = arith.addi %y, %y : i32
  cf.switch %z : i32, [default: ^again(%z : i32), 1: ^done, 2: ^done]
^done:
  return %x : i32
^dead:
  cf.br ^done
})";

TEST(ControlFlow, FollowsBranches) {
  EXPECT_THAT(edgesOf(graphOf(branches, "control")),
              UnorderedElementsAre("entry -> ^again true",
                                   "entry -> ^done false",
                                   "^again -> ^again #0",
                                   "^again -> ^done #1, #2", "^dead -> ^done"));
}

constexpr const char *structured = R"(func.func @f(%n: index, %c: i1) -> index {
  %one = arith.constant 1 : index
  %sum = scf.for %i = %one to %n step %one iter_args(%acc = %n) -> index {
    scf.if %c {
    }
    %next = arith.addi %acc, %i : index
    scf.yield %next : index
  }
  return %sum : index
})";

TEST(ControlFlow, FollowsRegionsByTheirInterface) {
  EXPECT_THAT(edgesOf(graphOf(structured, "control")),
              UnorderedElementsAre("entry -> body of scf.for",
                                   "entry -> after scf.for",
                                   "body of scf.for -> region 0 of scf.if true",
                                   "body of scf.for -> after scf.if false",
                                   "region 0 of scf.if -> after scf.if",
                                   "after scf.if -> body of scf.for",
                                   "after scf.if -> after scf.for"));
  EXPECT_THAT(edgesOf(graphOf(R"(func.func @f(%c: i1) {
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  }
  return
})",
                              "control")),
              UnorderedElementsAre(
                  "entry -> region 0 of scf.while",
                  "region 0 of scf.while -> region 1 of scf.while true",
                  "region 0 of scf.while -> after scf.while false",
                  "region 1 of scf.while -> region 0 of scf.while"));
}

TEST(ControlFlow, ClaimsNothingOfUnknownOrInvalidOps) {
  EXPECT_THAT(edgesOf(graphOf(R"(func.func @f() {
  "some.task"() ({
    "some.jump"()[^next] : () -> ()
  ^next:
  }) : () -> ()
  "scf.if"() ({
    "scf.yield"() : () -> ()
  }) : () -> ()
})",
                              "control")),
              UnorderedElementsAre("entry ~> body of some.task",
                                   "body of some.task -> ^next",
                                   "^next ~> after some.task",
                                   "after some.task ~> body of scf.if",
                                   "body of scf.if ~> after scf.if"));
}

TEST(UseDef, FollowsValuesThroughRegionsAndBranches) {
  EXPECT_THAT(edgesOf(graphOf(structured, "values")),
              UnorderedElementsAre("%one -> %sum", "%n -> %sum", "%n ~> %acc",
                                   "scf.yield ~> %acc", "scf.yield ~> %sum",
                                   "%c -> scf.if", "%acc -> %next",
                                   "%i -> %next", "%next -> scf.yield",
                                   "%sum -> func.return"));
  EXPECT_THAT(
      edgesOf(graphOf(structured, "values", Object{{"constants", false}})),
      Not(testing::Contains("%one -> %sum")));
  EXPECT_THAT(edgesOf(graphOf(branches, "values")),
              testing::IsSupersetOf({"cf.cond_br ~> %y", "cf.switch ~> %y"}));
}

TEST(UseDef, AClosedRegionUsesWhatItCaptures) {
  EXPECT_THAT(edgesOf(graphOf(R"(func.func @f(%x: f32) {
  %t = tensor.generate {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32>
  return
})",
                              "values")),
              ElementsAre("%x -> %t"));
}

TEST(Graph, OfAHugeFunctionIsThePartAroundALine) {
  std::string text = "func.func @f(%v0: i8) {\n";
  for (int i = 1; i <= 1000; ++i)
    text += "%v" + std::to_string(i) + " = arith.addi %v0, %v" +
            std::to_string(i - 1) + " : i8\n";
  text += "return\n}";
  Node part = graphOf(text, "values", Object{{"around", 600}});
  EXPECT_EQ(part["total"].number(), 1001);
  EXPECT_THAT(part["nodes"].items(), SizeIs(200));
  EXPECT_EQ(part["nodes"].at(100)["rows"].at(0)["line"].number(), 600);
  EXPECT_TRUE(part["nodes"].at(100)["cut"].isTrue());

  Node gap = graphOf(text, "control")["nodes"].at(0)["rows"].at(8);
  EXPECT_EQ(gap["label"].str(), "… 990 more ops");
  EXPECT_EQ(gap["endLine"].number(), 999);
}

TEST(Graph, FunctionsAreThoseOfThePayloadWithABody) {
  EXPECT_THAT(inspect(R"(module {
  func.func private @declared()
  func.func @f() { return }
  module @inner { llvm.func @f() { llvm.return } }
  module { func.func @f() { return } }
)" + schedule("") + "}",
                      "functions")["functions"]
                  .each("label"),
              ElementsAre("@f", "@inner::@f", "@f (2)"));
  EXPECT_THAT(inspect("module {}", "functions")["functions"].each("label"),
              ElementsAre("builtin.module"));
  EXPECT_THAT(graphOf("module {}", "values")["nodes"].items(), IsEmpty());
}

} // namespace explorer::test
