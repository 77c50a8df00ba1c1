#include "check/Steering.h"

#include <cmath>

using namespace mlir;

namespace explorer::check {
namespace {

constexpr int mostSecants = 8;

/// One number of an input: a size, or every element of an argument.
struct Knob {
  /// Nothing if it cannot take that number.
  std::optional<Choice> turn(Choice choice, double number) const {
    if (!std::isfinite(number))
      return std::nullopt;
    if (auto type = dyn_cast_if_present<FloatType>(scalar)) {
      std::optional<Element> element = floatOf(APFloat(number), type);
      if (!element)
        return std::nullopt;
      choice.fillings[nth] = Filling::splat(textOf(*element, type));
      return choice;
    }
    if (std::abs(number) > 0x1p62)
      return std::nullopt;
    int64_t whole = std::llround(number);
    if (whole < 0 && (!scalar || scalar.isIndex()))
      return std::nullopt;
    if (scalar)
      choice.fillings[nth] = Filling::splat(std::to_string(whole));
    else
      choice.sizes[nth] = whole;
    return choice;
  }

  size_t nth;
  /// Null for a size.
  Type scalar;
  double start;
};

std::vector<Knob> knobsOf(const Inputs &inputs, const Trial &trial) {
  std::vector<Knob> knobs;
  std::vector<Shape> resolved = inputs.sizes.resolve(trial.choice->sizes);
  for (auto [nth, type, value] : llvm::enumerate(inputs.types(), trial.input)) {
    Type scalar = scalarOf(type);
    if (value.size() == 0 || bitsOf(scalar) > 64 || scalar.isInteger(1) ||
        (!isa<ShapedType>(type) && !resolved[nth].empty()))
      continue;
    auto real = dyn_cast<FloatType>(scalar);
    double start =
        real ? toDouble(value[0], real) : value[0].bits.signedRoundToDouble();
    knobs.push_back({nth, scalar, std::isfinite(start) ? start : 1});
  }
  for (auto [nth, size] : llvm::enumerate(trial.choice->sizes))
    knobs.push_back({nth, {}, static_cast<double>(size)});
  return knobs;
}

} // namespace

void Steering::steer(const Trial &from) {
  for (const Knob &knob : knobsOf(inputs, from)) {
    auto measure = [&](double number) -> std::optional<double> {
      std::optional<Choice> choice = knob.turn(*from.choice, number);
      const Trial *trial =
          choice && !isDone() ? inputs.attempt(*choice, steps) : nullptr;
      return trial ? distance(*trial) : std::nullopt;
    };
    bool isFloat = isa_and_present<FloatType>(knob.scalar);
    auto besideOf = [&](double number) {
      return isFloat ? std::max(std::abs(number) / 16, 0x1p-6) : 1;
    };
    double older = knob.start + besideOf(knob.start), newer = knob.start;
    std::optional<double> was = measure(older), now = measure(newer);
    if (!was)
      was = measure(older = knob.start - besideOf(knob.start));
    if (!was || !now || *was == *now)
      continue;
    for (int round = 0; round < mostSecants && now && *now != *was && *now != 0;
         ++round) {
      double next = newer - (*now * (newer - older) / (*now - *was));
      older = std::exchange(newer, isFloat ? next : std::round(next));
      was = std::exchange(now, measure(newer));
    }
    measure(newer - besideOf(newer));
    measure(newer + besideOf(newer));
  }
}

} // namespace explorer::check
