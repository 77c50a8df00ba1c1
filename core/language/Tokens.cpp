#include "language/Tokens.h"
#include "language/ServedText.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace explorer {

static size_t lengthOfToken(StringRef rest) {
  if (rest.starts_with("//"))
    return rest.substr(0, rest.find('\n')).rtrim().size();
  if (rest.starts_with("{-#"))
    return rest.split("#-}").first.size() + 3;
  if (rest.starts_with("->"))
    return 2;
  size_t end = 1;
  if (rest[0] == '"') {
    for (; end < rest.size() && rest[end] != '"'; ++end)
      end += rest[end] == '\\';
    return end + 1;
  }
  bool hasSigil = StringRef("%^#!@").contains(rest[0]);
  if (!hasSigil && !isNameCharacter(rest[0]))
    return 1;
  for (; end < rest.size(); ++end) {
    char c = rest[end];
    bool isExponent = (c == '-' || c == '+') && isDigit(rest[0]) &&
                      toLower(rest[end - 1]) == 'e';
    bool isDash = hasSigil && c == '-' && !rest.substr(end).starts_with("->");
    if (!isNameCharacter(c) && !isExponent && !isDash)
      break;
  }
  return end;
}

std::vector<Token> tokenize(StringRef text) {
  std::vector<Token> tokens;
  size_t lineStart = 0;
  for (size_t at = 0; at < text.size();) {
    if (isSpace(text[at])) {
      if (text[at++] == '\n')
        lineStart = at;
      continue;
    }
    StringRef token = text.substr(at, lengthOfToken(text.substr(at)));
    tokens.push_back(
        {token, at - lineStart,
         token.starts_with("//") ? Token::Comment : Token::Inside});
    at += token.size();
  }
  return tokens;
}

/// What a token has in common with the printer's spelling of it.
static StringRef kindOf(StringRef token) {
  if (StringRef("%^#!\"").contains(token[0]))
    return token.take_front();
  return isDigit(token[0]) ? "0" : token.substr(token.rfind('.') + 1);
}

constexpr size_t unmatched = -1;

/// For each of `from`, its index in `to`, by a longest common subsequence.
static std::vector<size_t> match(ArrayRef<StringRef> from,
                                 ArrayRef<StringRef> to) {
  std::vector<size_t> result(from.size(), unmatched);
  size_t same = 0;
  for (; same < from.size() && same < to.size() && from[same] == to[same];
       ++same)
    result[same] = same;
  from = from.drop_front(same);
  to = to.drop_front(same);
  size_t width = to.size() + 1;
  if (from.size() * width > 1'000'000)
    return result;
  std::vector<uint16_t> longest((from.size() + 1) * width);
  auto at = [&](size_t i, size_t j) -> auto & {
    return longest[i * width + j];
  };
  for (size_t i = from.size(); i--;)
    for (size_t j = to.size(); j--;)
      at(i, j) = from[i] == to[j] ? at(i + 1, j + 1) + 1
                                  : std::max(at(i + 1, j), at(i, j + 1));
  for (size_t i = 0, j = 0; i < from.size() && j < to.size();) {
    if (from[i] == to[j])
      result[same + i++] = same + j++;
    else if (at(i + 1, j) >= at(i, j + 1))
      ++i;
    else
      ++j;
  }
  return result;
}

void spaceLike(ArrayRef<Token *> tokens, StringRef printed) {
  std::vector<Token> model = tokenize(printed);
  std::vector<size_t> counterpart = match(
      map_to_vector(tokens, [](Token *token) { return kindOf(token->text); }),
      map_to_vector(model, [](Token &token) { return kindOf(token.text); }));
  auto isSeparator = [](Token *token) {
    return token->isOneOf({",", ":", "=", "->"});
  };
  for (size_t i = 1; i < tokens.size(); ++i) {
    size_t left = counterpart[i - 1];
    size_t right = counterpart[i];
    // A separator is spaced alike whatever stands beside it, such as an alias
    // that the printer has spelt out.
    size_t next = unmatched;
    if (left != unmatched && (right == left + 1 || isSeparator(tokens[i - 1])))
      next = left + 1;
    else if (isSeparator(tokens[i]) || tokens[i]->text == "{")
      next = right;
    if (next > 0 && next < model.size())
      tokens[i]->spaced =
          model[next - 1].text.end() != model[next].text.begin();
  }
}

} // namespace explorer
