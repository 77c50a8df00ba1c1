#include "log/Aliases.h"
#include "log/OpText.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace explorer::logs {

static bool isWordCharacter(char c) {
  return isAlnum(c) || c == '_' || c == '.' || c == '$';
}

/// The word, with any `#` or `!`, or else the string or the one character with
/// which a text begins.
static StringRef firstToken(StringRef text) {
  size_t end = 1;
  if (text.front() == '"') {
    for (; end < text.size() && text[end] != '"' && text[end] != '\n'; ++end)
      end += text[end] == '\\';
    return text.take_front(end + 1);
  }
  if (text.front() == '#' || text.front() == '!' || isWordCharacter(text[0]))
    while (end < text.size() && isWordCharacter(text[end]))
      ++end;
  return text.take_front(end);
}

/// The first token with the brackets that follow it, if any do.
static StringRef firstTerm(StringRef text) {
  size_t end = firstToken(text).size();
  if (end == text.size() || (text[end] != '<' && text[end] != '('))
    return text.take_front(end);
  int angles = 0;
  int parentheses = 0;
  while (end < text.size() && text[end] != '\n') {
    char c = text[end];
    parentheses += (c == '(') - (c == ')');
    // Affine sets compare inside parentheses, and maps have arrows.
    if (parentheses == 0)
      angles += (c == '<') - (c == '>' && text[end - 1] != '-');
    end += firstToken(text.substr(end)).size();
    if (angles == 0 && parentheses == 0)
      break;
  }
  return text.take_front(end);
}

/// Whether a location after this text is inside `loc(...)`, not an attribute.
static bool endsInLocation(StringRef text) {
  return text.ends_with("(") || text.ends_with("[") || text.ends_with(", ") ||
         text.ends_with(" at ");
}

StringRef opOf(StringRef dump) {
  while (isAliasDefinition(dump))
    dump = dump.split('\n').second;
  if (dump.rtrim().ends_with("#-}"))
    dump = dump.take_front(dump.find("\n{-#"));
  while (!dump.empty()) {
    size_t lastLine = dump.drop_back().rfind('\n') + 1;
    if (!isAliasDefinition(dump.substr(lastLine)))
      break;
    dump = dump.take_front(lastLine);
  }
  return dump;
}

Aliases::Aliases(StringRef dump)
    : op(opOf(dump)), budget(8 * dump.size() + 65536) {
  StringRef head = dump.take_front(op.data() - dump.data());
  for (StringRef rest : {head, dump.substr(head.size() + op.size())}) {
    while (isAliasDefinition(rest)) {
      StringRef line;
      std::tie(line, rest) = rest.split('\n');
      auto [name, value] = line.rtrim().split(" = ");
      std::string spelled = expand(value);
      StringRef inner = spelled;
      bool isLocation = inner.consume_front("loc(") && inner.consume_back(")");
      aliases.push_back({line, name, inner.str(), isLocation});
      byName[name] = aliases.size() - 1;
    }
    resources = rest;
  }
}

std::string Aliases::expand(StringRef text) {
  std::string result;
  while (!aliases.empty()) {
    size_t at = text.find_first_of("#!\"");
    if (at == StringRef::npos)
      break;
    StringRef token = firstToken(text.substr(at));
    result += text.take_front(at);
    text = text.substr(at + token.size());
    auto found = byName.find(token);
    const Alias *alias =
        found == byName.end() ? nullptr : &aliases[found->second];
    if (!alias || alias->value.size() >= budget) {
      result += token;
      continue;
    }
    budget -= alias->value.size();
    if (alias->isLocation && !endsInLocation(result))
      result += "loc(" + alias->value + ")";
    else
      result += alias->value;
  }
  return result += text;
}

std::string Aliases::abbreviate(StringRef spelled) const {
  if (aliases.empty())
    return (spelled + resources).str();
  StringMap<size_t> byValue;
  StringSet<> starts;
  for (auto [index, alias] : enumerate(aliases)) {
    std::string term =
        alias.isLocation ? "loc(" + alias.value + ")" : alias.value;
    byValue[term] = index;
    if (!term.empty())
      starts.insert(firstToken(term));
  }

  BitVector used(aliases.size());
  std::string body;
  while (!spelled.empty()) {
    StringRef token = firstToken(spelled);
    StringRef term = starts.contains(token) ? firstTerm(spelled) : "";
    auto found = term.empty() ? byValue.end() : byValue.find(term);
    bool isLocation = token == "loc" && !StringRef(body).ends_with("= ");
    // Only an op's own location, which ends its line, is printed as an alias.
    if (found == byValue.end() ||
        (isLocation && !spelled.substr(term.size()).starts_with("\n"))) {
      body += token;
      spelled = spelled.substr(token.size());
      continue;
    }
    used.set(found->second);
    StringRef name = aliases[found->second].name;
    body += isLocation ? ("loc(" + name + ")").str() : name.str();
    spelled = spelled.substr(term.size());
  }

  // An alias refers only to those before it.
  for (size_t index = aliases.size(); index-- > 0;) {
    for (StringRef rest = aliases[index].line; used[index] && !rest.empty();) {
      StringRef token = firstToken(rest);
      if (auto found = byName.find(token); found != byName.end())
        used.set(found->second);
      rest = rest.substr(token.size());
    }
  }
  std::string head;
  for (size_t index : used.set_bits()) {
    StringRef line = aliases[index].line;
    (line.data() < op.data() ? head : body) += line.str() + '\n';
  }
  return head + body + resources.str();
}

} // namespace explorer::logs
