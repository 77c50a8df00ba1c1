#include "language/Layout.h"

#include "mlir/IR/AsmState.h"

using namespace mlir;

namespace explorer {

constexpr size_t step = 2;

namespace {
struct Statement {
  /// Null for an alias's definition, and for the resources.
  const AsmParserState::OperationDefinition *definition = nullptr;
  /// All but those of the ops and labels in its regions.
  std::vector<Token *> tokens;
};

/// The text between a pair of braces, or the whole.
struct Scope {
  size_t owner = 0;
  /// The statement that the next token continues.
  size_t current = 0;
  bool isRegion = false;
};
} // namespace

using Starts =
    DenseMap<const char *, const AsmParserState::OperationDefinition *>;

static Starts startsOf(const AsmParserState &state) {
  Starts starts;
  for (const auto &op : state.getOpDefs()) {
    SMRange first =
        op.resultGroups.empty() ? op.loc : op.resultGroups[0].definition.loc;
    starts[first.Start.getPointer()] = &op;
  }
  for (const auto &alias : state.getAttributeAliasDefs())
    starts[alias.definition.loc.Start.getPointer()] = nullptr;
  for (const auto &alias : state.getTypeAliasDefs())
    starts[alias.definition.loc.Start.getPointer()] = nullptr;
  return starts;
}

/// For where the printer has no counterpart to go by.
static std::optional<bool> usualSpacing(const Token &left, const Token &right,
                                        bool inLabel) {
  if (right.isOneOf({",", ")", "]"}) || left.isOneOf({"(", "["}) ||
      (inLabel && (right.text == ":" || left.role == Token::Label)))
    return false;
  if (left.text == "," || (inLabel && left.text == ":"))
    return true;
  return std::nullopt;
}

/// A line that continues a statement moves with the statement's first.
static size_t hangingIndent(const Token &token, const Token &previous,
                            const Token &first) {
  bool mayBeFlush = token.isOneOf({"{", "}", ")", "]", ">"}) ||
                    previous.role == Token::RegionEnd;
  size_t hang = std::max(token.column, first.column) - first.column;
  return first.indent + std::max(hang, mayBeFlush ? 0 : step);
}

static std::vector<Statement> findStatements(std::vector<Token> &tokens,
                                             const AsmParserState &state) {
  Starts starts = startsOf(state);
  DenseSet<const char *> labels;
  for (const auto &block : state.getBlockDefs())
    labels.insert(block.definition.loc.Start.getPointer());
  std::vector<Statement> statements;
  std::vector<Scope> scopes(1);
  auto firstOf = [&](size_t index) { return statements[index].tokens.front(); };
  const Token *previous = nullptr;
  bool inLabel = false;
  for (Token &token : tokens) {
    if (token.role == Token::Comment)
      continue;
    Scope &scope = scopes.back();
    bool isNested = scopes.size() > 1;
    const char *at = token.text.data();
    if (starts.contains(at) || token.text.starts_with("{-#") || !previous) {
      token.role = Token::Statement;
      token.indent = isNested ? firstOf(scope.owner)->indent + step : 0;
      scope = {scope.owner, statements.size(), true};
      statements.push_back({starts.lookup(at), {}});
      inLabel = false;
    } else if (isNested && ((*at == '^' && labels.contains(at)) ||
                            (*at == '}' && scope.isRegion))) {
      inLabel = *at == '^';
      token.role = inLabel ? Token::Label : Token::RegionEnd;
      token.indent = firstOf(scope.owner)->indent;
      scope = {scope.owner, scope.owner, true};
    } else {
      token.indent = hangingIndent(token, *previous, *firstOf(scope.current));
      token.spaced = usualSpacing(*previous, token, inLabel);
    }
    size_t current = scope.current;
    if (!inLabel)
      statements[current].tokens.push_back(&token);
    if (token.text == "{")
      scopes.push_back({current, current, false});
    else if (token.text == "}" && isNested)
      scopes.pop_back();
    previous = &token;
  }
  return statements;
}

static void indentComments(std::vector<Token> &tokens) {
  const Token *next = nullptr;
  for (Token &token : llvm::reverse(tokens)) {
    if (token.role != Token::Comment)
      next = &token;
    // One in the margin beside indented code is there by choice, as a CHECK is.
    else if (next && (token.column > 0 || next->column == 0))
      token.indent = next->indent + (next->role == Token::RegionEnd ? step : 0);
  }
}

std::vector<Token> layOut(StringRef text, const AsmParserState &state,
                          Operation *root) {
  std::vector<Token> tokens = tokenize(text);
  auto flags = OpPrintingFlags().skipRegions().elideLargeElementsAttrs(64);
  AsmState custom(root, flags);
  AsmState generic(root, flags.printGenericOpForm());
  std::string printed;
  for (const auto &[definition, own] : findStatements(tokens, state)) {
    if (!definition)
      continue;
    bool isGeneric = *definition->loc.Start.getPointer() == '"';
    // IR that does not verify has no custom form to go by.
    if (!isGeneric && custom.getPrinterFlags().shouldPrintGenericOpForm())
      continue;
    printed.clear();
    llvm::raw_string_ostream out(printed);
    definition->op->print(out, isGeneric ? generic : custom);
    spaceLike(own, printed);
  }
  indentComments(tokens);
  return tokens;
}

} // namespace explorer
