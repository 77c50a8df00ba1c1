#include "test/Harness.h"

namespace explorer::test {

using llvm::json::Object;

TEST(Handles, TurnInvalidAtTheStepThatEndsThem) {
  Trace run({storeLoop(16), schedule(R"(
%store = MATCH(memref.store)
%loop = LOOPS
%f, %call = transform.loop.outline %loop {func_name = "part"} : (FOR) -> (ANY, ANY)
transform.annotate %store "late" : ANY)")});
  Node outline = run.step("transform.loop.outline");
  Node handles = run.details(outline)["handles"];
  EXPECT_THAT(handles.each("name"),
              ElementsAre("%root", "%store", "%loop", "%f", "%call"));
  EXPECT_THAT(handles.each("state"),
              ElementsAre("live", "invalidated", "consumed", "live", "live"));
  EXPECT_EQ(handles.at(1)["endedBy"].number(), outline["id"].number());
  EXPECT_THAT(lineAt(run.text(outline, "after"),
                     handles.at(4)["entries"].at(0)["line"].number()),
              HasSubstr("call @part"));
  // Where it was used, made and consumed.
  EXPECT_EQ(run.error()["line"].number(), 6);
  EXPECT_EQ(run.error()["notes"].at(0)["line"].number(), 3);
  EXPECT_EQ(run.error()["notes"].at(1)["line"].number(), 5);
  EXPECT_EQ(run.step("transform.annotate")["status"].str(), "definite");
}

TEST(Handles, TellCopiesWithOneLocationApart) {
  Trace run(
      {storeLoop(18),
       schedule(
           "%l = LOOPS\n%both:2 = transform.loop.peel %l : (FOR) -> (FOR, FOR)")});
  Node peel = run.step("transform.loop.peel");
  Node handles = run.details(peel)["handles"];
  int main = handles.find("name", "%both#0")["entries"].at(0)["line"].number();
  int rest = handles.find("name", "%both#1")["entries"].at(0)["line"].number();
  EXPECT_LT(main, rest);
  for (int line : {main, rest})
    EXPECT_THAT(lineAt(run.text(peel, "after"), line), HasSubstr("scf.for"));
}

TEST(Handles, ShowDuplicatesValuesAndParameters) {
  Trace run({storeLoop(16), schedule(R"(
%constants = MATCH(arith.constant)
%parents = transform.get_parent_op %constants : (ANY) -> ANY
%values = transform.get_result %constants[0] : (ANY) -> !transform.any_value
%size = transform.param.constant 8 : i64 -> !transform.param<i64>
%none = MATCH(scf.while)
transform.annotate %none "x" : ANY)")});
  Node last = run.step("transform.annotate");
  Node handles = run.details(last)["handles"];
  EXPECT_THAT(handles.find("name", "%parents")["entries"].each("duplicate"),
              ElementsAre("false", "true", "true"));
  EXPECT_EQ(handles.find("name", "%values")["entries"].at(0)["label"].str(),
            "result 0 of arith.constant");
  EXPECT_THAT(handles.find("name", "%size")["entries"].each("label"),
              ElementsAre("8 : i64"));
  EXPECT_TRUE(run.surveyOf(last)["appliedToNothing"].isTrue());
  EXPECT_EQ(run.surveyOf(run.step("transform.get_parent_op"))["results"].str(),
            R"([{"count":3,"name":"%parents"}])");
}

TEST(Handles, AreFreshInEachIteration) {
  Trace run({storeLoop(16) + storeLoop(16, "other"), schedule(R"(
%loops = LOOPS
transform.foreach %loops : FOR {
^bb0(%loop: FOR):
  transform.annotate %loop "seen" : FOR
  transform.loop.unroll %loop {factor = 2} : FOR
})")});
  auto stateAfter = [&](llvm::StringRef step) {
    return run.details(run.step(step, 1))["handles"]
        .find("name", "%loop")["state"]
        .str();
  };
  EXPECT_EQ(stateAfter("transform.annotate"), "live");
  EXPECT_EQ(stateAfter("transform.loop.unroll"), "consumed");
}

constexpr const char *minusZero = R"(func.func @f(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %same = arith.subi %x, %zero : i32
  return %same : i32
}
)";
constexpr const char *foldAway = R"(
%f = MATCH(func.func)
%sub = MATCH(arith.subi)
transform.apply_patterns to %f { transform.apply_patterns.canonicalization } : ANY
)";

TEST(Tracking, AFailureNamesTheUseThatKeepsTheHandleAlive) {
  Trace run({minusZero, schedule(std::string(foldAway) +
                                 "transform.annotate %sub \"x\" : ANY")});
  Node notes = run.error()["notes"];
  EXPECT_EQ(notes.find("message", "[0] replaced op")["line"].number(), 3);
  EXPECT_THAT(notes.items().back()["message"].str(),
              HasSubstr("'transform.annotate' keeps %sub alive"));
  EXPECT_EQ(notes.items().back()["line"].number(), 6);
}

TEST(Tracking, LookingAtAHandleDoesNotKeepItAlive) {
  Trace run({minusZero, schedule(foldAway)});
  EXPECT_EQ(run.outcome, "ok");
  for (const Node &step : run.steps.items())
    EXPECT_FALSE(run.details(step)["handles"].isNull());
  EXPECT_THAT(run.details(run.step("transform.apply_patterns"))["handles"]
                  .find("name", "%sub")["entries"]
                  .items(),
              IsEmpty());
}

TEST(Handles, NeverTouchAnOpThatAPassErased) {
  Trace run({minusZero, schedule(R"(
%sub = MATCH(arith.subi)
%r = transform.apply_registered_pass "canonicalize" to %root : (ANY) -> ANY)"),
             "--transform-interpreter=disable-expensive-checks"});
  Node handles = run.details(run.step("canonicalize"))["handles"];
  EXPECT_THAT(handles.find("name", "%sub")["entries"].each("label"),
              ElementsAre("(erased op)"));
}

TEST(Survey, BlamesTheFirstStepThatBreaksTheIR) {
  Trace run({storeLoop(16), schedule(R"(
%f = MATCH(func.func)
%bad = transform.param.constant "secret" -> !transform.any_param
transform.annotate %f "sym_visibility" = %bad : ANY, !transform.any_param
transform.annotate %f "later" : ANY)")});
  EXPECT_EQ(run.outcome, "error");
  Node survey = run.ask("survey");
  Strings blamed;
  for (const Node &item : survey.items())
    if (!item["brokeIR"].isNull())
      blamed.push_back(item["id"].str());
  Node culprit = run.step("transform.annotate");
  EXPECT_THAT(blamed, ElementsAre(culprit["id"].str()));
  EXPECT_THAT(run.surveyOf(culprit)["brokeIR"]["message"].str(),
              HasSubstr("visibility"));
  EXPECT_TRUE(
      run.surveyOf(run.step("transform.param.constant"))["valid"].isTrue());
  EXPECT_FALSE(
      run.surveyOf(run.step("transform.annotate", 1))["valid"].isTrue());
  EXPECT_THAT(run.text(culprit, "after"), HasSubstr("\"func.func\"()"));
}

TEST(Survey, CountsOpsAndTracesLeftoversToTheirStep) {
  Trace run(
      {storeLoop(16), "", "--cse --convert-arith-to-llvm --convert-scf-to-cf"});
  Node survey = run.ask("survey");
  EXPECT_EQ(survey.find("type", "counts")["counts"].str(),
            R"({"arith":3,"builtin":1,"func":2,"memref":1,"scf":2})");
  Node casts = survey.find("category", "cast");
  EXPECT_EQ(casts["step"].number(), 1);
  EXPECT_EQ(casts["count"].number(), 3);
  EXPECT_EQ(survey.find("name", "arith.cmpi")["step"].number(), 2);
  EXPECT_TRUE(survey.find("name", "memref.store")["step"].isNull());
}

TEST(Rewrites, OfTheGreedyDriverEachHaveADiff) {
  Trace run({R"(func.func @f(%x: i32, %c: i1) -> i32 {
  %zero = arith.constant 0 : i32
  %same = arith.subi %x, %zero : i32
  %r = scf.if %c -> i32 { scf.yield %same : i32 } else { scf.yield %zero : i32 }
  return %r : i32
})",
             "", "--canonicalize"});
  Node rewrites = run.ask("rewrites", Object{{"step", 0}}).at(0);
  EXPECT_THAT(
      rewrites["applied"].each("name"),
      testing::IsSupersetOf({"fold arith.subi", "ConvertTrivialIfToSelect"}));
  EXPECT_THAT(rewrites["rejected"].items(), Not(IsEmpty()));
  for (const Node &rewrite : rewrites["applied"].items()) {
    Node texts = run.ask("rewriteTexts", Object{{"step", 0},
                                                {"attempt", 0},
                                                {"key", rewrite["key"].str()}})
                     .at(0);
    EXPECT_NE(texts["before"].str(), texts["after"].str()) << rewrite.str();
    if (rewrite["kind"].str() == "fold")
      EXPECT_THAT(texts["after"].str(),
                  testing::AllOf(Not(HasSubstr("subi")), HasSubstr("scf.if")));
  }
}

TEST(Rewrites, OfAConversionAreListedWithoutOneAndGiveReasons) {
  Trace run({storeLoop(16), "", "--convert-scf-to-cf"});
  Node lowering = run.ask("rewrites", Object{{"step", 0}})
                      .at(0)["applied"]
                      .find("name", "ForLowering");
  EXPECT_EQ(lowering["hasDiff"].str(), "false");
  Trace tensors(
      {"func.func @f(%t: tensor<4xf32>) -> tensor<4xf32> {\n"
       "%r = linalg.copy ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>\n"
       "return %r : tensor<4xf32>\n}",
       "", "--convert-linalg-to-loops"});
  EXPECT_THAT(
      tensors.ask("rewrites", Object{{"step", 0}}).at(0)["rejected"].str(),
      HasSubstr("buffer semantics"));
}

TEST(History, FollowsAnOpAndWhatPatternsMakeOfIt) {
  Trace run({storeLoop(16), schedule(R"(
%store = MATCH(memref.store)
transform.annotate %store "hot" : ANY)"),
             "--convert-scf-to-cf --finalize-memref-to-llvm"});
  auto historyAt = [&](const Node &step, llvm::StringRef side,
                       llvm::StringRef part) {
    return run
        .ask("history", Object{{"point", pointOf(step, side)},
                               {"line", lineWith(run.text(step, side), part)}})
        .at(0);
  };
  Node annotate = run.step("transform.annotate");
  Node lower = run.step("finalize-memref-to-llvm");
  Node original = historyAt(annotate, "before", "memref.store");
  EXPECT_EQ(original["origin"].str(),
            R"({"column":5,"line":6,"source":"payload"})");
  EXPECT_THAT(original["events"].each("kind"),
              ElementsAre("created", "changed", "moved", "replaced"));
  EXPECT_THAT(original["events"].each("step"),
              ElementsAre("null", annotate["id"].str(),
                          run.step("convert-scf-to-cf")["id"].str(),
                          lower["id"].str()));
  EXPECT_THAT(original["events"].at(3)["by"].str(), HasSubstr("llvm.store"));

  Node lowered = historyAt(lower, "after", "llvm.store");
  EXPECT_EQ(lowered["origin"].str(), original["origin"].str());
  EXPECT_EQ(
      lowered["events"].items().back()["from"].str(),
      R"({"how":"pattern","op":"memref.store","rule":"StoreOpLowering"})");
}

TEST(Search, FindsTheInnermostStepsWhereSomethingComesOrGoes) {
  Trace run(
      {storeLoop(16) +
           schedule("%l = LOOPS\ntransform.loop.unroll %l {factor = 2} : FOR"),
       "", "--transform-interpreter --convert-scf-to-cf"});
  auto search = [&](const char *query) {
    return run.ask("search", Object{{"query", query}});
  };
  EXPECT_EQ(
      search("memref.store").str(),
      R"([{"after":2,"before":1,"counted":"ops","rollback":false,"step":3}])");
  EXPECT_THAT(search("scf.for").each("step"), ElementsAre("4"));
  EXPECT_THAT(search("^bb1").each("step"), ElementsAre("4"));
}

TEST(Digests, DifferFromTheFirstStepThatAnEditAffects) {
  auto digests = [](const std::string &factor) {
    return Trace({storeLoop(16) +
                  schedule("%l = LOOPS\ntransform.loop.unroll %l {factor = " +
                           factor + "} : FOR")})
        .digests;
  };
  Strings two = digests("2");
  Strings four = digests("4");
  EXPECT_EQ(two[0], four[0]);
  EXPECT_NE(two[1], four[1]);
  EXPECT_EQ(two, digests("2"));
}

TEST(Reproducer, OfAPassGivesThatPassesResult) {
  Trace run(
      {minusZero, "",
       "--pass-pipeline='builtin.module(cse,func.func(canonicalize{top-down=false}),inline)'"});
  Trace again({run.ask("reproducer", Object{{"step", 1}}).at(0)["text"].str()});
  EXPECT_THAT(again.prepared["flags"].str(), HasSubstr("top-down=false"));
  EXPECT_THAT(again.steps.each("name"), ElementsAre("canonicalize"));
  EXPECT_EQ(again.output, run.text(run.steps.at(1), "after") + "\n");
}

TEST(Digests, AreTheSameByFunctionAsForTheWhole) {
  std::string payload = storeLoop(8, "a") + storeLoop(16, "b");
  auto lastDigest = [&](const std::string &body) {
    Trace run({payload, schedule("%loops = LOOPS\n" + body)});
    EXPECT_EQ(run.outcome, "ok") << run.diagnostics;
    return run.digests.back();
  };
  std::string unroll = "transform.loop.unroll %loop {factor = 2} : FOR";
  std::string oneByOne = lastDigest(
      "transform.foreach %loops : FOR { ^bb0(%loop: FOR): " + unroll + " }");
  EXPECT_NE(oneByOne, lastDigest(""));
  Trace again({Trace({payload, schedule("%loop = LOOPS\n" + unroll)}).output,
               "", "--symbol-dce"});
  EXPECT_EQ(oneByOne, again.digests.front());
}

TEST(Search, CountsLargeIRByFunction) {
  std::string payload;
  for (int index = 0; index < 2000; ++index)
    payload += storeLoop(8, "f" + std::to_string(index));
  Trace run({payload, schedule(R"(%loops = LOOPS
    transform.foreach %loops : FOR { ^bb0(%loop: FOR): transform.annotate %loop "seen" : FOR })")});
  Node found = run.ask("search", llvm::json::Object{{"query", "{seen}"}});
  ASSERT_THAT(found.items(), SizeIs(2000));
  EXPECT_EQ(found.at(1999)["before"].number(), 1999);
  EXPECT_EQ(found.at(1999)["after"].number(), 2000);
}

} // namespace explorer::test
