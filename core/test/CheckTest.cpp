// The client's tests cover verdicts. These put the same code under the
// sanitizers, as copies of the IR outlive the steps that made them.

#include "Harness.h"

using namespace explorer::test;

namespace {

constexpr const char *fill = R"(
func.func @fill(%out: memref<?xindex>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = memref.dim %out, %c0 : memref<?xindex>
  scf.for %i = %c0 to %n step %c4 {
    memref.store %i, %out[%i] : memref<?xindex>
  }
  return
}
)";

Node check(const Trace &trace) {
  return trace.ask("check",
                   llvm::json::Object{{"effort", 1},
                                      {"seed", 0},
                                      {"quick", false},
                                      {"opaque", false},
                                      {"failure", nullptr},
                                      {"inputs", llvm::json::Array()}});
}

std::string peel(llvm::StringRef attributes) {
  return schedule("%loop = LOOPS\n%a, %b = transform.loop.peel %loop " +
                  attributes.str() + " : (FOR) -> (FOR, FOR)");
}

constexpr const char *lowering =
    "--transform-interpreter --lower-affine --convert-scf-to-cf --convert-to-llvm";

TEST(Check, FollowsAFunctionIntoTheLLVMDialect) {
  Node verdict = check(Trace({fill, peel(""), lowering})).at(0)["latest"];
  EXPECT_EQ(verdict["verdict"].str(), "same") << verdict;
  EXPECT_THAT(verdict["steps"].each("inputs"),
              testing::Each(verdict["inputs"].str()));
}

TEST(Check, BlamesTheStepInEachChunk) {
  Trace trace({std::string(fill) + "// -----" + fill,
               peel("{peel_front = true}"), lowering});
  Node verdicts = check(trace);
  for (size_t nth : {0, 1}) {
    Node difference = verdicts.at(nth)["latest"]["difference"];
    EXPECT_EQ(difference["step"].number(),
              trace.step("transform.loop.peel", nth)["id"].number());
    EXPECT_EQ(difference["fault"]["fault"].str(), "out-of-bounds");
  }
}

TEST(Check, RunsAFunctionOfAText) {
  Node answer = inspect(
      fill, "evaluate",
      llvm::json::Object{{"function", nullptr},
                         {"arguments", llvm::json::Array{"splat(5, 9)"}},
                         {"seed", 0},
                         {"steps", 1000}});
  EXPECT_EQ(answer["buffers"].at(0)["text"].str(), "[0, 9, 9, 9, 4]") << answer;
}

} // namespace
