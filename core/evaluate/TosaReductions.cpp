// TOSA's reductions, matmul and Fourier transforms.
#include "evaluate/Tosa.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

template <Combiner How>
void compileReduce(Compiler &compiler, Operation *op) {
  emitTosa(
      compiler, op,
      [fold = Fold(compiler, op, How, scalarOf(op->getOperand(0))),
       axis = op->getAttrOfType<IntegerAttr>("axis").getInt()](TosaCall &call) {
        const View &source = call.in[0];
        Sizes shape = source.sizes;
        if (!call.requireAxis(axis))
          return false;
        shape[axis] = 1;
        View out;
        return call.make(shape, out) &&
               out.fill(call.machine, fold.identity.cells) &&
               fold.run(call.machine, source.sizes, source,
                        broadcast(out, shape.size()));
      });
}

void compileArgMax(Compiler &compiler, tosa::ArgMaxOp op) {
  Sweep sweep(compiler);
  Type type = scalarOf(op.getInput());
  Term value = sweep.read(type), best = sweep.read(type);
  Term bestAt = sweep.read(scalarOf(op));
  Term at = sweep.convert(sweep.position(IndexType::get(op.getContext())),
                          bestAt.type);
  Term greater = combine(sweep, op, Combiner::Maximum, value, best);
  Term stays =
      sweep.test(value.isFloat() ? "fcmp.oeq" : "icmp.eq", {greater, best});
  if (value.isFloat())
    stays = sweep.apply(
        "or", {stays, sweep.apply("and", {sweep.test("isnan", greater),
                                          sweep.test("isnan", best)})});
  sweep.write(greater);
  sweep.write(sweep.select(stays, bestAt, at));
  Term least = identityOf(sweep, op, Combiner::Maximum, type);
  emitTosa(
      compiler, op,
      [least, sweep = std::move(sweep), axis = op.getAxis()](TosaCall &call) {
        const View &source = call.in[0];
        if (!call.requireAxis(axis))
          return false;
        Sizes shape, loops;
        for (auto [dim, size] : llvm::enumerate(source.sizes))
          if (dim != axis) {
            shape.push_back(size);
            loops.push_back(static_cast<int64_t>(dim));
          }
        View best, out;
        Cell first;
        if (!call.makeFilled(shape, least, best) || !call.make(shape, out) ||
            !out.fill(call.machine, &first))
          return false;
        size_t rank = source.sizes.size();
        best = along(best, loops, rank);
        out = along(out, loops, rank);
        return sweep.run(call.machine, source.sizes,
                         {source, best, out, counting(axis, rank), best, out});
      });
}

void compileMatMul(Compiler &compiler, tosa::MatMulOp op) {
  Type type = scalarOf(op);
  Sweep sweep(compiler);
  std::array<Term, 2> zeroPoints, factors;
  for (unsigned side : {0, 1}) {
    Term value = sweep.read(scalarOf(op->getOperand(side)));
    zeroPoints[side] = sweep.variable(scalarOf(op->getOperand(2 + side)));
    // A float's zero point is 0, which the verifier sees to if it is constant.
    factors[side] =
        value.isFloat() && matchPattern(op->getOperand(2 + side), m_Constant())
            ? sweep.convert(value, type)
            : centre(sweep, value, zeroPoints[side], type);
  }
  Term product = combine(sweep, op, Combiner::Product, factors[0], factors[1]);
  sweep.write(combine(sweep, op, Combiner::Sum, sweep.read(type), product));
  if (matchPattern(op.getAZp(), m_Constant()) &&
      matchPattern(op.getBZp(), m_Constant()))
    sweep.setContraction(scalarOf(op.getA()), scalarOf(op.getB()), type);
  emitTosa(compiler, op,
           [zeroPoints, sweep = std::move(sweep)](TosaCall &call) {
             if (!call.requireRanks({3, 3}))
               return false;
             for (unsigned side : {0, 1}) {
               Cell zeroPoint;
               if (!call.readScalar(2 + side, zeroPoint))
                 return false;
               sweep.set(zeroPoints[side], zeroPoint);
             }
             const Sizes &a = call.in[0].sizes, &b = call.in[1].sizes;
             View out;
             Cell zero;
             if (!requireShape(call.machine, b,
                               {a[0], a[2], ShapedType::kDynamic}) ||
                 !call.make({a[0], a[1], b[2]}, out) ||
                 !out.fill(call.machine, &zero))
               return false;
             out = along(out, {0, 1, 3}, 4);
             return sweep.run(call.machine, {a[0], a[1], a[2], b[2]},
                              {along(call.in[0], {0, 1, 2}, 4),
                               along(call.in[1], {0, 2, 3}, 4), out, out});
           });
}

/// The loops are the batch, the output's row and column, and the input's.
void compileFourier(Compiler &compiler, Operation *op) {
  auto full = dyn_cast<tosa::FFT2dOp>(op);
  Type type = scalarOf(op->getOperand(0));
  Type index = IndexType::get(op->getContext());
  Sweep sweep(compiler);
  std::array<Term, 2> sizes, turns;
  for (auto [size, turn] : llvm::zip(sizes, turns)) {
    size = sweep.variable(index);
    Term product =
        sweep.apply("mul", {sweep.position(index), sweep.position(index)});
    turn = sweep.apply(
        "fdiv", {sweep.convert(sweep.apply("urem", {product, size}), type),
                 sweep.convert(size, type)});
  }
  double circle = (full && full.getInverse() ? -2 : 2) * llvm::numbers::pi;
  Term angle = sweep.apply(
      "fmul", {sweep.number(type, circle), sweep.apply("fadd", turns)});
  Term cosine = sweep.apply("cos", angle), sine = sweep.apply("sin", angle);
  Term real = sweep.read(type);
  std::array<Term, 2> terms = {
      sweep.apply("fmul", {real, cosine}),
      sweep.apply("fneg", sweep.apply("fmul", {real, sine}))};
  if (full) {
    Term imaginary = sweep.read(type);
    terms = {
        sweep.apply("fadd", {terms[0], sweep.apply("fmul", {imaginary, sine})}),
        sweep.apply("fadd",
                    {terms[1], sweep.apply("fmul", {imaginary, cosine})})};
  }
  for (Term term : terms)
    sweep.write(combine(sweep, op, Combiner::Sum, sweep.read(type), term));

  emitTosa(compiler, op, [sizes, sweep = std::move(sweep)](TosaCall &call) {
    Sizes whole = call.in[0].sizes;
    if (!call.requireRanks({3}) ||
        !requireShape(call.machine, call.in.back().sizes, whole) ||
        !call.require(llvm::isPowerOf2_64(whole[1]) &&
                          llvm::isPowerOf2_64(whole[2]),
                      "a transform, which needs powers of two,"))
      return false;
    sweep.set(sizes[0], cellOf(whole[1]));
    sweep.set(sizes[1], cellOf(whole[2]));
    Sizes ranges = whole;
    if (call.in.size() == 1)
      ranges[2] = whole[2] / 2 + 1;
    SmallVector<View, 10> views = {counting(1, 5), counting(3, 5),
                                   counting(2, 5), counting(4, 5)};
    for (const View &part : call.in)
      views.push_back(along(part, {0, 3, 4}, 5));
    for (size_t result : {0, 1}) {
      View out;
      Cell zero;
      if (!call.make(ranges, out, result) || !out.fill(call.machine, &zero))
        return false;
      views.append(2, along(out, {0, 1, 2}, 5));
    }
    ranges.append({whole[1], whole[2]});
    return sweep.run(call.machine, ranges, views);
  });
}

} // namespace

Fold::Fold(Compiler &compiler, Operation *op, Combiner how, Type type)
    : sweep(compiler), identity(identityOf(sweep, op, how, type)) {
  Term value = sweep.read(type);
  sweep.write(combine(sweep, op, how, sweep.read(type), value));
}

void addTosaReductions(Handlers &handlers) {
  handlers.on({"tosa.reduce_all"}, compileReduce<Combiner::All>);
  handlers.on({"tosa.reduce_any"}, compileReduce<Combiner::Any>);
  handlers.on({"tosa.reduce_max"}, compileReduce<Combiner::Maximum>);
  handlers.on({"tosa.reduce_min"}, compileReduce<Combiner::Minimum>);
  handlers.on({"tosa.reduce_product"}, compileReduce<Combiner::Product>);
  handlers.on({"tosa.reduce_sum"}, compileReduce<Combiner::Sum>);
  handlers.on<tosa::ArgMaxOp>(compileArgMax);
  handlers.on<tosa::MatMulOp>(compileMatMul);
  handlers.on({"tosa.fft2d", "tosa.rfft2d"}, compileFourier);
}

} // namespace explorer::evaluate
