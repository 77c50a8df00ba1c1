#include "check/Inputs.h"

#include "check/Compare.h"
#include "evaluate/Layout.h"

using namespace mlir;

namespace explorer::check {

using Role = Sizes::Role;

constexpr uint64_t mostKeptBytes = uint64_t{384} << 20;
/// The share of a run's steps for IR that names no large number, and at first
/// for sizes that could be chosen smaller.
constexpr uint64_t shareOfSmallRuns = 40;

llvm::Expected<std::vector<Datum>> parseInput(ArrayRef<std::string> texts,
                                              ArrayRef<Type> types) {
  if (texts.size() != types.size())
    return llvm::createStringError(
        "The function takes " + Twine(types.size()) +
        (types.size() == 1 ? " argument" : " arguments") + ", not " +
        Twine(texts.size()));
  std::vector<Datum> input;
  for (auto [index, text, type] : llvm::enumerate(texts, types))
    if (llvm::Error error =
            parseValue(text, type).moveInto(input.emplace_back()))
      return llvm::createStringError("%arg" + Twine(index) + ": " +
                                     toString(std::move(error)));
  return input;
}

Inputs::Inputs(Program &original, uint64_t seed)
    : original(original),
      sizes(original.obstacle() ? nullptr : original.function(), types()),
      random(seed), obstacle(original.obstacle()), seed(seed * 1'000'000) {}

bool Inputs::isFull() const { return bytes > mostKeptBytes; }

Trial *Inputs::tryTexts(std::vector<std::string> texts, uint64_t steps) {
  if (original.obstacle())
    return nullptr;
  auto [entry, isNew] = tried.try_emplace(texts, nullptr);
  if (!isNew)
    return entry->second;
  llvm::Expected<std::vector<Datum>> input = parseInput(texts, types());
  if (!input) {
    failure = {StopKind::Signature, toString(input.takeError())};
    return nullptr;
  }
  Behaviour seen = original.run(*input, steps);
  cost += seen.cost;
  if (!seen.stop) {
    for (const Datum &value : *input)
      bytes += bytesOf(value);
    for (const Output &output : seen.outputs())
      bytes += bytesOf(output.value);
    return entry->second = &trials.emplace_back(
               Trial{std::move(texts), std::move(*input), std::move(seen)});
  }
  failure = seen.stop;
  if (failure->isUndefined()) {
    ++dropped;
    failure->message = "No input was found on which the original is defined: " +
                       failure->message;
  } else if (failure->isOverBudget()) {
    tried.erase(entry);
  } else {
    ++refusals;
    obstacle = failure;
  }
  return nullptr;
}

const Trial *Inputs::attempt(std::vector<std::string> texts, uint64_t steps) {
  Trial *trial = tryTexts(std::move(texts), steps);
  if (trial && !trial->choice)
    trial->isGiven = true;
  return trial;
}

const Trial *Inputs::attempt(const Choice &choice, uint64_t steps) {
  std::vector<std::string> texts;
  std::vector<Shape> resolved = sizes.resolve(choice.sizes);
  for (auto [nth, type, numbers, filling] :
       llvm::enumerate(types(), resolved, choice.fillings))
    if (isa<ShapedType>(type))
      texts.push_back(filling.text(numbers));
    else if (numbers.empty() || (choice.fillsIntegers && sizes.isAlsoData(nth)))
      texts.push_back(filling.text({}));
    else
      texts.push_back(std::to_string(numbers.front()));
  Trial *trial = tryTexts(std::move(texts), steps);
  if (trial && !trial->choice)
    trial->choice = choice;
  return trial;
}

static bool isLarge(Type type) {
  ArrayRef<int64_t> sizes = sizesOf(type);
  return ShapedType::isStaticShape(sizes) &&
         evaluate::countOf(sizes) > mostDistinct;
}

Filling Inputs::filling(size_t argument, Fill fill) {
  Type type = types()[argument], scalar = scalarOf(type);
  if (fill <= Fill::Extreme && isLarge(type) && holdsNumbers(type))
    return Filling::among(paletteOf(fill, scalar, 0), scalar, nextSeed());
  return Filling::of(fill, nextSeed());
}

std::vector<Filling> Inputs::fillings(Fill floats, Fill integers) {
  // Through many layers of larger weights, every sigmoid and softmax saturates.
  bool isModel = llvm::count_if(types(), isLarge) > 4;
  std::vector<Filling> all;
  for (auto [nth, type] : llvm::enumerate(types())) {
    bool isWeight = isModel && floats == Fill::Fractions && isLarge(type);
    all.push_back(filling(nth, !isa<FloatType>(scalarOf(type)) ? integers
                               : isWeight                      ? Fill::Small
                                                               : floats));
  }
  return all;
}

Shape Inputs::choose(int64_t extent, int64_t spread, int64_t upper,
                     int64_t other) const {
  Shape choice;
  for (auto [nth, role] : llvm::enumerate(sizes.roles()))
    choice.push_back(role == Role::Extent
                         ? extent + (spread * static_cast<int>(nth % 3))
                     : role == Role::Upper ? upper
                     : role == Role::Step  ? std::clamp<int64_t>(extent, 1, 2)
                     : role == Role::Lower ? extent > 1
                                           : other);
  return choice;
}

Shape Inputs::change(Shape choice, ArrayRef<int64_t> pool, size_t changes) {
  while (changes-- > 0 && !choice.empty()) {
    int64_t &size = choice[random.below(choice.size())];
    size = pool[random.below(pool.size())];
  }
  return choice;
}

std::vector<Shape> Inputs::firstChoices(Landmarks own) {
  own.sizes.erase(own.sizes.upper_bound(4096), own.sizes.end());
  int64_t roomy = primeAbove(own.sizes.empty() ? 16 : 2 * *own.sizes.rbegin());
  std::vector<Shape> choices{choose(5, 1, 5, 3), choose(7, 0, 7, 7),
                             choose(7, 0, 7, 1), choose(roomy, 0, 7, 2),
                             choose(7, 0, 7, 0), choose(roomy, 0, 3, 0)};
  Shape pool{1, 2, 3, 4};
  for (int64_t number : own.sizes)
    pool.append({number, number * evaluate::vscale});
  for (int64_t size : llvm::reverse(pool))
    for (int64_t other : {size, int64_t{0}})
      choices.push_back(choose(size, 0, size, other));
  for (size_t round = 0; round < 100; ++round)
    choices.push_back(change(choose(round % 2 ? 4 : 1, 0, 2, 1), pool,
                             1 + (round % (sizes.roles().size() + 1))));
  return choices;
}

bool Inputs::tryAsTypical(const Shape &choice, uint64_t steps) {
  bool hasIntegers = llvm::any_of(
      types(), [](Type type) { return scalarOf(type).isIntOrIndex(); });
  for (auto [floats, integers] : {std::pair(Fill::Fractions, Fill::Fractions),
                                  {Fill::Fractions, Fill::Positive},
                                  {Fill::Positive, Fill::Bits}}) {
    typical = attempt({choice, fillings(floats, integers)}, steps);
    integerFill = integers;
    // A logarithm or a root makes NaN of half of the numbers.
    if (typical && floats != Fill::Positive && isAllNaN(typical->expected))
      if (const Trial *better =
              attempt({choice, fillings(Fill::Positive, integers)}, steps))
        typical = better;
    if (typical || !hasIntegers || !failure || !failure->isUndefined() ||
        failure->fault == evaluate::Fault::ShapeMismatch)
      break;
  }
  return typical;
}

bool Inputs::findTypical(uint64_t steps) {
  if (original.obstacle())
    return false;
  Landmarks own;
  own.add(original.module());
  // An endless loop would otherwise take as long as the largest model.
  if (!own.hasLargeNumbers())
    steps /= shareOfSmallRuns;
  uint64_t first = sizes.roles().empty() || !own.hasLargeNumbers()
                       ? steps
                       : steps / shareOfSmallRuns;
  uint64_t limit = cost + (3 * first);
  std::set<Shape> triedSizes;
  std::optional<Shape> tooLong;
  for (const Shape &choice : firstChoices(own)) {
    if (cost > limit || refusals > 2)
      break;
    if (!triedSizes.insert(choice).second)
      continue;
    if (tryAsTypical(choice, first))
      return true;
    if (failure && failure->isOverBudget() && !tooLong)
      tooLong = choice;
  }
  if (tooLong && first < steps && tryAsTypical(*tooLong, steps))
    return true;
  if (!obstacle)
    obstacle = failure;
  return false;
}

} // namespace explorer::check
