#include "document/Flags.h"
#include "test/Harness.h"

#include <random>

namespace explorer::test {

static const char *const unroll =
    "%loop = LOOPS\ntransform.loop.unroll %loop {factor = 2} : FOR";

TEST(Schedule, RunsFirstOrWhereTheFlagsSayAndStaysOutOfTheOutput) {
  Trace first({storeLoop(16), schedule(unroll),
               "--pass-pipeline='builtin.module(cse)'"});
  EXPECT_EQ(first.steps.at(0)["name"].str(), "transform-interpreter");
  EXPECT_THAT(first.output, Not(HasSubstr("transform")));
  Trace later(
      {storeLoop(16), schedule(unroll), "--cse --transform-interpreter"});
  EXPECT_EQ(later.steps.at(0)["name"].str(), "cse");
  EXPECT_TRUE(later.step("transform.loop.unroll")["changed"].isTrue());
}

TEST(Schedule, MayBeEmbeddedButNotBoth) {
  std::string both = storeLoop(16) + schedule(unroll);
  EXPECT_EQ(
      Trace({both}).step("transform.loop.unroll")["place"]["source"].str(),
      "payload");
  EXPECT_EQ(Trace({both, "// nothing yet\n"}).outcome, "ok");
  EXPECT_THAT(Trace({both, schedule(unroll)}).error()["message"].str(),
              HasSubstr("clash"));
  Trace idle({both, "", "--cse"});
  EXPECT_THAT(idle.steps.each("name"), ElementsAre("cse"));
  EXPECT_TRUE(idle.fixed(idle.diagnostics.at(0))
                  .step("transform.loop.unroll")["changed"]
                  .isTrue());
}

TEST(Schedule, HasItsErrorsInItsOwnSource) {
  Node error =
      Trace({storeLoop(16), schedule("transform.print %missing : ANY")})
          .error();
  EXPECT_EQ(error["source"].str(), "schedule");
  EXPECT_EQ(error["line"].number(), 3);
}

TEST(Files, ServeAsALibraryAndAsADialect) {
  Trace library(
      {storeLoop(16),
       "",
       "--transform-preload-library=transform-library-paths=lib.mlir --transform-interpreter",
       {{"lib.mlir", schedule(unroll)}}});
  EXPECT_EQ(library.step("transform.loop.unroll")["place"]["source"].str(),
            "lib.mlir");
  std::string irdl = "irdl.dialect @toy { irdl.operation @noop }";
  EXPECT_EQ(Trace({"\"toy.noop\"() : () -> ()",
                   "",
                   "--irdl-file=toy.mlir",
                   {{"toy.mlir", irdl}}})
                .outcome,
            "ok");
  Trace broken(
      {"", "", "--irdl-file=toy.mlir", {{"toy.mlir", "\nirdl.dialect ?"}}});
  EXPECT_EQ(broken.error()["source"].str(), "toy.mlir");
}

TEST(Pasted, TextGivesTheCleanResult) {
  std::string clean = storeLoop(16);
  std::string crlf;
  for (char c : clean)
    crlf += c == '\n' ? std::string("\r\n") : std::string(1, c);
  for (const std::string &pasted :
       {"\xEF\xBB\xBF" + clean, crlf,
        "It fails (why?):\n```mlir\n" + clean + "```\nThanks!", clean + "```"})
    EXPECT_EQ(Trace({pasted}).output, Trace({clean}).output) << pasted;
}

TEST(Pasted, FilesBecomeText) {
  auto import = [](const std::string &bytes) {
    return request(llvm::json::Object{{"command", "import"}},
                   {{"imported", bytes}})
        .front();
  };
  using namespace std::string_literals;
  EXPECT_EQ(import("\xFF\xFE/\0/\0\xE9\0\r\0\n\0"s)["item"]["text"].str(),
            "//é\n");
  EXPECT_EQ(import("\xFE\xFF\0/\0/"s)["item"]["text"].str(), "//");
  EXPECT_EQ(import("\xEF\xBB\xBF//\r//")["item"]["text"].str(), "//\n//");
  EXPECT_THAT(import("/\0/\0"s)["message"].str(), HasSubstr("NUL bytes"));
  EXPECT_THAT(import("ML\xEFR\x01")["message"].str(),
              HasSubstr("bytecode cannot be read"));
}

TEST(Flags, ComeFromARunLineOrAReproducerUnlessGiven) {
  std::string lit =
      "// RUN: not mlir-opt %s -o %t \\\n// RUN:  --pass-pipeline=\"builtin.module(cse)\" 2>&1 | FileCheck %s\n";
  EXPECT_EQ(Trace({lit}).prepared["flags"].str(),
            "--pass-pipeline='builtin.module(cse)'");
  EXPECT_THAT(Trace({lit, "", "--sccp"}).steps.each("name"),
              ElementsAre("sccp"));
  Trace reproducer({R"mlir({-# external_resources: { mlir_reproducer: {
    pipeline: "builtin.module(symbol-dce)", verify_each: true } } #-})mlir"});
  EXPECT_EQ(reproducer.prepared["flagsFrom"].str(), "reproducer");
  EXPECT_THAT(reproducer.steps.each("name"), ElementsAre("symbol-dce"));
  EXPECT_EQ(
      flagsOfRunLine(
          "// RUN: rm %t\n// RUN: mlir-opt-22 --irdl-file=%S/d.mlir < %s"),
      "--irdl-file=d.mlir");
  EXPECT_EQ(flagsOfRunLine("%x = foo // RUN: mlir-opt --cse"), std::nullopt);
}

TEST(Flags, AnyArgumentsSurviveQuotingAndARunLine) {
  std::mt19937 random(22);
  llvm::StringRef alphabet = "ab-= '\"\\|;&<>{}(),$`\t";
  for (int round = 0; round < 2000; ++round) {
    Strings arguments(random() % 4);
    for (std::string &argument : arguments) {
      argument = "--x";
      for (unsigned left = random() % 8; left > 0; --left)
        argument += alphabet[random() % alphabet.size()];
    }
    std::string flags = joinFlags(arguments);
    ASSERT_EQ(splitFlags(flags), arguments) << flags;
    // Continued on another line after any number of the arguments.
    llvm::ArrayRef<std::string> all(arguments);
    size_t cut = random() % (all.size() + 1);
    std::string lit = "// RUN: mlir-opt %s " + joinFlags(all.take_front(cut)) +
                      " \\\n// RUN: " + joinFlags(all.drop_front(cut)) +
                      "|FileCheck %s\n";
    ASSERT_EQ(flagsOfRunLine(lit), flags) << lit;
  }
}

TEST(Chunks, EachRunsAloneAndKeepsItsLineNumbers) {
  std::mt19937 random(22);
  for (int round = 0; round < 10; ++round) {
    std::string payload;
    int count = 2 + static_cast<int>(random() % 3);
    for (int chunk = 0; chunk < count; ++chunk)
      payload += (chunk ? "// -----\n" : "") + std::string(random() % 3, '\n') +
                 "bad" + std::to_string(chunk) +
                 std::string(1 + (random() % 3), '\n');
    Strings lines;
    for (int chunk = 0; chunk < count; ++chunk) {
      lines.push_back(
          std::to_string(lineWith(payload, "bad" + std::to_string(chunk))));
      Trace one({payload, "", "", {}, chunk});
      EXPECT_THAT(one.prepared["chunks"].items(), SizeIs(count));
      EXPECT_THAT(one.diagnostics.each("line"), ElementsAre(lines.back()))
          << payload;
    }
    EXPECT_EQ(Trace({payload}).diagnostics.each("line"), lines);
  }
}

TEST(Places, CountUTF16Units) {
  EXPECT_EQ(Trace({"module attributes {x.y = \"é😀\", x.z = ?} {}"})
                .error()["column"]
                .number(),
            38);
}

TEST(Places, FollowTheTextWhenALocationPointsElsewhere) {
  Node parsed =
      Trace({"func.func @f(%a: i8) {\n  return %a : i8 loc(\"net.py\":7:1)\n}"})
          .error();
  EXPECT_EQ(parsed["source"].str(), "payload");
  EXPECT_EQ(parsed["line"].number(), 2);
  EXPECT_THAT(parsed["notes"].str(), HasSubstr("net.py:7:1"));
  Trace remark(
      {"\n\nfunc.func private @f() loc(\"net.py\":1:1)",
       schedule(
           "%f = MATCH(func.func)\ntransform.debug.emit_remark_at %f, \"here\" : ANY")});
  EXPECT_THAT(remark.diagnostics.each("line"), ElementsAre("3"));
}

TEST(Places, AreTheFlagsWhenThereIsNoLocation) {
  Node error =
      Trace(
          {"", "",
           "--pass-pipeline='builtin.module(func.func(convert-func-to-llvm))'"})
          .error();
  EXPECT_EQ(error["source"].str(), "flags");
  EXPECT_THAT(error["message"].str(), HasSubstr("did you intend to nest?"));
}

TEST(Limits, DeepNestingIsRefusedBeforeParsing) {
  auto nested = [](int depth) {
    std::string text;
    for (int level = 0; level < depth; ++level)
      text += "module { // {{{\n";
    return text + std::string(depth, '}');
  };
  EXPECT_EQ(Trace({nested(100)}).outcome, "ok");
  Trace deep({nested(50'000)});
  EXPECT_EQ(deep.outcome, "refused");
  EXPECT_EQ(deep.error()["line"].number(), 257);
}

} // namespace explorer::test
