// Dialects that a document defines in IRDL, and patterns that it writes in PDL.

#include "Harness.h"

namespace explorer::test {

namespace json = llvm::json;

constexpr const char *dialect = R"(irdl.dialect @dsp {
  irdl.type @signal {
    %sample = irdl.is f32
    irdl.parameters(sample: %sample)
  }
  irdl.attribute @window {
    %size = irdl.base "#builtin.integer"
    irdl.parameters(size: %size)
  }
  irdl.operation @add {
    %f32 = irdl.is f32
    %f64 = irdl.is f64
    %float = irdl.any_of(%f32, %f64)
    irdl.operands(a: %float, b: %float)
    irdl.results(sum: %float)
  }
})";

static Trace withDialect(const std::string &body, std::string schedule = "",
                         std::string flags = "") {
  return Trace(
      {"func.func @f(%x: f32, %y: f64, %i: i1) {\n" + body + "\nreturn\n}",
       std::move(schedule),
       std::move(flags),
       {{"dialect.irdl.mlir", dialect}}});
}

constexpr const char *goodAdd = R"(%0 = "dsp.add"(%x, %x) : (f32, f32) -> f32)";

TEST(Irdl, TheDialectFileNeedsNoFlag) {
  EXPECT_THAT(withDialect(goodAdd).output,
              HasSubstr("\"dsp.add\"(%arg0, %arg0)"));
  EXPECT_EQ(withDialect(goodAdd, "", "--irdl-file=dialect.irdl.mlir").outcome,
            "ok");
  EXPECT_THAT(withDialect(goodAdd, "", "--irdl-file=other.mlir")
                  .error()["message"]
                  .str(),
              HasSubstr("clash"));
}

TEST(Irdl, AnErrorPointsAtTheConstraint) {
  for (auto [body, constraint] :
       {std::pair{R"(%0 = "dsp.add"(%i, %i) : (i1, i1) -> i1)", "any_of"},
        {R"(%0 = "dsp.add"(%x, %y) : (f32, f64) -> f32)", "any_of"},
        {R"(%0 = "dsp.add"(%x) : (f32) -> f32)", "irdl.operands"},
        {R"("dsp.add"(%x, %x) : (f32, f32) -> ())", "irdl.results"},
        {"%0 = ub.poison : !dsp.signal<i8>", "%sample = "},
        {"%0 = ub.poison : !dsp.signal<f32, f32>", "parameters(sample"},
        {R"(%0 = arith.addf %x, %x {w = #dsp.window<"wide">} : f32)",
         "%size = "}}) {
    Node error = withDialect(body).error();
    EXPECT_EQ(error["source"].str(), "payload") << body;
    EXPECT_EQ(error["line"].number(), 2) << body;
    EXPECT_EQ(error["notes"].at(0)["source"].str(), "dialect.irdl.mlir")
        << error;
    EXPECT_EQ(error["notes"].at(0)["line"].number(),
              lineWith(dialect, constraint))
        << error;
  }
}

TEST(Irdl, ACustomFormIsExplained) {
  EXPECT_THAT(withDialect("%0 = dsp.add %x, %x : f32").error()["message"].str(),
              HasSubstr("only the generic form"));
}

TEST(Irdl, AnErrorInTheDialectIsShownThere) {
  Node error =
      Trace({"module {}",
             "",
             "",
             {{"dialect.irdl.mlir", "irdl.dialect @d {\n  irdl.nonsense\n}"}}})
          .error();
  EXPECT_EQ(error["source"].str(), "dialect.irdl.mlir");
  EXPECT_EQ(error["line"].number(), 2);
}

static std::string lowerAdd(const std::string &rewrite) {
  return schedule(R"(%adds = MATCH(dsp.add)
    %functions = MATCH(func.func)
    transform.apply_patterns to %functions { transform.apply_patterns.pdl {
      pdl.pattern @lower : benefit(1) {
        %type = type
        %both = operands
        %add = operation "dsp.add"(%both : !pdl.range<value>) -> (%type : !pdl.type)
        rewrite %add )" +
                  rewrite + R"(
      }
    } } : ANY)");
}

static std::string replaceWith(const std::string &name) {
  return lowerAdd("{ %new = operation \"" + name +
                  R"("(%both : !pdl.range<value>) -> (%type : !pdl.type)
                     replace %add with %new })");
}

TEST(Pdl, LowersToADialectThatThePayloadDoesNotUse) {
  Trace trace({R"(func.func @f(%x: f32) -> f32 {
                    %0 = "dsp.add"(%x, %x) : (f32, f32) -> f32
                    return %0 : f32
                  })",
               replaceWith("math.powf"),
               "",
               {{"dialect.irdl.mlir", dialect}}});
  ASSERT_EQ(trace.outcome, "ok") << trace.diagnostics;
  EXPECT_THAT(trace.output, HasSubstr("math.powf %arg0, %arg0"));
  EXPECT_THAT(trace.steps.each("name"),
              Not(testing::Contains("convert-pdl-to-pdl-interp")));
  Node step = trace.step("transform.apply_patterns");
  EXPECT_TRUE(step["changed"].isTrue());
  EXPECT_THAT(trace.ask("rewrites", json::Object{{"step", step["id"].number()}})
                  .at(0)["applied"]
                  .each("op"),
              ElementsAre("dsp.add"));
  EXPECT_THAT(
      trace.ask("reproducer", json::Object{{"step", 0}}).at(0)["text"].str(),
      testing::AllOf(HasSubstr("--irdl-file=dialect.irdl.mlir"),
                     HasSubstr("// irdl.dialect @dsp")));
}

TEST(Pdl, WhatWouldAbortIsAnError) {
  EXPECT_THAT(
      withDialect(goodAdd, replaceWith("arith.plus")).error()["message"].str(),
      HasSubstr("'arith.plus', which is not a known op"));
  EXPECT_THAT(withDialect(goodAdd, lowerAdd("with \"native\""))
                  .error()["message"]
                  .str(),
              HasSubstr("native function"));
}

} // namespace explorer::test
