#include "test/Harness.h"

#include "llvm/ADT/StringExtras.h"

namespace explorer::test {

using llvm::json::Object;

/// 1 KiB, which is the least that counts as weights.
static std::string hexOfCounting() {
  std::string bytes;
  for (int at = 0; at < 1024; ++at)
    bytes += static_cast<char>(at / 4);
  return llvm::toHex(bytes);
}

static std::string global(const std::string &value) {
  return "memref.global @g : memref<256xi32> = " + value + "\n";
}

static std::string inlineText() {
  return global("dense<\"0x" + hexOfCounting() + "\">");
}

static std::string resourceText() {
  return global("dense_resource<w>") +
         "{-# dialect_resources: { builtin: { w: \"0x10000000" +
         hexOfCounting() + "\" } } #-}";
}

static Input imported(const std::string &text) {
  std::string weights;
  std::vector<Node> events =
      request(Object{{"command", "import"}, {"isModel", true}},
              {{"imported", text}}, &weights);
  return {.payload = events[events.size() - 2]["item"]["text"].str(),
          .flags = "--cse",
          .weights = weights};
}

static std::string restored(const std::string &text, const Input &model) {
  std::string whole;
  request(Object{{"command", "restore"}},
          {{"named", text}, {".weights", model.weights}}, &whole);
  return whole;
}

TEST(Weights, GoOutOfATextAndBackIn) {
  for (const std::string &text : {inlineText(), resourceText()}) {
    Input model = imported(text);
    EXPECT_THAT(model.payload, Not(HasSubstr("\"0x")));
    EXPECT_EQ(restored(model.payload, model), text);
    Trace trace(model);
    EXPECT_THAT(trace.output, HasSubstr("weights_"));
    EXPECT_EQ(restored(trace.output, model), Trace({text}).output);
  }
}

TEST(Weights, StayInCommentsAndInOtherResources) {
  for (const std::string &text :
       {"// " + inlineText(),
        "{-# external_resources: { tool: { w: \"0x10000000" + hexOfCounting() +
            "\" } } #-}"})
    EXPECT_EQ(imported(text).payload, text);
}

TEST(Weights, ThatAreCutOffAreMissing) {
  Input model = imported(inlineText());
  model.weights.pop_back();
  EXPECT_THAT(Trace(model).diagnostics.at(0)["message"].str(),
              HasSubstr("does not have the data"));
}

} // namespace explorer::test
