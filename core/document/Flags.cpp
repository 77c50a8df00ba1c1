#include "document/Flags.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace explorer {

using Words = std::vector<std::string>;

/// Splits a line into words, and into commands at any of `separators`. LLVM's
/// tokenizer will not do: it takes a backslash in single quotes as an escape.
static std::vector<Words> splitCommands(StringRef line, StringRef separators) {
  std::vector<Words> commands(1);
  bool inWord = false;
  auto word = [&]() -> std::string & {
    if (!std::exchange(inWord, true))
      commands.back().emplace_back();
    return commands.back().back();
  };
  char quote = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    char c = line[i];
    bool escapes = c == '\\' && i + 1 < line.size() && quote != '\'' &&
                   (!quote || StringRef("\"\\$`\n").contains(line[i + 1]));
    if (escapes) {
      if (line[++i] != '\n')
        word() += line[i];
    } else if (quote) {
      if (c == quote)
        quote = 0;
      else
        word() += c;
    } else if (c == '\'' || c == '"') {
      quote = c;
      word();
    } else if (separators.contains(c)) {
      inWord = false;
      commands.emplace_back();
    } else if (isSpace(c)) {
      inWord = false;
    } else {
      word() += c;
    }
  }
  return commands;
}

std::vector<std::string> splitFlags(StringRef flags) {
  return splitCommands(flags, "").front();
}

static std::string quote(StringRef argument) {
  size_t plain = argument.find_if_not(
      [](char c) { return isAlnum(c) || StringRef("-_=.,/:+@").contains(c); });
  if (plain == StringRef::npos && !argument.empty())
    return argument.str();
  // Keep "--name=" outside the quotes, as people write it.
  size_t start = argument.take_front(plain).find('=') + 1;
  std::string quoted = argument.take_front(start).str() + "'";
  for (char c : argument.drop_front(start))
    quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

std::string joinFlags(ArrayRef<std::string> arguments) {
  return join(map_range(arguments, quote), " ");
}

static std::string withoutTestDirectory(std::string argument) {
  for (StringRef directory : {"%S/", "%p/", "%S%{fs-sep}", "%p%{fs-sep}"})
    for (size_t at = argument.find(directory); at != std::string::npos;
         at = argument.find(directory, at))
      argument.erase(at, directory.size());
  return argument;
}

static std::optional<std::string> flagsOfCommand(ArrayRef<std::string> words) {
  static const Regex tool("(^|[-/])opt(-[0-9]+)?(\\.exe)?$");
  words = words.drop_until([](StringRef word) { return tool.match(word); });
  if (words.empty())
    return std::nullopt;
  std::vector<std::string> kept;
  for (size_t i = 1; i < words.size(); ++i) {
    StringRef word = words[i];
    // What is left of "2>&1" and "2> log" once the command ends at ">".
    bool isStream = i + 1 == words.size() && (word == "1" || word == "2");
    if (word == "-o")
      ++i;
    else if (word != "%s" && word != "-" && !word.starts_with("-o=") &&
             !isStream)
      kept.push_back(withoutTestDirectory(word.str()));
  }
  return joinFlags(kept);
}

std::optional<std::string> flagsOfRunLine(StringRef text) {
  std::string line;
  for (size_t at = text.find("RUN:"); at != StringRef::npos;
       at = text.find("RUN:", at + 1)) {
    StringRef before = text.take_front(at).rtrim(" \t");
    if (!before.consume_back("//") ||
        !(before.rtrim(" \t/").empty() || before.rtrim(" \t/").ends_with("\n")))
      continue;
    StringRef part =
        text.drop_front(at + strlen("RUN:")).split('\n').first.trim();
    bool continues = part.consume_back("\\");
    line += part.str() + " ";
    if (continues)
      continue;
    for (const Words &command : splitCommands(line, "|;&<>"))
      if (std::optional<std::string> flags = flagsOfCommand(command))
        return flags;
    line.clear();
  }
  return std::nullopt;
}

std::optional<std::string> flagsOfReproducer(StringRef text) {
  // The resource is read as text so that the flags can be shown, and edited,
  // even when the IR before it does not parse.
  static const Regex pipeline(R"re(^[^}]*pipeline: *"([^"]*)")re");
  static const Regex noVerifier("verify_each: *false");
  size_t metadata = text.rfind("{-#");
  StringRef resource = text.substr(metadata).split("mlir_reproducer").second;
  SmallVector<StringRef> groups;
  if (!pipeline.match(resource, &groups))
    return std::nullopt;
  std::string unescaped;
  for (StringRef rest = groups[1]; !rest.empty(); rest = rest.drop_front()) {
    uint8_t byte = rest.front();
    if (byte == '\\' && rest.size() > 2 &&
        tryGetHexFromNibbles(rest[1], rest[2], byte))
      rest = rest.drop_front(2);
    else if (rest.starts_with("\\\\"))
      rest = rest.drop_front();
    unescaped += static_cast<char>(byte);
  }
  std::vector<std::string> arguments{"--pass-pipeline=" + unescaped};
  if (noVerifier.match(resource))
    arguments.emplace_back("--verify-each=false");
  return joinFlags(arguments);
}

} // namespace explorer
