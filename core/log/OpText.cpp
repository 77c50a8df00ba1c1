#include "log/OpText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace explorer::logs {

static bool isNameCharacter(char c) {
  return isAlnum(c) || c == '_' || c == '.' || c == '$' || c == '-';
}

bool isAliasDefinition(StringRef line) {
  return (line.starts_with("#") || line.starts_with("!")) &&
         line.drop_front().drop_while(isNameCharacter).starts_with(" = ");
}

StringRef opNameOf(StringRef line) {
  bool isGeneric = line.consume_front("\"");
  StringRef name = line.take_while(isNameCharacter);
  StringRef rest = line.substr(name.size());
  if (isGeneric)
    return rest.starts_with("\"(") ? name : "";
  bool hasDialect = name.trim('.').contains('.') && isAlpha(name.front());
  bool isWhole = rest.empty() || StringRef(" (<").contains(rest.front());
  return isWhole && (hasDialect || name == "module" || name == "func") ? name
                                                                       : "";
}

/// From `name` or `"name"` at the start of the text.
static std::string symbolAt(StringRef text) {
  if (text.consume_front("\""))
    return ("@" + text.split('"').first).str();
  return ("@" + text.take_while(isNameCharacter)).str();
}

Identity identify(StringRef op) {
  StringRef first = op.split('\n').first.ltrim();
  StringRef name = opNameOf(first);
  Identity identity{name == "module" ? "builtin.module" : name.str(), ""};
  if (first.starts_with("\"")) {
    // It is among the properties or, without those, the trailing attributes.
    for (StringRef line : {first, op.rtrim().rsplit('\n').second}) {
      StringRef value = line.split("sym_name = ").second;
      if (identity.symbol.empty() && !value.empty())
        identity.symbol = symbolAt(value);
    }
    return identity;
  }
  // Keywords, some with arguments, may come first.
  int depth = 0;
  for (size_t at = name.size(); at < first.size() && first[at] != '{'; ++at) {
    depth += (first[at] == '(') - (first[at] == ')');
    if (first[at] == '@' && depth == 0) {
      identity.symbol = symbolAt(first.substr(at + 1));
      break;
    }
  }
  return identity;
}

std::vector<Member> membersOf(StringRef op) {
  auto nextLine = [&](size_t at) {
    return std::min(op.find('\n', at), op.size() - 1) + 1;
  };
  auto continues = [](StringRef line) {
    return line.starts_with("\n") ||
           (line.consume_front("  ") && !line.empty() &&
            StringRef(" }^)]\n").contains(line.front()));
  };
  bool isModule = identify(op).op == "builtin.module";
  std::vector<Member> members;
  for (size_t start = nextLine(0), end = 0; start < op.size(); start = end) {
    size_t second = nextLine(start);
    for (end = second; end < op.size() && continues(op.substr(end));)
      end = nextLine(end);
    StringRef lines = op.slice(start, end);
    if (!lines.starts_with("  "))
      continue;
    Identity identity = identify(lines);
    bool hasBody = !identity.op.empty() && end != second;
    bool isNamed = !identity.symbol.empty();
    // Elsewhere, an op of one line with a symbol is more likely to be a call.
    if (isModule ? hasBody || isNamed
                 : identity.isFunction() || identity.isModule() ||
                       (hasBody && isNamed))
      members.push_back({std::move(identity), lines});
  }
  return members;
}

/// Takes `#dialect.name` off a text if the other has only the `<` after that.
static bool dropQualifier(StringRef &text, StringRef other) {
  StringRef rest = text.substr(1).drop_while(isNameCharacter);
  if (!StringRef("#!").contains(text.front()) || !rest.starts_with("<") ||
      !other.starts_with("<"))
    return false;
  text = rest;
  return true;
}

namespace {
/// Pairs the values of two texts, one to one.
struct Pairing {
  bool add(StringRef a, StringRef b) {
    return inB.try_emplace(a, b).first->second == b &&
           inA.try_emplace(b, a).first->second == a;
  }

  StringMap<StringRef> inA;
  StringMap<StringRef> inB;
};
} // namespace

bool isSameOp(StringRef a, StringRef b) {
  if (a == b)
    return true;
  Pairing outer;
  // Each function numbers its values afresh.
  std::optional<Pairing> inFunction;
  size_t functionIndent = 0;
  bool isInString = false;
  while (!a.empty() && !b.empty()) {
    char c = a.front();
    if (c != b.front()) {
      if (isInString || (!dropQualifier(a, b) && !dropQualifier(b, a)))
        return false;
      continue;
    }
    a = a.drop_front();
    b = b.drop_front();
    if (c == '"' || c == '\n')
      isInString = c == '"' && !isInString;
    if (c == '%' && !isInString) {
      StringRef nameA = a.take_while(isNameCharacter);
      StringRef nameB = b.take_while(isNameCharacter);
      if (!(inFunction ? *inFunction : outer).add(nameA, nameB))
        return false;
      a = a.substr(nameA.size());
      b = b.substr(nameB.size());
    } else if (c == '\n') {
      size_t indent = a.find_first_not_of(' ');
      if (opNameOf(a.substr(indent)).ends_with("func")) {
        inFunction.emplace();
        functionIndent = indent;
      } else if (indent <= functionIndent &&
                 !a.substr(indent).starts_with("^")) {
        inFunction.reset();
      }
    }
  }
  return a.empty() && b.empty();
}

template <typename Write>
static std::string mapLines(StringRef lines, Write write) {
  std::string text;
  text.reserve(lines.size());
  while (!lines.empty()) {
    StringRef line;
    std::tie(line, lines) = lines.split('\n');
    write(line, text);
    text += '\n';
  }
  return text;
}

std::string indented(StringRef lines) {
  return mapLines(lines, [](StringRef line, std::string &text) {
    text += line.empty() ? "" : "  ";
    text += line;
  });
}

std::string outdented(StringRef lines) {
  return mapLines(lines, [](StringRef line, std::string &text) {
    line.consume_front("  ");
    text += line;
  });
}

} // namespace explorer::logs
