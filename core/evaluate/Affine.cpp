#include "evaluate/Accesses.h"
#include "evaluate/Basis.h"
#include "evaluate/Formula.h"
#include "evaluate/Parallel.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/IntegerSet.h"

using namespace mlir;
using namespace mlir::affine;

namespace explorer::evaluate {
namespace {

/// Cells that hold the results of a map.
Indices emitMap(Compiler &compiler, AffineMap map, ValueRange operands) {
  Indices inputs = compiler.indices(operands), results;
  if (llvm::all_of(map.getResults(), llvm::IsaPred<AffineDimExpr>)) {
    for (unsigned at = 0; at < map.getNumResults(); ++at)
      results.cells.push_back(inputs.cells[map.getDimPosition(at)]);
    return results;
  }
  Register out = compiler.temporary(map.getNumResults());
  Formula formula(map, inputs);
  compiler.emit([=](Machine &machine) {
    bool evaluated = formula.evaluate(machine);
    llvm::copy(formula.results(), out.cells);
    return evaluated;
  });
  compiler.describe([=](Trace &trace) {
    for (auto [at, value] : llvm::enumerate(formula.trace(trace)))
      trace.setInteger(&out[at], value);
  });
  for (const Cell &cell : out)
    results.cells.push_back(&cell);
  return results;
}

enum class Extreme : uint8_t { Least, Greatest };

const Cell *emitExtreme(Compiler &compiler, Extreme extreme, AffineMap map,
                        ValueRange operands) {
  Indices results = emitMap(compiler, map, operands);
  if (results.cells.size() == 1)
    return results.cells.front();
  Register out = compiler.temporary(1);
  if (results.cells.empty())
    return out.cells;
  compiler.emit([=](Machine &) {
    Cell best{results.cells.front()->bits};
    for (const Cell *cell : results.cells) {
      if ((cell->index() < best.index()) == (extreme == Extreme::Least))
        best.bits = cell->bits;
      best.undefined |= cell->undefined;
    }
    *out = best;
  });
  compiler.describe([=](Trace &trace) {
    Linear best = trace.integer(results.cells.front());
    for (Linear value : trace.integers(results))
      if (trace.forms.less(value, best) == (extreme == Extreme::Least))
        best = value;
    trace.setInteger(out.cells, best);
  });
  return out.cells;
}

template <Extreme Wanted, typename Op>
void compileMap(Compiler &compiler, Op op) {
  compiler.gather(
      op, {emitExtreme(compiler, Wanted, op.getMap(), op.getOperands())});
}

struct AffineRange {
  bool read(Meter &meter, Range &range) const {
    range = {lower->index(), upper->index(), step};
    return meter.require(*lower) && meter.require(*upper);
  }

  const Cell *lower, *upper;
  int64_t step;
};

void compileAffineFor(Compiler &compiler, AffineForOp op) {
  AffineRange bounds{
      emitExtreme(compiler, Extreme::Greatest, op.getLowerBoundMap(),
                  op.getLowerBoundOperands()),
      emitExtreme(compiler, Extreme::Least, op.getUpperBoundMap(),
                  op.getUpperBoundOperands()),
      op.getStepAsInt()};
  Loop loop(compiler, op, op.getInits());
  compiler.emit([=](Machine &machine) {
    Range range{};
    return bounds.read(machine, range) && loop.run(machine, range);
  });
  compiler.describe([=](Trace &trace) {
    loop.trace(trace, bounds.lower, bounds.upper, bounds.step);
  });
}

void compileAffineIf(Compiler &compiler, AffineIfOp op) {
  IntegerSet set = op.getIntegerSet();
  Registers results = compiler.define(op.getResults());
  Formula formula(set.getConstraints(), set.getNumDims(),
                  compiler.indices(op.getOperands()));
  Arm yes(compiler, op.getThenRegion(), results),
      no(compiler, op.getElseRegion(), results);
  compiler.emit([=](Machine &machine) {
    Sizes values;
    if (!formula.read(machine, values))
      return false;
    bool holds = true;
    for (auto [value, isEquality] : llvm::zip(values, set.getEqFlags()))
      holds &= isEquality ? value == 0 : value >= 0;
    return (holds ? yes : no).run(machine);
  });
  compiler.describe([=](Trace &trace) {
    bool holds = true;
    for (auto [value, isEquality] :
         llvm::zip(formula.trace(trace), set.getEqFlags()))
      holds = holds && !trace.forms.less(value, 0) &&
              !(isEquality && trace.forms.less(0, value));
    (holds ? yes : no).trace(trace);
  });
}

void compileAffineParallel(Compiler &compiler, AffineParallelOp op) {
  std::vector<AffineRange> bounds;
  for (auto [dim, step] : llvm::enumerate(op.getSteps()))
    bounds.push_back(
        {emitExtreme(compiler, Extreme::Greatest, op.getLowerBoundMap(dim),
                     op.getLowerBoundsOperands()),
         emitExtreme(compiler, Extreme::Least, op.getUpperBoundMap(dim),
                     op.getUpperBoundsOperands()),
         step});
  std::vector<std::unique_ptr<Kernel>> combiners;
  Registers identities;
  for (auto [attribute, result] :
       llvm::zip(op.getReductions(), op.getResults())) {
    auto kind = cast<arith::AtomicRMWKindAttr>(attribute).getValue();
    combiners.push_back(makeCombiner(kind, result.getType()));
    if (!combiners.back() || !result.getType().isIntOrFloat())
      return compiler.refuse("this reduction");
    OpBuilder builder(op.getContext());
    emitConstant(compiler, result,
                 arith::getIdentityValueAttr(kind, result.getType(), builder,
                                             op.getLoc()));
    identities.push_back(compiler.use(result));
  }
  Registers results = compiler.define(op.getResults());
  compiler.move(identities, results);
  compiler.emit([bounds, results, combiners = std::move(combiners),
                 body = &compiler.body(op.getRegion())](Machine &machine) {
    SmallVector<Range, 3> ranges;
    for (const AffineRange &bound : bounds)
      if (!bound.read(machine, ranges.emplace_back()))
        return false;
    return runParallel(
        machine, *body, ranges,
        [&] {
          for (auto [combiner, sum, part] :
               llvm::zip(combiners, results, body->results))
            if (!combiner->apply(machine, sum.cells, sum.cells, part.cells))
              return false;
          return true;
        },
        results);
  });
}

template <typename Op>
Indices accessed(Compiler &compiler, Op op) {
  return emitMap(compiler, op.getAffineMap(), op.getMapOperands());
}

} // namespace

void addAffine(Handlers &handlers) {
  handlers.exits({"affine.yield"});
  handlers.ignore({"affine.prefetch"});
  handlers.on<AffineApplyOp>(compileMap<Extreme::Least>);
  handlers.on<AffineMinOp>(compileMap<Extreme::Least>);
  handlers.on<AffineMaxOp>(compileMap<Extreme::Greatest>);
  handlers.on<AffineForOp>(compileAffineFor);
  handlers.on<AffineIfOp>(compileAffineIf);
  handlers.on<AffineParallelOp>(compileAffineParallel);
  handlers.on({"affine.delinearize_index"}, emitDelinearize);
  handlers.on({"affine.linearize_index"}, emitLinearize);
  handlers.on<AffineLoadOp>([](Compiler &compiler, AffineLoadOp op) {
    emitElementAccess(compiler, Access::Read, op.getMemRef(),
                      accessed(compiler, op), compiler.define(op));
  });
  handlers.on<AffineStoreOp>([](Compiler &compiler, AffineStoreOp op) {
    emitElementAccess(compiler, Access::Write, op.getMemRef(),
                      accessed(compiler, op), compiler.use(op.getValue()));
  });
  handlers.on<AffineVectorLoadOp>(
      [](Compiler &compiler, AffineVectorLoadOp op) {
        emitVectorAccess(compiler, Access::Read, op.getMemRef(),
                         accessed(compiler, op), op);
      });
  handlers.on<AffineVectorStoreOp>(
      [](Compiler &compiler, AffineVectorStoreOp op) {
        emitVectorAccess(compiler, Access::Write, op.getMemRef(),
                         accessed(compiler, op), op.getValue());
      });
}

} // namespace explorer::evaluate
