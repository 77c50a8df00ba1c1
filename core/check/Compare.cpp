#include "check/Compare.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;

namespace explorer::check {

constexpr size_t shownElements = 256, shownCharacters = 4000;

std::string Series::textAt(uint64_t nth) const {
  return value ? textOf((*value)[nth], typeAt(nth)) : printed[nth]->text;
}

std::string Series::nameAt(uint64_t nth) const {
  if (value)
    return name + positionIn(*value, nth) + owner;
  return size() == 1 ? "the printed number"
                     : "printed number " + std::to_string(nth + 1);
}

std::string textOf(const Call &call) {
  std::string text = llvm::join(
      llvm::map_range(call.arguments,
                      [](const Datum &value) { return textOf(value, 8); }),
      ", ");
  llvm::erase(text, '\n');
  return ("@" + call.callee + "(" + text + ")").str();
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

void Comparison::add(std::string name, std::string owner, const Datum &was,
                     const Datum &now) {
  if (was.type == now.type)
    pairs.emplace_back(Series{std::move(name), std::move(owner), &was},
                       Series{{}, {}, &now});
  else if (!misfit)
    misfit = {"the type of " + name + owner, textOf(was.type),
              textOf(now.type)};
}

void Comparison::addPrints(bool anyOrder) {
  Script was(expected.printed, anyOrder), now(actual.printed, anyOrder);
  pairs.emplace_back(Series{.printed = was.numbers},
                     Series{.printed = now.numbers});
  if (misfit || was.words == now.words)
    return;
  size_t same = llvm::mismatch(was.words, now.words).first - was.words.begin();
  auto from = [&](StringRef words) {
    return "\"" + words.substr(same, 24).split('\n').first.str() + "\"";
  };
  if (was.numbers.size() != now.numbers.size())
    misfit = {"the count of printed numbers",
              std::to_string(was.numbers.size()),
              std::to_string(now.numbers.size())};
  else
    misfit = {"the printed text", from(was.words), from(now.words)};
  misfit->wholeExpected = textOf(expected.printed).substr(0, shownCharacters);
  misfit->wholeActual = textOf(actual.printed).substr(0, shownCharacters);
}

void Comparison::addCalls() {
  ArrayRef<Call> was = expected.calls, now = actual.calls;
  for (size_t nth = 0; nth < std::max(was.size(), now.size()); ++nth) {
    std::string name = "external call " + std::to_string(nth + 1);
    auto describe = [&](ArrayRef<Call> calls) {
      return nth < calls.size() ? textOf(calls[nth]) : "none";
    };
    if (nth >= std::min(was.size(), now.size()) ||
        was[nth].callee != now[nth].callee) {
      if (!misfit)
        misfit = {name, describe(was), describe(now)};
      return;
    }
    for (auto [index, before, after] :
         llvm::enumerate(was[nth].arguments, now[nth].arguments))
      add("argument " + std::to_string(index),
          (" of " + name + " (@" + was[nth].callee + ")").str(), before, after);
  }
}

Comparison::Comparison(const Behaviour &expected, const Behaviour &actual,
                       bool anyOrder)
    : expected(expected), actual(actual) {
  for (auto kind :
       {&Behaviour::results, &Behaviour::buffers, &Behaviour::globals})
    for (const Output &was : expected.*kind) {
      auto now = llvm::find_if(actual.*kind, [&](const Output &output) {
        return output.name == was.name;
      });
      // A private global may be optimized away.
      if (now != (actual.*kind).end())
        add(was.name, "", was.value, now->value);
      else if (kind == &Behaviour::buffers && !misfit)
        misfit = {was.name, "allocated", "freed"};
    }
  addPrints(anyOrder);
  addCalls();
}

static bool isNaN(const Element &element, Type scalar) {
  auto type = dyn_cast<FloatType>(scalar);
  return type && element.defined &&
         APFloat(type.getFloatSemantics(), element.bits).isNaN();
}

bool areIdentical(const Datum &a, const Datum &b) {
  return a.isPacked() && b.isPacked() &&
         a.array.planes().data == b.array.planes().data &&
         a.array.planes().marks == b.array.planes().marks;
}

std::optional<Mismatch>
Comparison::firstMismatch(function_ref<bool(size_t, uint64_t)> excuses) const {
  for (auto [index, pair] : llvm::enumerate(pairs)) {
    const auto &[was, now] = pair;
    if (was.value && areIdentical(*was.value, *now.value))
      continue;
    std::optional<Mismatch> found;
    for (uint64_t nth = 0; nth < std::min(was.size(), now.size()); ++nth) {
      Element before = was[nth], after = now[nth];
      bool isEqual = was.value ? before.bits == after.bits
                               : was.textAt(nth) == now.textAt(nth);
      if (!before.defined || (after.defined && isEqual) ||
          (isNaN(before, was.typeAt(nth)) && isNaN(after, now.typeAt(nth))) ||
          excuses(index, nth))
        continue;
      if (found)
        ++found->count;
      else
        found = {was.nameAt(nth), was.textAt(nth), now.textAt(nth), 1,
                 was.size()};
    }
    if (!found)
      continue;
    if (!was.value) {
      found->wholeExpected =
          textOf(expected.printed).substr(0, shownCharacters);
      found->wholeActual = textOf(actual.printed).substr(0, shownCharacters);
    } else if (found->total > 1) {
      found->wholeExpected = textOf(*was.value, shownElements);
      found->wholeActual = textOf(*now.value, shownElements);
    }
    return found;
  }
  return std::nullopt;
}

uint64_t countDefined(const Datum &value) {
  if (value.isPacked() && value.array.planes().marks.empty())
    return value.size();
  return llvm::count_if(elementsOf(value),
                        [](const Element &element) { return element.defined; });
}

uint64_t countDefined(const Behaviour &behaviour) {
  uint64_t count = behaviour.calls.size();
  for (const Output &output : behaviour.outputs())
    count += countDefined(output.value);
  for (const Call &call : behaviour.calls)
    for (const Datum &argument : call.arguments)
      count += countDefined(argument);
  bool printsNumbers = llvm::any_of(
      behaviour.printed, [](const auto &piece) { return bool(piece.type); });
  // The brackets and line ends around numbers say nothing by themselves.
  for (const evaluate::Printed &piece : behaviour.printed)
    count += !piece.incidental &&
             (piece.type ? piece.number.defined : !printsNumbers);
  return count;
}

bool isAllNaN(const Behaviour &behaviour) {
  bool hasAny = false;
  for (const Output &result : behaviour.results)
    for (const Element &element : elementsOf(result.value)) {
      if (element.defined && !isNaN(element, scalarOf(result.value.type)))
        return false;
      hasAny |= element.defined;
    }
  return hasAny;
}

uint64_t digestOf(const Behaviour &behaviour) {
  llvm::hash_code hash = llvm::hash_value(textOf(behaviour.printed));
  auto add = [&](const Datum &value) {
    hash = llvm::hash_combine(hash, value.type);
    for (const Element &element : value.elements)
      hash = llvm::hash_combine(hash, element.bits, element.defined);
    if (value.isPacked())
      hash =
          llvm::hash_combine(hash, llvm::xxh3_64bits(value.array.planes().data),
                             llvm::xxh3_64bits(value.array.planes().marks));
  };
  for (const Output &output : behaviour.outputs())
    add(output.value);
  for (const Call &call : behaviour.calls) {
    hash = llvm::hash_combine(hash, call.callee);
    llvm::for_each(call.arguments, add);
  }
  return hash;
}

} // namespace explorer::check
