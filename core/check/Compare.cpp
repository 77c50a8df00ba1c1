#include "check/Compare.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace explorer::check {

constexpr size_t shownElements = 256, shownCharacters = 4000;

Tolerance::Tolerance(const Program &original)
    : anyOrder(original.isUnordered()) {
  unsigned precision = 53;
  auto note = [&](TypeRange types) {
    for (Type type : types)
      // Narrower types store numbers, and sums are made in a wider one.
      if (auto number = dyn_cast<FloatType>(scalarOf(type));
          number && number.getWidth() >= 16)
        precision = std::min(precision, number.getFPMantissaWidth());
  };
  original.module().walk([&](Operation *op) {
    note(op->getResultTypes());
    note(op->getOperandTypes());
  });
  relative = std::exp2(-2.0 * precision / 3);
  // Terms of about 1 may cancel, and leave only their rounding errors.
  leastScale = llvm::any_of(original.inputTypes(), [](Type type) {
    return isa<FloatType>(scalarOf(type));
  });
}

bool Tolerance::allows(double expected, double actual, double scale) const {
  if (!std::isfinite(expected) || !std::isfinite(actual))
    return expected == actual || (std::isnan(expected) && std::isnan(actual));
  return std::abs(expected - actual) <= relative * std::max(scale, leastScale);
}

static double largestIn(const Datum &value, FloatType type) {
  double largest = 0;
  for (const Element &element : elementsOf(value))
    if (double number = toDouble(element, type);
        element.defined && std::isfinite(number))
      largest = std::max(largest, std::abs(number));
  return largest;
}

static std::optional<Mismatch> compare(const Twine &name, const Datum &expected,
                                       const Datum &actual, Tolerance rule) {
  if (expected.type != actual.type)
    return Mismatch{("the type of " + name).str(), textOf(expected.type),
                    textOf(actual.type)};
  Type scalar = scalarOf(expected.type);
  auto floatType = dyn_cast<FloatType>(scalar);
  std::optional<double> scale;
  std::optional<Mismatch> found;
  for (uint64_t nth = 0; nth < expected.size(); ++nth) {
    Element was = expected[nth], now = actual[nth];
    if (!was.defined || (now.defined && was.bits == now.bits))
      continue;
    if (floatType && now.defined) {
      if (!scale)
        scale = largestIn(expected, floatType);
      if (rule.allows(toDouble(was, floatType), toDouble(now, floatType),
                      *scale))
        continue;
    }
    if (found)
      ++found->count;
    else
      found = {(name + positionIn(expected, nth)).str(), textOf(was, scalar),
               textOf(now, scalar), 1, expected.size()};
  }
  if (found && found->total > 1) {
    found->wholeExpected = textOf(expected, shownElements);
    found->wholeActual = textOf(actual, shownElements);
  }
  return found;
}

std::string textOf(ArrayRef<evaluate::Printed> printed) {
  std::string text;
  for (const evaluate::Printed &piece : printed)
    text += piece.text;
  return text;
}

namespace {
/// Printed output, in a form that does not depend on how it was cut in pieces.
struct Script {
  Script(ArrayRef<evaluate::Printed> printed, bool anyOrder) {
    for (const evaluate::Printed &piece : printed) {
      if (piece.incidental)
        continue;
      if (piece.type)
        numbers.push_back(&piece);
      words += piece.type ? "#" : piece.text;
    }
    if (!anyOrder)
      return;
    llvm::sort(words);
    llvm::stable_sort(numbers, [](const auto *a, const auto *b) {
      return a->text < b->text;
    });
  }

  std::string words;
  std::vector<const evaluate::Printed *> numbers;
};
} // namespace

static std::optional<Mismatch> compare(const Script &expected,
                                       const Script &actual, Tolerance rule) {
  for (auto [nth, pair] :
       llvm::enumerate(llvm::zip(expected.numbers, actual.numbers))) {
    auto [was, now] = pair;
    if (!was->number.defined)
      continue;
    auto wasFloat = dyn_cast<FloatType>(was->type);
    auto nowFloat = dyn_cast<FloatType>(now->type);
    bool agree = was->text == now->text;
    if (!agree && wasFloat && nowFloat && now->number.defined) {
      double number = toDouble(was->number, wasFloat);
      agree = rule.allows(number, toDouble(now->number, nowFloat),
                          std::abs(number));
    }
    if (!agree)
      return Mismatch{expected.numbers.size() == 1
                          ? "the printed number"
                          : "printed number " + std::to_string(nth + 1),
                      was->text, now->text};
  }
  if (expected.numbers.size() != actual.numbers.size())
    return Mismatch{"the count of printed numbers",
                    std::to_string(expected.numbers.size()),
                    std::to_string(actual.numbers.size())};
  if (expected.words == actual.words)
    return std::nullopt;
  size_t same = llvm::mismatch(expected.words, actual.words).first -
                expected.words.begin();
  auto from = [&](StringRef words) {
    return "\"" + words.substr(same, 24).split('\n').first.str() + "\"";
  };
  return Mismatch{"the printed text", from(expected.words), from(actual.words)};
}

std::string textOf(const Call &call) {
  std::string text = llvm::join(
      llvm::map_range(call.arguments,
                      [](const Datum &value) { return textOf(value, 8); }),
      ", ");
  llvm::erase(text, '\n');
  return ("@" + call.callee + "(" + text + ")").str();
}

static std::optional<Mismatch> compare(ArrayRef<Call> expected,
                                       ArrayRef<Call> actual, Tolerance rule) {
  for (size_t nth = 0; nth < std::max(expected.size(), actual.size()); ++nth) {
    auto describe = [&](ArrayRef<Call> calls) {
      return nth < calls.size() ? textOf(calls[nth]) : "none";
    };
    if (nth >= std::min(expected.size(), actual.size()) ||
        expected[nth].callee != actual[nth].callee)
      return Mismatch{"external call " + std::to_string(nth + 1),
                      describe(expected), describe(actual)};
    for (auto [index, was, now] :
         llvm::enumerate(expected[nth].arguments, actual[nth].arguments))
      if (auto found = compare("argument " + Twine(index), was, now, rule)) {
        found->what += (" of external call " + Twine(nth + 1) + " (@" +
                        expected[nth].callee + ")")
                           .str();
        return found;
      }
  }
  return std::nullopt;
}

static const Output *named(ArrayRef<Output> outputs, StringRef name) {
  const Output *found = llvm::find_if(
      outputs, [&](const Output &output) { return output.name == name; });
  return found == outputs.end() ? nullptr : found;
}

std::optional<Mismatch> compare(const Behaviour &expected,
                                const Behaviour &actual, Tolerance tolerance) {
  if (actual.stop) {
    Mismatch found{"its behaviour", "defined", "undefined"};
    found.fault = actual.stop;
    return found;
  }
  for (auto kind :
       {&Behaviour::results, &Behaviour::buffers, &Behaviour::globals})
    for (const auto &[name, was] : expected.*kind) {
      const Output *now = named(actual.*kind, name);
      // A private global may be optimized away.
      if (!now && kind == &Behaviour::buffers)
        return Mismatch{name, "allocated", "freed"};
      if (now)
        if (auto found = compare(name, was, now->value, tolerance))
          return found;
    }
  if (auto found =
          compare(Script(expected.printed, tolerance.anyOrder),
                  Script(actual.printed, tolerance.anyOrder), tolerance)) {
    found->wholeExpected = textOf(expected.printed).substr(0, shownCharacters);
    found->wholeActual = textOf(actual.printed).substr(0, shownCharacters);
    return found;
  }
  return compare(expected.calls, actual.calls, tolerance);
}

bool showsAnything(const Behaviour &behaviour) {
  for (const Output &output : llvm::concat<const Output>(
           behaviour.results, behaviour.buffers, behaviour.globals))
    if (llvm::any_of(elementsOf(output.value),
                     [](const Element &element) { return element.defined; }))
      return true;
  return !behaviour.printed.empty() || !behaviour.calls.empty();
}

} // namespace explorer::check
