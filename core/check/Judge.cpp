#include "check/Judge.h"

#include "check/Nudge.h"
#include "evaluate/Format.h"

#include <cmath>

using namespace mlir;

namespace explorer::check {
namespace {

/// A gap has gone if it is this many times smaller. Rounding shrinks by 2^7 in
/// the narrowest types, and by 2^15 or more in the usual ones.
constexpr double shrinking = 16;
/// In last places: what `exp` and its kin may be off by in f64, for which there
/// is no more precise version, and how far a new constant may be from its
/// value.
constexpr double slack = 4;
/// More calls than rounding could add to a loop that runs until it converges.
constexpr size_t runawayCalls = 1000;

/// A float of a series. Others have no format.
struct Number {
  Number(const Series &series, uint64_t nth) : element(series[nth]) {
    if (!evaluate::semanticsOf(series.typeAt(nth)))
      return;
    format.emplace(series.typeAt(nth));
    evaluate::Cell cell{element.bits.getZExtValue(), 0, element.detail};
    rounded = format->read(cell.bits);
    value = format->width == 64 ? format->readPrecisely<long double>(cell)
                                : format->readPrecisely<double>(cell);
    isAnyZero = format->isAnyZero(cell);
  }

  Element element;
  std::optional<evaluate::Format> format;
  double rounded = 0;
  long double value = 0;
  bool isAnyZero = false;
};

bool haveSameSizes(const Comparison &a, const Comparison &b) {
  return llvm::equal(a.pairs, b.pairs, [](const auto &x, const auto &y) {
    return x.first.size() == y.first.size() &&
           x.second.size() == y.second.size();
  });
}

double distanceOf(const Number &a, const Number &b) {
  return static_cast<double>(std::abs(a.value - b.value));
}

/// A flag of LLVM's backend says whether these go by rows or by columns.
Operation *findMatrixIntrinsic(const Program &program) {
  Operation *found = nullptr;
  program.module().walk([&](Operation *op) {
    if (op->getName().getStringRef().starts_with("llvm.intr.matrix."))
      found = op;
  });
  return found;
}

/// Tells, for each number that differs, whether rounding made it so.
class Hearing {
public:
  Hearing(Program &original, Program &later, const Trial &trial,
          const Comparison &plain, uint64_t steps, Finding &finding)
      : original(original), later(later), trial(trial), plain(plain),
        steps(steps), finding(finding) {}

  /// Makes the precise runs. False if they have decided the finding.
  bool open() {
    if (!trial.precise) {
      trial.precise = original.run(trial.input, steps, nullptr, true);
      finding.cost += trial.precise->cost;
    }
    if (!trial.precise->stop) {
      seen = later.run(trial.input, steps, &trial.expected, true);
      finding.cost += seen.cost;
    }
    std::optional<Stop> stop =
        trial.precise->stop ? trial.precise->stop : seen.stop;
    if (stop && !stop->isUndefined()) {
      stop->message = "Floats differ, and whether by rounding is not known: in "
                      "higher precision " +
                      stop->message;
      finding.obstacle = std::move(stop);
      return false;
    }
    if (!stop)
      precise.emplace(*trial.precise, seen, original.isUnordered());
    if (precise && haveSameSizes(plain, *precise) &&
        plain.misfit.has_value() == precise->misfit.has_value())
      return true;
    finding.kind = Finding::Moot;
    return false;
  }

  /// Whether the original might as well have given another number there.
  bool isOpenIn(size_t pair, uint64_t nth) {
    bool isOpen = !precise->pairs[pair].first[nth].defined;
    isInconclusive |= isOpen;
    return isOpen;
  }

  bool excuses(size_t pair, uint64_t nth) {
    Number was(plain.pairs[pair].first, nth),
        now(plain.pairs[pair].second, nth),
        fineWas(precise->pairs[pair].first, nth),
        fineNow(precise->pairs[pair].second, nth);
    // They depend on a sign of zero that is open, or on a term that was lost.
    if (!fineWas.element.defined || !fineNow.element.defined)
      return isInconclusive = true;
    bool isFloat = was.format && now.format;
    if (isFloat && was.rounded == 0 && now.rounded == 0 &&
        (fineWas.isAnyZero || fineNow.isAnyZero))
      return true;
    bool isFinite = std::isfinite(was.rounded) && std::isfinite(now.rounded);
    bool isRounding = isFloat ? agree(was, now, fineWas, fineNow, pair, nth)
                              : precise->pairs[pair].first.textAt(nth) ==
                                    precise->pairs[pair].second.textAt(nth);
    // Which sums overflow depends on their order, in any precision.
    if (!isRounding && (trial.precise->overflowed ||
                        (seen.overflowed && original.addsFloats())))
      return isInconclusive = true;
    if (!isRounding && isFloat && isLostInSums(fineWas, fineNow, pair))
      return isInconclusive = true;
    if (!isRounding)
      return false;
    note(pair, nth,
         isFloat && isFinite ? std::optional(distanceOf(was, now))
                             : std::nullopt);
    return true;
  }

  /// Some number was excused only because nothing can be said of it.
  bool isInconclusive = false;

private:
  bool agree(const Number &was, const Number &now, const Number &fineWas,
             const Number &fineNow, size_t pair, uint64_t nth) {
    if (!std::isfinite(fineWas.rounded) || !std::isfinite(fineNow.rounded))
      return fineWas.rounded == fineNow.rounded ||
             (std::isnan(fineWas.rounded) && std::isnan(fineNow.rounded));
    double left = distanceOf(fineWas, fineNow), gap = distanceOf(was, now);
    if (fineWas.value == 0 && fineNow.value == 0)
      return gap != 0 ||
             std::signbit(fineWas.rounded) == std::signbit(fineNow.rounded);
    double lastPlace = was.format->lastPlaceOf(fineWas.rounded);
    if (left * shrinking <= (gap > 0 && std::isfinite(gap) ? gap : lastPlace))
      return true;
    if (was.format->width == 64 && original.callsLibrary() &&
        left <= slack * lastPlace)
      return true;
    return left <= slack * sensitivityOf(pair, nth);
  }

  /// Even in higher precision, a sum loses a term that is small enough beside
  /// the others. Which terms it loses depends on their order.
  bool isLostInSums(const Number &fineWas, const Number &fineNow, size_t pair) {
    const evaluate::Format &format = *fineWas.format;
    double left = distanceOf(fineWas, fineNow);
    return original.addsFloats() && left > 0 &&
           left < format.lastPlaceOf(std::max(scaleOf(pair), 1.0)) *
                      format.reachOfDetail();
  }

  /// The largest finite magnitude in one of the original's series.
  double scaleOf(size_t pair) {
    const Series &was = plain.pairs[pair].first;
    auto [scale, isNew] = scales.try_emplace(pair);
    for (uint64_t place = 0; isNew && place < was.size(); ++place)
      if (Number number(was, place);
          number.element.defined && std::isfinite(number.rounded))
        scale->second = std::max(scale->second, std::abs(number.rounded));
    return scale->second;
  }

  /// How far a number moves when the later version's new constants do. As their
  /// effects may cancel in one number, the mean of its series counts too.
  double sensitivityOf(size_t pair, uint64_t nth) {
    if (!std::exchange(hasNudged, true)) {
      Program twin(later.version(), &original);
      finding.cost += twin.cost();
      if (nudgeNewConstants(twin.module(), original.module())) {
        nudged = twin.run(trial.input, steps, &trial.expected, true);
        finding.cost += nudged.cost;
        if (!nudged.stop)
          moved.emplace(*trial.precise, nudged, original.isUnordered());
      }
    }
    if (!moved || !haveSameSizes(*precise, *moved))
      return 0;
    auto at = [&](uint64_t place) {
      double distance = distanceOf(Number(precise->pairs[pair].second, place),
                                   Number(moved->pairs[pair].second, place));
      return std::isfinite(distance) ? distance : 0;
    };
    auto [mean, isNew] = meanMoves.try_emplace(pair);
    uint64_t size = precise->pairs[pair].second.size();
    for (uint64_t place = 0; isNew && place < size; ++place)
      mean->second += at(place) / static_cast<double>(size);
    return std::max(at(nth), mean->second);
  }

  void note(size_t pair, uint64_t nth, std::optional<double> gap) {
    const auto &[was, now] = plain.pairs[pair];
    double scale = scaleOf(pair);
    std::optional<double> size;
    if (gap && scale > 0 && std::isfinite(*gap / scale))
      size = *gap / scale;
    if (!finding.gap || size > finding.gap->size)
      finding.gap = {was.nameAt(nth), was.textAt(nth), now.textAt(nth), size};
  }

  Program &original, &later;
  const Trial &trial;
  const Comparison &plain;
  uint64_t steps;
  Finding &finding;

  Behaviour seen, nudged;
  std::optional<Comparison> precise, moved;
  bool hasNudged = false;
  DenseMap<size_t, double> scales, meanMoves;
};

} // namespace

Finding judge(Program &original, Program &later, const Trial &trial,
              const Behaviour &seen, uint64_t steps) {
  // It was stopped, but by then it had made far too many.
  if (size_t calls = trial.expected.calls.size();
      seen.stop && !seen.stop->isUndefined() && !trial.expected.isOneOfMany &&
      seen.calls.size() > (2 * calls) + runawayCalls)
    return {Finding::Differs,
            Mismatch{"the count of external calls", std::to_string(calls),
                     "at least " + std::to_string(seen.calls.size())}};
  if (seen.stop && !seen.stop->isUndefined())
    return {.obstacle = seen.stop};
  if (seen.race && !trial.expected.race)
    return {Finding::Differs, Mismatch{.what = "its behaviour",
                                       .expected = "defined",
                                       .actual = "a race",
                                       .race = seen.race}};
  // Of the ways that it might have taken, the original has shown only one. But
  // no choice of a frozen value makes that value undefined.
  auto unlike = [&](bool usesUndefined) {
    return trial.expected.isOneOfMany && !usesUndefined ? Finding::Moot
                                                        : Finding::Differs;
  };
  if (seen.stop)
    return {unlike(seen.stop->fault == evaluate::Fault::UndefinedValue),
            Mismatch{.what = "its behaviour",
                     .expected = "defined",
                     .actual = "undefined",
                     .fault = seen.stop}};

  Comparison plain(trial.expected, seen, original.isUnordered());
  Finding finding;
  Hearing hearing(original, later, trial, plain, steps, finding);
  bool hasFloats = original.hasFloats() || later.hasFloats();
  std::optional<bool> isOpen;
  auto open = [&] { return *(isOpen = isOpen ? *isOpen : hearing.open()); };
  finding.mismatch = plain.firstMismatch([&](size_t pair, uint64_t nth) {
    if (!plain.pairs[pair].second[nth].defined)
      return hasFloats && open() && hearing.isOpenIn(pair, nth);
    return hasFloats && (!open() || hearing.excuses(pair, nth));
  });
  if (finding.mismatch)
    finding.obstacle.reset();
  if (!finding.mismatch && plain.misfit && (!hasFloats || open()))
    finding.mismatch = plain.misfit;
  if (Operation *op = finding.mismatch ? findMatrixIntrinsic(later) : nullptr;
      op && !findMatrixIntrinsic(original))
    return {.obstacle = Stop{StopKind::Unsupported,
                             "The results depend on the layout of matrices, "
                             "which a flag of LLVM's backend sets",
                             {},
                             op->getName().getStringRef().str(),
                             op->getLoc()},
            .cost = finding.cost};
  if (finding.mismatch)
    finding.kind = unlike(finding.mismatch->actual == "undefined");
  else if (hearing.isInconclusive)
    finding.kind = Finding::Moot;
  else if (isOpen.value_or(true))
    finding.kind = finding.gap ? Finding::Rounding : Finding::Same;
  return finding;
}

} // namespace explorer::check
