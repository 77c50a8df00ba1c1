#include "test/Harness.h"

namespace explorer::test {

static std::string firstNote(const Trace &run) {
  return run.error()["notes"].at(0)["message"].str();
}

static void expectOneFixToRun(const Input &input, const std::string &note) {
  Trace run(input);
  EXPECT_THAT(firstNote(run), HasSubstr(note));
  Trace next = run.fixed(run.error());
  EXPECT_EQ(next.outcome, "ok")
      << next.input.payload << next.input.schedule << next.diagnostics.str();
}

TEST(OldSyntax, OneFixUpdatesAWholeFile) {
  expectOneFixToRun({R"(func @old(%n: index) -> index {
  %one = constant 1 : index
  %m = std.alloca() : memref<4xindex>
  loop.for %i = %one to %n step %one {
    %q = divi_signed %i, %n : index
    store %q, %m[%i] : memref<4xindex>
  }
  br ^exit
^exit:
  return %one : index
})"},
                    "today it is 'func.func'");
}

TEST(OldSyntax, IsRecognizedWithAPrefixWithoutOneAndInGenericForm) {
  auto body = [](const std::string &op) {
    return Input{"func.func @f() {\n" + op + "\nreturn\n}"};
  };
  expectOneFixToRun(body("%m = std.alloca() : memref<f32>"), "'memref.alloca'");
  expectOneFixToRun(body("%c = constant 1 : i8"), "'arith.constant'");
  expectOneFixToRun(body("%c = \"std.constant\"() {value = 1 : i8} : () -> i8"),
                    "'arith.constant'");
}

TEST(OldSyntax, CoversPrivatizersAndSchedules) {
  expectOneFixToRun(
      {"omp.private {type = private} @p : f32 alloc {\n^bb0(%a: f32):\nomp.yield(%a : f32)\n}"},
      "'init', with two arguments");
  expectOneFixToRun(
      {"",
       schedule(
           "%op = MATCH(linalg.fill)\n%t, %l = transform.structured.tile %op [8] : (ANY) -> (ANY, ANY)")},
      "'transform.structured.tile_using_for'");
  std::string bare =
      "transform.sequence failures(propagate) {\n^bb0(%all: !transform.any_op):\n}\n";
  expectOneFixToRun({storeLoop(4) + bare}, "@__transform_main");
  expectOneFixToRun({storeLoop(4), bare}, "@__transform_main");
}

TEST(OldSyntax, HasNoFixWhereItIsNotMechanical) {
  Trace run({"%t = linalg.init_tensor [4] : tensor<4xf32>"});
  EXPECT_THAT(firstNote(run), HasSubstr("'tensor.empty'"));
  EXPECT_THAT(run.error()["fixes"].items(), IsEmpty());
}

TEST(Misspellings, GetASuggestion) {
  expectOneFixToRun({"%c = arith.constnat 1 : i8"},
                    "did you mean 'arith.constant'?");
  expectOneFixToRun({"%c = airth.constant 1 : i8"},
                    "did you mean 'arith.constant'?");
  expectOneFixToRun({"", "", "--cse --canonicalise"},
                    "did you mean 'canonicalize'?");
  expectOneFixToRun({"", "", "--mlir-print-op-generik"},
                    "did you mean 'mlir-print-op-generic'?");
  expectOneFixToRun({"", "", "--pass-pipeline='builtin.module(symbol-dse)'"},
                    "did you mean 'symbol-dce'?");
  expectOneFixToRun(
      {"",
       schedule(
           "%r = transform.apply_registered_pass \"inlne\" to %root : (ANY) -> ANY")},
      "did you mean 'inline'?");
}

TEST(Unregistered, TakesOneClickInGenericFormAndAdviceInCustomForm) {
  Trace generic({"\"mine.op\"() : () -> ()"});
  EXPECT_EQ(generic.fixed(generic.error()).outcome, "ok");
  EXPECT_THAT(firstNote(Trace({"%x = mine.op : i8"})),
              HasSubstr("--mlir-print-op-generic"));
}

TEST(DumpLog, IsNamedAsTheCause) {
  std::string dump =
      "// -----// IR Dump After CSE (cse) //----- //\nfunc.func private @f()\n";
  EXPECT_THAT(firstNote(Trace({dump + dump})), HasSubstr("a log of IR dumps"));
}

TEST(StrayCharacters, AreNamedAndReplacedOutsideStrings) {
  Trace space(
      {"module\u00A0attributes {x.kept = \"\u00A0\",\u00A0x.y = 1} {}"});
  EXPECT_THAT(space.error()["message"].str(), HasSubstr("no-break space"));
  EXPECT_THAT(space.fixed(space.error()).output,
              HasSubstr(R"(x.kept = "\C2\A0")"));
  Trace quotes({"module attributes {x.y = \u201Cz\u201D} {}"});
  EXPECT_THAT(quotes.error()["message"].str(), HasSubstr("curly quote"));
  EXPECT_THAT(quotes.fixed(quotes.error()).output, HasSubstr("x.y = \"z\""));
  Trace dash({"", "", "\u2014cse"});
  EXPECT_THAT(dash.fixed(dash.error()).steps.each("name"), ElementsAre("cse"));
}

} // namespace explorer::test
