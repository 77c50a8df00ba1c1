#include "test/Harness.h"

namespace explorer::test {

using llvm::json::Object;

static Node describe(const std::string &text, llvm::StringRef part) {
  return inspect(text, "describe", Object{{"line", lineWith(text, part)}});
}

static Node factsOn(const Node &op, llvm::StringRef topic) {
  return op["sections"].find("topic", topic)["facts"];
}

constexpr const char *scopes = R"(func.func @f() {
  %outer = memref.alloca() : memref<f32>
  memref.alloca_scope {
    %inner = memref.alloca() : memref<i8>
  }
  return
})";

TEST(Allocation, AnAllocaAndItsScopePointAtEachOther) {
  EXPECT_THAT(factsOn(describe(scopes, "%inner"), "allocation")
                  .at(0)["ops"]
                  .each("name"),
              ElementsAre("memref.alloca_scope"));
  Node function = describe(scopes, "func.func");
  EXPECT_THAT(function["traits"].str(), HasSubstr("AutomaticAllocationScope"));
  EXPECT_THAT(factsOn(function, "allocation").at(0)["ops"].each("line"),
              ElementsAre("2"));
}

TEST(Allocation, WithNoScopeTheErrorListsTheAncestors) {
  Node error =
      Trace(
          {"module @outer {\nscf.execute_region {\n%m = memref.alloca() : memref<f32>\nscf.yield\n}\n}"})
          .error();
  EXPECT_THAT(
      error["message"].str(),
      HasSubstr("requires an ancestor op with AutomaticAllocationScope trait"));
  EXPECT_EQ(
      error["notes"]
          .find(
              "message",
              "its parent is 'scf.execute_region', which is not an allocation scope")
              ["line"]
          .number(),
      2);
  EXPECT_THAT(error["notes"].str(),
              HasSubstr("inside 'builtin.module @outer'"));
}

TEST(Allocation, InliningAnAllocaIntoALoopIsPointedOut) {
  Trace run({R"(func.func private @use(memref<f32>)
func.func private @scratch() {
  %m = memref.alloca() : memref<f32>
  call @use(%m) : (memref<f32>) -> ()
  return
}
func.func @f(%n: index, %end: index) {
  scf.for %i = %n to %end step %n {
    func.call @scratch() : () -> ()
  }
  return
})",
             "", "--inline"});
  EXPECT_THAT(run.surveyOf(run.step("inline"))["findings"].each("message"),
              ElementsAre("This step moves an alloca into a loop"));
}

TEST(Allocation, AStepThatMovesAnAllocaIsPointedOut) {
  Trace run({R"(func.func private @use(memref<f32>)
func.func @f(%n: index) {
  scf.for %i = %n to %n step %n {
    %m = memref.alloca() : memref<f32>
    func.call @use(%m) : (memref<f32>) -> ()
  }
  return
})",
             "", "--cse --convert-scf-to-cf"});
  EXPECT_THAT(run.surveyOf(run.step("cse"))["findings"].items(), IsEmpty());
  Node finding = run.surveyOf(run.step("convert-scf-to-cf"))["findings"].at(0);
  EXPECT_EQ(finding["message"].str(),
            "This step moves an alloca into another allocation scope");
  EXPECT_EQ(finding["line"].number(), 4);
  EXPECT_THAT(finding["notes"].each("message"),
              ElementsAre("before, it was freed by 'scf.for'",
                          "now it is freed by 'func.func @f'"));
}

static std::string privatizer(const std::string &kind,
                              const std::string &regions) {
  return "omp.private {type = " + kind + "} @p : f32 " + regions + "\n";
}

constexpr const char *init =
    "init {\n^bb0(%a: !llvm.ptr, %b: !llvm.ptr):\nomp.yield(%b : !llvm.ptr)\n} ";
constexpr const char *copy =
    "copy {\n^bb0(%a: !llvm.ptr, %b: !llvm.ptr):\nomp.yield(%b : !llvm.ptr)\n} ";

TEST(Privatizer, EveryRuleOfItsVerifierIsReached) {
  auto errorOf = [](const std::string &kind, const std::string &regions) {
    return Trace({privatizer(kind, regions)}).error()["message"].str();
  };
  std::string one = " {\n^bb0(%a: f32):\n";
  std::string two = " {\n^bb0(%a: f32, %b: f32):\n";
  EXPECT_EQ(errorOf("private", "init" + one + "omp.yield(%a : f32)\n}"),
            "`init`: expected 2 region arguments, got: 1");
  EXPECT_EQ(errorOf("firstprivate", "copy" + one + "omp.yield(%a : f32)\n}"),
            "`copy`: expected 2 region arguments, got: 1");
  EXPECT_EQ(errorOf("private", "dealloc" + two + "omp.yield\n}"),
            "`dealloc`: expected 1 region arguments, got: 2");
  EXPECT_EQ(errorOf("private", "dealloc" + one + "omp.yield(%a : f32)\n}"),
            "Did not expect any values to be yielded.");
  EXPECT_EQ(errorOf("private", "init" + two + "omp.yield\n}"),
            "Invalid yielded value. Expected type: 'f32', got: None");
  EXPECT_EQ(errorOf("private",
                    "init" + two +
                        "%c = arith.constant 0 : i8\nomp.yield(%c : i8)\n}"),
            "Invalid yielded value. Expected type: 'f32', got: 'i8'");
  EXPECT_EQ(errorOf("private", "init" + two + "omp.terminator\n}"),
            "expected exit block terminator to be an `omp.yield` op.");
  EXPECT_EQ(errorOf("private", copy),
            "`private` clauses do not require a `copy` region.");
  EXPECT_EQ(errorOf("firstprivate", init),
            "`firstprivate` clauses require at least a `copy` region.");
  EXPECT_THAT(errorOf("private", init + ("dealloc" + one) + "omp.yield\n}"),
              HasSubstr("Region argument type mismatch"));
}

TEST(Privatizer, ShowsItsLifeCycleAndIsInlinedInLLVMIR) {
  Trace run(
      {"llvm.func @release(!llvm.ptr)\n" +
       privatizer(
           "firstprivate",
           std::string(init) + copy +
               "dealloc {\n^bb0(%a: !llvm.ptr):\nllvm.call @release(%a) : (!llvm.ptr) -> ()\nomp.yield\n}") +
       R"(llvm.func @f(%x: !llvm.ptr) {
  omp.parallel private(@p %x -> %mine : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
})"});
  ASSERT_EQ(run.outcome, "ok") << run.diagnostics.str();
  EXPECT_EQ(Trace({run.output}).output, run.output);
  Node phases = factsOn(describe(run.output, "omp.private"), "lifecycle");
  ASSERT_THAT(phases.items(), SizeIs(5));
  EXPECT_THAT(phases.at(3)["ops"].each("name"), ElementsAre("omp.parallel"));
  EXPECT_THAT(phases.at(4)["ops"].each("name"),
              ElementsAre("llvm.call", "omp.yield"));
  EXPECT_EQ(factsOn(describe(run.output, "omp.parallel"), "lifecycle").str(),
            phases.str());
  EXPECT_THAT(inspect(run.output, "translate")["llvmIR"].str(),
              HasSubstr("call void @release(ptr %omp.private"));
  EXPECT_THAT(inspect(storeLoop(4), "translate")["errors"].items(),
              Not(IsEmpty()));
}

constexpr const char *loops = R"(func.func private @log()
func.func @f(%n: index, %m: memref<?xindex>) -> index {
  %used = arith.addi %n, %n : index
  scf.for %dead = %n to %n step %n {
    %x = memref.load %m[%dead] : memref<?xindex>
  }
  scf.for %writes = %n to %n step %n {
    scf.execute_region {
      memref.store %n, %m[%writes] : memref<?xindex>
      scf.yield
    }
  }
  func.call @log() : () -> ()
  return %used : index
})";

TEST(Removal, NamesWhatKeepsAnOp) {
  auto why = [](llvm::StringRef part) {
    return factsOn(describe(loops, part), "removal").at(0);
  };
  EXPECT_EQ(why("%used =")["text"].str(), "It has 1 user.");
  EXPECT_THAT(why("return")["text"].str(), HasSubstr("It is a terminator"));
  EXPECT_EQ(why("%writes =")["text"].str(),
            "The nested 'memref.store' writes %m.");
  EXPECT_THAT(why("%writes =")["ops"].each("line"), ElementsAre("9"));
  EXPECT_THAT(why("func.call")["text"].str(), HasSubstr("declares no effects"));
  EXPECT_THAT(factsOn(describe(Trace({loops}).output, "@log"), "removal").str(),
              HasSubstr("It is a symbol"));
  EXPECT_THAT(why("%dead =")["text"].str(),
              HasSubstr("its terminator is pure"));
  EXPECT_THAT(factsOn(describe(loops, "memref.load"), "effects").each("text"),
              ElementsAre("It reads %m."));
  EXPECT_THAT(factsOn(describe(loops, "%used ="), "effects").each("text"),
              ElementsAre("None: it is pure."));
}

TEST(Removal, ADeadLoopGoesAndTerminatorsStay) {
  std::string cleaned = Trace({loops, "", "--cse"}).output;
  EXPECT_EQ(llvm::StringRef(cleaned).count("scf.for"), 1U);
  EXPECT_THAT(cleaned,
              testing::AllOf(HasSubstr("scf.yield"), HasSubstr("return")));
}

constexpr const char *blocks = R"("some.graph"() ({
^first:
  "some.a"() ({
    "some.nested"() : () -> ()
  }) : () -> ()
^empty:
^last:
  "some.b"() : () -> ()
^trailing:
}, {
}) : () -> ())";

TEST(Outline, ListsOneLevelAcrossBlocksAndEmptyOnes) {
  auto rows = [](Object fields) {
    fields.try_emplace("offset", 0);
    fields.try_emplace("limit", 100);
    return inspect(blocks, "outline", std::move(fields));
  };
  EXPECT_THAT(rows({})["rows"].each("name"), ElementsAre("some.graph"));
  EXPECT_THAT(rows(Object{{"op", 0}})["rows"].each("label"),
              ElementsAre("region 0", "^first", "\"some.a\"() (", "^empty",
                          "^last", "\"some.b\"() : () -> ()", "^trailing",
                          "region 1"));
  Node page = rows(Object{{"op", 0}, {"offset", 3}, {"limit", 2}});
  EXPECT_THAT(page["rows"].each("line"), ElementsAre("6", "7"));
  EXPECT_EQ(page["total"].number(), 8);
  EXPECT_THAT(rows(Object{{"filter", "NEST"}})["rows"].each("line"),
              ElementsAre("4"));
  EXPECT_THAT(describe(blocks, "some.nested")["ancestors"].each("name"),
              ElementsAre("some.graph", "some.a"));
  EXPECT_EQ(
      inspect(blocks, "describe", Object{{"line", 5}})["op"]["name"].str(),
      "some.a");
}

TEST(Regions, IsolationIsVerifiedAtAnyDepth) {
  Node error = Trace({R"(%c = arith.constant 0 : i8
"builtin.module"() ({
  scf.execute_region {
    %x = arith.addi %c, %c : i8
    scf.yield
  }
}) : () -> ())"})
                   .error();
  EXPECT_THAT(error["message"].str(),
              HasSubstr("using value defined outside the region"));
  EXPECT_THAT(error["notes"].str(),
              HasSubstr("required by region isolation constraints"));
}

} // namespace explorer::test
