#include "check/Variations.h"

#include <cmath>

using namespace mlir;

namespace explorer::check {
namespace {

/// How many constants share an input.
constexpr size_t constantsAtOnce = 3;
/// How many arguments get each special number to themselves.
constexpr size_t singledOut = 4;
/// Of so many sizes, each two are 0 together.
constexpr size_t mostPaired = 6;
constexpr uint64_t fewFloats = 8;

/// A sparse kernel skips its zeros, so that 0 times infinity is not NaN there.
bool hasSparseTensors(ModuleOp module) {
  auto isSparse = [](Type type) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    return tensor && tensor.getEncoding() &&
           tensor.getEncoding().getDialect().getNamespace() == "sparse_tensor";
  };
  return module
      .walk([&](Operation *op) {
        return llvm::any_of(op->getOperandTypes(), isSparse)
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

class Variations {
public:
  Variations(Inputs &inputs, const Landmarks &landmarks)
      : inputs(inputs), landmarks(landmarks), typical(*inputs.typical->choice),
        start(inputs.cost), roles(inputs.sizes.roles()),
        allowsSpecials(!hasSparseTensors(inputs.original.module())) {}

  void run(Tiers tiers) {
    limit = tiers.first;
    pastTheConstants();
    attemptFill(Fill::Spiked);
    limit = std::min(limit, (inputs.cost - start) + tiers.kinds);
    pastTheTiles();
    limit = (inputs.cost - start) + tiers.kinds;
    kindsOfData();
    limit = (inputs.cost - start) + (tiers.kinds / 8);
    kindsOfSizes();
    limit = (inputs.cost - start) + tiers.mixtures;
    specialsOneByOne();
    sizesAsData(tiers.mostMixtures / 4);
    for (size_t round = 0; round < tiers.mostMixtures; ++round)
      mixture(round);
    specialsTogether(2 * tiers.mostMixtures);
  }

private:
  /// Whether there is room for a run like the typical one.
  bool affords() const {
    return !inputs.isFull() &&
           inputs.cost - start + inputs.typical->expected.cost <= limit;
  }

  bool attempt(const Choice &choice) {
    return affords() && inputs.attempt(choice, limit - (inputs.cost - start));
  }

  bool isFloat(size_t argument) const {
    return isa<FloatType>(scalarOf(inputs.types()[argument]));
  }

  /// If the original is undefined on that, only the floats are changed.
  void attemptData(function_ref<std::optional<Filling>(size_t)> filling) {
    if (!affords())
      return;
    Choice all = typical, floats = typical;
    unsigned changes[2] = {0, 0};
    for (size_t nth = 0; nth < typical.fillings.size(); ++nth)
      if (std::optional<Filling> other = filling(nth)) {
        all.fillings[nth] = *other;
        if (isFloat(nth))
          floats.fillings[nth] = *other;
        ++changes[isFloat(nth)];
      }
    if (changes[0] + changes[1] > 0 && !attempt(all) && changes[0] &&
        changes[1])
      attempt(floats);
  }

  Filling filling(size_t argument, Fill fill) {
    bool isSpecial = fill == Fill::Special || fill == Fill::Spiked;
    return inputs.filling(
        argument,
        isSpecial && !allowsSpecials && isFloat(argument) ? Fill::Bits : fill);
  }

  void attemptFill(Fill fill) {
    attemptData([&](size_t nth) -> std::optional<Filling> {
      if (fill == Fill::Spiked && !isFloat(nth))
        return std::nullopt;
      return filling(nth, fill);
    });
  }

  std::optional<Filling> among(size_t argument, ArrayRef<Element> palette) {
    if (palette.empty())
      return std::nullopt;
    return Filling::among(palette, scalarOf(inputs.types()[argument]),
                          inputs.nextSeed());
  }

  std::optional<Filling> around(size_t argument, ArrayRef<Attribute> some) {
    return among(argument,
                 Landmarks::around(some, scalarOf(inputs.types()[argument])));
  }

  std::optional<Filling> amongFloats(size_t argument, ArrayRef<double> some) {
    std::vector<Element> palette;
    if (auto type = dyn_cast<FloatType>(scalarOf(inputs.types()[argument])))
      for (double number : some)
        if (std::optional<Element> element = floatOf(APFloat(number), type))
          palette.push_back(*element);
    return among(argument, palette);
  }

  /// Small multiples of a power of two, so that long sums stay exact.
  void pastTheConstants() {
    double scale = 8;
    for (Attribute constant : landmarks.constants)
      if (auto real = dyn_cast<FloatAttr>(constant))
        if (double size = std::abs(real.getValueAsDouble()); size < 0x1p16)
          while (scale < size)
            scale *= 2;
    SmallVector<double> numbers;
    for (double factor : {-5.0, -2.0, -1.0, -0.25, 0.25, 0.5, 2.0, 3.0})
      numbers.push_back(factor * scale);
    attemptData([&](size_t nth) {
      return isFloat(nth) ? amongFloats(nth, numbers)
                          : filling(nth, Fill::Large);
    });
  }

  void kindsOfData() {
    ArrayRef<Attribute> constants = landmarks.constants.getArrayRef();
    auto nextConstants = [&] {
      ArrayRef<Attribute> some = constants.take_front(constantsAtOnce);
      constants = constants.drop_front(some.size());
      attemptData([&](size_t nth) { return around(nth, some); });
    };
    nextConstants();
    for (Fill fill : {Fill::Negative, Fill::Special, Fill::Any, Fill::Positive,
                      Fill::Large, Fill::Bits})
      attemptFill(fill);
    attemptData([&](size_t nth) { return amongFloats(nth, {0.0, -0.0}); });
    for (int round = 0; round < 8; ++round)
      nextConstants();
  }

  void specialsOneByOne() {
    SmallVector<double> numbers{0.0, -0.0};
    if (allowsSpecials)
      numbers.append({NAN, HUGE_VAL, -HUGE_VAL});
    auto floats =
        llvm::filter_to_vector(llvm::seq(typical.fillings.size()),
                               [&](size_t nth) { return isFloat(nth); });
    for (double number : numbers) {
      attemptData([&](size_t nth) { return amongFloats(nth, number); });
      for (size_t one : ArrayRef(floats).take_front(singledOut))
        for (bool opposes : {false, true})
          if (floats.size() > 1 && (!opposes || !std::isnan(number)))
            attemptData([&](size_t nth) {
              return nth == one ? amongFloats(nth, number)
                     : opposes  ? amongFloats(nth, -number)
                                : std::nullopt;
            });
    }
  }

  /// A function of a few floats may treat each mix of special ones apart, as
  /// complex division does. A larger value holds such mixes by itself.
  void specialsTogether(size_t rounds) {
    uint64_t floats = 0;
    for (auto [nth, value] : llvm::enumerate(inputs.typical->input))
      floats += isFloat(nth) ? value.size() : 0;
    if (floats < 3 || floats > fewFloats || !allowsSpecials)
      return;
    while (rounds-- > 0)
      attemptData([&](size_t nth) {
        return amongFloats(nth,
                           {0.0, -0.0, 1.0, -2.5, HUGE_VAL, -HUGE_VAL, NAN});
      });
  }

  /// An index stays small, as it may be lowered to fewer bits.
  void sizesAsData(size_t rounds) {
    auto integers = llvm::filter_to_vector(
        llvm::seq(typical.fillings.size()),
        [&](size_t nth) { return inputs.sizes.isAlsoData(nth); });
    for (size_t round = 0; round < rounds && !integers.empty() && affords();
         ++round) {
      constexpr Fill fills[] = {Fill::Negative, Fill::Large, Fill::Random,
                                Fill::Extreme};
      Choice choice = typical;
      choice.fillsIntegers = true;
      for (size_t nth : integers) {
        int64_t small = static_cast<int64_t>(inputs.random.below(40)) - 28;
        choice.fillings[nth] =
            inputs.types()[nth].isIndex()
                ? Filling::splat(std::to_string(small))
                : inputs.filling(nth, fills[round % std::size(fills)]);
      }
      inputs.attempt(choice, 8 * inputs.typical->expected.cost);
    }
  }

  bool attemptSizes(const Shape &sizes) {
    return sizes != typical.sizes && triedSizes.insert(sizes).second &&
           attempt({sizes, typical.fillings});
  }

  /// Sets one size, and if that will not do alone, those it may be tied to.
  bool setSize(size_t nth, int64_t size) {
    Shape sizes = typical.sizes;
    sizes[nth] = size;
    if (sizes == typical.sizes || attemptSizes(sizes))
      return true;
    // An offset needs room after it as well.
    for (int64_t room : {size, size + spans().back()}) {
      if (!inputs.failure || !inputs.failure->isUndefined())
        return false;
      for (auto [other, role] : llvm::zip(sizes, roles))
        if (role == Sizes::Role::Extent)
          other = std::max(other, room);
      if (attemptSizes(sizes))
        return true;
      if (roles[nth] == Sizes::Role::Extent)
        break;
    }
    return false;
  }

  /// Primes that span two of the largest tiles and leave a remainder, and some
  /// for smaller tiles, should the largest cost too much. The least is first.
  Shape spans() const {
    Shape sizes;
    for (int64_t number : llvm::reverse(landmarks.sizes))
      if (sizes.empty() || number * 16 < sizes.front())
        sizes.insert(sizes.begin(),
                     primeAbove(2 * std::max<int64_t>(number, 8)));
    return sizes.empty() ? Shape{primeAbove(16)} : sizes;
  }

  void pastTheTiles() {
    for (int64_t size : spans())
      for (size_t nth = 0; nth < roles.size(); ++nth)
        setSize(nth, size);
  }

  void kindsOfSizes() {
    for (int64_t size : {0, 1})
      attemptSizes(inputs.choose(size, 0, size, size));
    for (int64_t size : {0, 1})
      for (size_t nth = 0; nth < roles.size(); ++nth)
        setSize(nth, size);
    size_t paired = std::min(roles.size(), mostPaired);
    for (size_t nth = 0; nth < paired * paired; ++nth) {
      Shape sizes = typical.sizes;
      sizes[nth / paired] = sizes[nth % paired] = 0;
      attemptSizes(sizes);
    }
    // Remainders of every kind, and none.
    for (int64_t size : {2, 3, 4, 8})
      attemptSizes(inputs.choose(size, 0, size, size));
    for (int64_t size : spans())
      if (size < 256)
        attemptSizes(inputs.choose(size, 0, size, size));
    for (int64_t size : landmarks.sizes)
      for (size_t nth = 0; nth < roles.size(); ++nth)
        if (size <= 1024 || roles[nth] == Sizes::Role::Other)
          setSize(nth, size);
    fromZeroOffsets();
  }

  /// An access may be in bounds along one dimension only at an offset of 0, and
  /// so cross the edge of another alone only there.
  void fromZeroOffsets() {
    if (!llvm::is_contained(roles, Sizes::Role::Other))
      return;
    Shape base = typical.sizes;
    for (auto [size, role] : llvm::zip(base, roles))
      size = role == Sizes::Role::Other ? 0 : size;
    for (int64_t number : llvm::make_filter_range(
             landmarks.sizes, [](int64_t size) { return size <= 64; }))
      for (size_t nth = 0; nth < std::min(roles.size(), mostPaired); ++nth) {
        Shape sizes = base;
        sizes[nth] = number;
        attemptSizes(sizes);
      }
  }

  Filling anyFilling(size_t argument, size_t kind) {
    constexpr Fill fills[] = {Fill::Fractions, Fill::Fractions, Fill::Any,
                              Fill::Large,     Fill::Special,   Fill::Spiked,
                              Fill::Negative,  Fill::Positive};
    ArrayRef<Attribute> constants = landmarks.constants.getArrayRef();
    std::optional<Filling> near;
    if (kind >= std::size(fills) && !constants.empty())
      near = around(argument, constants[inputs.random.below(constants.size())]);
    return near ? *near : filling(argument, fills[kind % std::size(fills)]);
  }

  void mixture(size_t round) {
    constexpr size_t kinds = 11;
    if (!affords())
      return;
    if (pool.empty()) {
      pool = {0, 1, 2, 3, 4, 5, 6, 7, 9, 11, 12, 13, 16, 17};
      for (int64_t number : landmarks.sizes)
        if (number <= 256)
          pool.append({number - 1, number, number + 1, (2 * number) + 1});
    }
    // The typical sizes may leave out some of the work.
    const Trial &other =
        inputs.trials[inputs.random.below(inputs.trials.size())];
    bool borrows = round % 8 >= 6 && other.choice &&
                   other.expected.cost <= 4 * inputs.typical->expected.cost;
    Choice choice{borrows ? other.choice->sizes
                          : inputs.change(typical.sizes, pool, round % 4),
                  typical.fillings};
    size_t shared = inputs.random.below(kinds);
    for (auto [nth, filling] : llvm::enumerate(choice.fillings))
      filling = !isFloat(nth) && integersAreDelicate() && round % 3
                    ? inputs.filling(nth, inputs.integerFill)
                    : anyFilling(nth, round % 2 ? shared
                                                : inputs.random.below(kinds));
    attempt(choice);
  }

  bool integersAreDelicate() const {
    return inputs.integerFill != Fill::Fractions;
  }

  Inputs &inputs;
  const Landmarks &landmarks;
  const Choice &typical;
  const uint64_t start;
  ArrayRef<Sizes::Role> roles;
  const bool allowsSpecials;
  uint64_t limit = 0;
  std::set<Shape> triedSizes;
  Shape pool;
};

} // namespace

void vary(Inputs &inputs, const Landmarks &landmarks, Tiers tiers) {
  Variations(inputs, landmarks).run(tiers);
}

} // namespace explorer::check
