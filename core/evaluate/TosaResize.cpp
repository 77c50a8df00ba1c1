#include "evaluate/Tosa.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// How the rows, or the columns, of the output fall between those of the input.
struct Sampling {
  /// It lies `past / numerator` of the way from one place to the next.
  struct Sample {
    std::array<int64_t, 2> places;
    int64_t past;
  };

  Sampling(const TosaCall &call, size_t dim)
      : size(call.in[0].sizes[1 + dim]), numerator(call.in[1].sizes[2 * dim]),
        denominator(call.in[1].sizes[2 * dim + 1]),
        offset(call.in[2].sizes[dim]), border(call.in[3].sizes[dim]) {
    // The dialect lets one row or column be spread to any static size.
    auto type = cast<ShapedType>(call.op->getResult(0).getType());
    if (size == 1 && type.hasRank() && !type.isDynamicDim(1 + dim))
      spread = type.getDimSize(1 + dim);
  }

  bool isValid() const {
    return numerator > 0 && numerator <= 2048 && denominator > 0 &&
           denominator < 16 * numerator && offset >= -numerator &&
           offset < 16 * numerator && border >= -16 * numerator &&
           border < numerator &&
           (spread || (span() >= 0 && span() % denominator == 0));
  }
  int64_t span() const { return (size - 1) * numerator - offset + border; }
  int64_t count() const { return spread.value_or((span() / denominator) + 1); }
  Sample at(int64_t index) const {
    int64_t scaled = index * denominator + offset;
    int64_t place = llvm::divideFloorSigned(scaled, numerator);
    return {{std::clamp<int64_t>(place, 0, size - 1),
             std::min(place + 1, size - 1)},
            scaled - place * numerator};
  }

  int64_t size, numerator, denominator, offset, border;
  std::optional<int64_t> spread;
};

void compileResize(Compiler &compiler, tosa::ResizeOp op) {
  Type type = scalarOf(op), index = IndexType::get(op.getContext());
  bool isBilinear = op.getMode() == tosa::ResizeMode::BILINEAR;
  Sweep sweep(compiler);
  auto readCorner = [&] {
    return sweep.convert(sweep.read(scalarOf(op.getInput())), type);
  };
  std::array<Term, 2> pasts, numerators;
  // For rows and for columns, those of the first place and of the second.
  std::array<std::array<Term, 2>, 2> weights;
  for (size_t dim = 0; isBilinear && dim < 2; ++dim) {
    Term past = sweep.convert(pasts[dim] = sweep.variable(index), type);
    Term unit = sweep.convert(numerators[dim] = sweep.variable(index), type);
    if (past.isFloat()) {
      past = sweep.apply("fdiv", {past, unit});
      unit = sweep.number(type, 1);
    }
    weights[dim] = {sweep.apply(past.isFloat() ? "fsub" : "sub", {unit, past}),
                    past};
  }
  Term result = isBilinear ? sweep.number(type, 0) : readCorner();
  for (size_t corner = 0; isBilinear && corner < 4; ++corner) {
    Term value = readCorner(), term = value;
    for (Term weight : {weights[0][corner / 2], weights[1][corner % 2]})
      term = combine(sweep, op, Combiner::Product, term, weight);
    // An infinity or a NaN that has no weight may as well be skipped.
    if (term.isFloat())
      term = sweep.certainIf(
          sweep.apply("or", {sweep.test("isfinite", value),
                             sweep.test("fcmp.ord", {term, term})}),
          term);
    result = combine(sweep, op, Combiner::Sum, result, term);
  }
  sweep.write(result);

  emitTosa(compiler, op, [=](TosaCall &call) {
    if (!call.requireRanks({4}))
      return false;
    const View &source = call.in[0];
    Sampling rows(call, 0), columns(call, 1);
    View out;
    if (!call.require(rows.isValid() && columns.isValid(), "the scale") ||
        !call.make(
            {source.sizes[0], rows.count(), columns.count(), source.sizes[3]},
            out))
      return false;
    auto pixelOf = [](View view, int64_t row, int64_t column) {
      view.origin = view.offsetOf({0, row, column});
      view.strides = {view.strides[0], view.strides[3]};
      return view;
    };
    auto resample = [&](ArrayRef<int64_t> at) {
      Sampling::Sample y = rows.at(at[0]), x = columns.at(at[1]);
      SmallVector<View, 5> views;
      if (isBilinear) {
        sweep.set(pasts[0], cellOf(y.past));
        sweep.set(pasts[1], cellOf(x.past));
        sweep.set(numerators[0], cellOf(rows.numerator));
        sweep.set(numerators[1], cellOf(columns.numerator));
        for (int64_t row : y.places)
          for (int64_t column : x.places)
            views.push_back(pixelOf(source, row, column));
      } else {
        views.push_back(pixelOf(source, y.places[2 * y.past >= rows.numerator],
                                x.places[2 * x.past >= columns.numerator]));
      }
      views.push_back(pixelOf(out, at[0], at[1]));
      return call.machine.spend(16 * views.size()) &&
             sweep.run(call.machine, {out.sizes[0], out.sizes[3]}, views);
    };
    return forEachIndex(call.machine, {out.sizes[1], out.sizes[2]}, resample);
  });
}

} // namespace

void addTosaResize(Handlers &handlers) {
  handlers.on<tosa::ResizeOp>(compileResize);
}

} // namespace explorer::evaluate
