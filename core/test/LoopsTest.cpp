#include "test/Harness.h"

namespace explorer::test {

constexpr const char *nests =
    R"(func.func @nests(%n: index, %m: memref<?xf32>) {
  scf.for %i = %n to %n step %n {
    scf.for %j = %n to %n step %n {
      %a = arith.addi %i, %j : index
      %b = arith.addi %j, %j : index
    }
    %c = arith.addi %i, %i : index
  }
  affine.for %k = 0 to 8 {
    %d = arith.muli %k, %k : index
  }
  return
}
)";

constexpr const char *copyLoop =
    R"(func.func @double(%from: memref<?xf32>, %to: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %x = vector.transfer_read %from[%i], %pad : memref<?xf32>, vector<1xf32>
    %y = arith.addf %x, %x : vector<1xf32>
    vector.transfer_write %y, %to[%i] : vector<1xf32>, memref<?xf32>
  }
  return
}
)";

static Trace parentOf(const std::string &op, const std::string &attributes,
                      const std::string &type = "ANY") {
  return Trace(
      {nests, schedule("%ops = MATCH(" + op +
                       ")\n%loops = transform.loop.get_parent_for %ops " +
                       attributes + " : (ANY) -> " + type)});
}

static Strings linesOfLoops(const Trace &run) {
  return run.details(run.step("transform.loop.get_parent_for"))["handles"]
      .find("name", "%loops")["entries"]
      .each("line");
}

TEST(GetParentFor, FindsEachLoopOnceInOrder) {
  EXPECT_THAT(linesOfLoops(parentOf("arith.addi", "")), ElementsAre("4", "3"));
  EXPECT_THAT(linesOfLoops(parentOf("arith.muli", "{affine = true}")),
              ElementsAre("10"));
  Trace outer({nests, schedule(R"(
%ops = MATCH(arith.addi)
%a, %b, %c = transform.split_handle %ops : (ANY) -> (ANY, ANY, ANY)
%loops = transform.loop.get_parent_for %a {num_loops = 2} : (ANY) -> FOR)")});
  EXPECT_THAT(linesOfLoops(outer), ElementsAre("3"));
}

TEST(GetParentFor, FailsSilenceablyWithANoteOnTheTarget) {
  Trace shallow = parentOf("arith.addi", "{num_loops = 2}");
  EXPECT_EQ(shallow.step("transform.loop.get_parent_for")["status"].str(),
            "silenceable");
  EXPECT_EQ(shallow.error()["message"].str(),
            "could not find an 'scf.for' parent");
  EXPECT_EQ(
      shallow.error()["notes"].find("message", "target op")["line"].number(),
      7);
  EXPECT_EQ(parentOf("arith.addi", "{affine = true}").error()["message"].str(),
            "could not find an 'affine.for' parent");
}

TEST(GetParentFor, IsVerified) {
  EXPECT_THAT(
      parentOf("arith.addi", "{num_loops = 0}").error()["message"].str(),
      HasSubstr("to be positive"));
  EXPECT_THAT(
      parentOf("arith.muli", "{affine = true}", "FOR").error()["message"].str(),
      HasSubstr("cannot hold"));
}

TEST(GetParentFor, CanBeRewrittenForStockMLIR) {
  Trace own = parentOf("arith.addi", "");
  Trace stock = own.fixed(own.diagnostics.find("severity", "remark"));
  EXPECT_THAT(stock.diagnostics.items(), IsEmpty());
  EXPECT_EQ(stock.details(stock.step("transform.get_parent_op"))["handles"]
                .find("name", "%loops")["entries"]
                .each("line"),
            linesOfLoops(own));
}

static Trace outline(const std::string &payload, const std::string &op) {
  return Trace(
      {payload, schedule("%op = MATCH(" + op +
                         ")\n%f, %call = transform.loop.outline %op "
                         "{func_name = \"part\"} : (ANY) -> (ANY, ANY)")});
}

TEST(Outline, MakesAFunctionOrNamesItsTarget) {
  EXPECT_THAT(outline(storeLoop(8), "scf.for").output,
              HasSubstr("call @part("));
  Trace regionless = outline(storeLoop(8), "memref.store");
  EXPECT_EQ(regionless.step("transform.loop.outline")["status"].str(),
            "silenceable");
  EXPECT_EQ(regionless.error()["message"].str(), "failed to outline");
  EXPECT_EQ(
      regionless.error()["notes"].find("message", "target op")["line"].number(),
      6);
}

TEST(Peel, SplitsARaggedLoopAndFailsOnAnEvenOne) {
  std::string peel = schedule(
      "%l = LOOPS\n%a, %b = transform.loop.peel %l : (FOR) -> (FOR, FOR)");
  EXPECT_EQ(
      llvm::StringRef(Trace({storeLoop(18), peel}).output).count("scf.for"),
      2U);
  EXPECT_EQ(Trace({storeLoop(16), peel}).error()["message"].str(),
            "failed to peel the last iteration");
  Trace front(
      {storeLoop(4),
       schedule(
           "%l = LOOPS\n%a, %b = transform.loop.peel %l {peel_front = true} : (FOR) -> (FOR, FOR)")});
  EXPECT_EQ(front.error()["message"].str(),
            "failed to peel the first iteration");
}

static Trace unroll(const std::string &payload, const std::string &op) {
  return Trace(
      {payload, schedule("%op = MATCH(" + op +
                         ")\ntransform.loop.unroll %op {factor = 2} : ANY")});
}

TEST(Unroll, TakesBothKindsOfLoopAndNothingElse) {
  EXPECT_EQ(llvm::StringRef(unroll(storeLoop(16), "scf.for").output)
                .count("memref.store"),
            2U);
  EXPECT_EQ(
      llvm::StringRef(unroll(nests, "affine.for").output).count("arith.muli"),
      2U);
  EXPECT_EQ(unroll(nests, "arith.muli").error()["message"].str(),
            "failed to unroll, incorrect type of payload");
  Trace once = unroll(
      "func.func @f() {\naffine.for %i = 0 to 1 {\n%x = arith.muli %i, %i : index\n}\nreturn\n}",
      "affine.for");
  EXPECT_EQ(once.error()["message"].str(), "failed to unroll");
  EXPECT_EQ(once.step("transform.loop.unroll")["status"].str(), "silenceable");
}

static Trace pipeline(llvm::StringRef step) {
  std::string payload = copyLoop;
  payload.insert(payload.find("  scf.for"),
                 "  %pad = arith.constant 0.0 : f32\n");
  payload.replace(payload.find("constant 1 "), 10, "constant " + step.str());
  return Trace(
      {payload,
       schedule("%l = LOOPS\n%p = transform.loop.pipeline %l "
                "{iteration_interval = 1, read_latency = 2} : (FOR) -> ANY")});
}

TEST(Pipeline, ShowsTheScheduleThatWasUsed) {
  Trace run = pipeline("1");
  Node step = run.step("transform.loop.pipeline");
  Node used = run.details(step)["pipelines"].at(0);
  EXPECT_THAT(used["ops"].each("name"),
              ElementsAre("vector.transfer_read", "arith.addf",
                          "vector.transfer_write"));
  EXPECT_THAT(used["ops"].each("stage"), ElementsAre("1", "3", "4"));
  std::string before = run.text(step, "before");
  std::string after = run.text(step, "after");
  for (const Node &op : used["ops"].items())
    EXPECT_THAT(lineAt(before, op["line"].number()),
                HasSubstr(op["name"].str()));
  // Each op is copied once for each of the stages 0 to 4, between the three
  // parts.
  EXPECT_THAT(used["copies"].items(), SizeIs(15));
  int kernel = lineWith(after, "scf.for");
  for (const Node &copy : used["copies"].items()) {
    int line = copy["line"].number();
    EXPECT_THAT(lineAt(after, line),
                HasSubstr(used["ops"].at(copy["op"].number())["name"].str()));
    EXPECT_EQ(line < kernel, copy["part"].str() == "prologue");
  }
}

TEST(Pipeline, NamesTheLoopThatItCannotTake) {
  Trace run = pipeline("0");
  EXPECT_EQ(run.error()["message"].str(),
            "transform.loop.pipeline failed to apply");
  EXPECT_EQ(run.error()["notes"].at(0)["line"].number(), 6);
  EXPECT_THAT(
      run.details(run.step("transform.loop.pipeline"))["pipelines"].items(),
      IsEmpty());
}

} // namespace explorer::test
