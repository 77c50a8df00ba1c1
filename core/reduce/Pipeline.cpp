#include "reduce/Pipeline.h"
#include "document/Flags.h"
#include "flags/Options.h"

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace explorer::reduce {

/// Splits at separators outside brackets and quotes, and drops blank parts.
static std::vector<std::string> splitOutside(StringRef text,
                                             StringRef separators) {
  std::vector<std::string> parts;
  size_t begin = 0;
  int depth = 0;
  char quote = 0;
  for (size_t at = 0; at <= text.size(); ++at) {
    if (at == text.size() ||
        (!quote && !depth && separators.contains(text[at]))) {
      if (StringRef part = text.slice(begin, at).trim(); !part.empty())
        parts.push_back(part.str());
      begin = at + 1;
    } else if (quote) {
      quote = text[at] == quote ? '\0' : quote;
    } else if (text[at] == '"' || text[at] == '\'') {
      quote = text[at];
    } else {
      depth += StringRef("({[").contains(text[at]) -
               StringRef(")}]").contains(text[at]);
    }
  }
  return parts;
}

static std::vector<std::string> optionsIn(StringRef text) {
  return splitOutside(text, " \t\n");
}

/// Reads "cse", "inline{max-iterations=1}" or "func.func(cse,canonicalize)".
static bool readElement(StringRef text, std::vector<std::string> nest,
                        std::vector<Pipeline::Pass> &passes) {
  StringRef name = text.take_front(text.find_first_of("({"));
  StringRef rest = text.drop_front(name.size()).rtrim();
  if (!rest.consume_front("(")) {
    if (rest.consume_front("{") && !rest.consume_back("}"))
      return false;
    passes.push_back({name.trim().str(), optionsIn(rest), std::move(nest)});
    return true;
  }
  nest.push_back(name.trim().str());
  return rest.consume_back(")") &&
         llvm::all_of(splitOutside(rest, ","), [&](StringRef element) {
           return readElement(element, nest, passes);
         });
}

Pipeline::Pipeline(StringRef text) {
  std::vector<std::string> words = splitFlags(text);
  for (size_t at = 0; at < words.size(); ++at) {
    std::string word = words[at];
    std::optional<flags::Flag> flag = flags::Flag::parse(words[at]);
    if (flag && flag->takesNextWord() && at + 1 < words.size()) {
      flag->value = words[++at];
      word += "=" + words[at];
    }
    StringRef value = flag ? flag->value.value_or("") : "";
    std::vector<Pass> nested;
    if (flag && flag->isPass()) {
      passes.push_back({flag->name.str(), optionsIn(value), {}});
    } else if (flag && flag->isPipeline() && !anchor &&
               readElement(value, {}, nested) &&
               (nested.empty() || !nested.front().nest.empty())) {
      anchor = value.split('(').first.trim();
      for (Pass &pass : nested)
        pass.nest.erase(pass.nest.begin());
      llvm::append_range(passes, nested);
    } else if (flag ||
               (word != "%s" && !StringRef(word).contains("mlir-opt"))) {
      settings.push_back(word);
    }
  }
}

static std::string elementsOf(ArrayRef<Pipeline::Pass> passes, size_t depth) {
  SmallVector<std::string> elements;
  while (!passes.empty()) {
    const Pipeline::Pass &first = passes.front();
    size_t count = 1;
    if (first.nest.size() > depth) {
      auto group = passes.take_while([&](const Pipeline::Pass &pass) {
        return pass.nest.size() > depth &&
               pass.nest[depth] == first.nest[depth];
      });
      count = group.size();
      elements.push_back(first.nest[depth] + "(" +
                         elementsOf(group, depth + 1) + ")");
    } else if (first.options.empty()) {
      elements.push_back(first.name);
    } else {
      elements.push_back(first.name + "{" + llvm::join(first.options, " ") +
                         "}");
    }
    passes = passes.drop_front(count);
  }
  return llvm::join(elements, ",");
}

std::vector<std::string> Pipeline::arguments() const {
  std::vector<std::string> words;
  if (anchor)
    words.push_back("--pass-pipeline=" + *anchor + "(" + elementsOf(passes, 0) +
                    ")");
  else
    for (const Pass &pass : passes)
      words.push_back("--" + pass.name + (pass.options.empty() ? "" : "=") +
                      llvm::join(pass.options, " "));
  llvm::append_range(words, settings);
  return words;
}

std::string Pipeline::flags() const {
  std::vector<std::string> words = arguments();
  return words.empty() ? "%s" : joinFlags(words);
}

std::optional<StringRef> Pipeline::valueOf(StringRef name) const {
  for (const std::string &word : settings)
    if (auto flag = flags::Flag::parse(word); flag && flag->name == name)
      return flag->value.value_or("");
  return std::nullopt;
}

} // namespace explorer::reduce
