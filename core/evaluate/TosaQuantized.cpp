// TOSA's elementwise ops that scale, shift, look up or take zero points.
#include "evaluate/Tosa.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

using MaybeInteger = std::optional<int64_t>;

/// `a * b / 2^shift`, with halves rounded up. It must fit 32 bits.
MaybeInteger scaleDown(int64_t a, int64_t b, int64_t shift,
                       bool twice = false) {
  int64_t sum = 0, nudge = twice && shift > 31 ? int64_t{1} << 30 : 0;
  if (llvm::MulOverflow(a, b, sum) ||
      llvm::AddOverflow(
          sum, (int64_t{1} << (shift - 1)) + (a < 0 ? -nudge : nudge), sum) ||
      !llvm::isInt<32>(sum >> shift))
    return std::nullopt;
  return sum >> shift;
}

bool isScale(int64_t multiplier, int64_t shift) {
  return multiplier >= 0 && shift >= 2 && shift <= 62;
}

/// Gives nothing for the mode that leaves the rounding to the implementation.
std::optional<bool> roundsTwice(Compiler &compiler, tosa::RoundingMode mode) {
  if (mode != tosa::RoundingMode::INEXACT_ROUND)
    return mode == tosa::RoundingMode::DOUBLE_ROUND;
  compiler.refuse("inexact rounding");
  return std::nullopt;
}

/// The same bits, as an unsigned integer if so asked.
Term readAs(Term term, bool isUnsigned) {
  if (isUnsigned && isa<IntegerType>(term.type))
    term.type = IntegerType::get(term.type.getContext(), widthOf(term.type),
                                 IntegerType::Unsigned);
  return term;
}

void compileRescale(Compiler &compiler, tosa::RescaleOp op) {
  std::optional<bool> twice = roundsTwice(compiler, op.getRoundingMode());
  if (!twice)
    return;
  emitElementwise(compiler, op, [&](Recipe &recipe, ArrayRef<Term> in) {
    Term scaled = recipe.compute(
        IntegerType::get(op.getContext(), 32),
        {readAs(in[0], op.getInputUnsigned()),
         readAs(in[3], op.getInputUnsigned()), in[1], in[2]},
        [twice = *twice,
         isWide = op.getScale32()](ArrayRef<int64_t> x) -> MaybeInteger {
          int64_t value = 0;
          if (llvm::SubOverflow(x[0], x[1], value) || !isScale(x[2], x[3]))
            return std::nullopt;
          return isWide ? applyScale(value, x[2], x[3], twice)
                        : scaleDown(value, x[2], x[3]);
        });
    return addZeroPoint(
        recipe, scaled, readAs(in[4], op.getOutputUnsigned()),
        readAs({nullptr, scalarOf(op)}, op.getOutputUnsigned()).type);
  });
}

void compileApplyScale(Compiler &compiler, tosa::ApplyScaleOp op) {
  std::optional<bool> twice = roundsTwice(compiler, op.getRoundingMode());
  if (!twice)
    return;
  size_t lanes = compiler.use(op.getValue()).size;
  Recipe recipe(compiler, lanes);
  SmallVector<Term> in;
  for (Value operand : op->getOperands()) {
    if (compiler.use(operand).size != lanes)
      return compiler.refuse("tosa.apply_scale of unlike shapes");
    in.push_back({compiler.use(operand).cells, scalarOf(operand)});
  }
  // The lowering of tosa.mul uses it too, so it requires less than a rescale.
  recipe.add([shifts = in[2].cells](Machine &machine, size_t count) {
    if (llvm::any_of(ArrayRef(shifts, count),
                     [](Cell shift) { return !isScale(0, shift.index()); }))
      machine.breakPromise("the shift is from 2 to 62");
    return true;
  });
  Term result = recipe.compute(
      scalarOf(op), in, [twice = *twice](ArrayRef<int64_t> x) -> MaybeInteger {
        if (x[2] == 0)
          return times(x[0], x[1]);
        if (x[2] < 0 || x[2] > 63)
          return std::nullopt;
        return scaleDown(x[0], x[1], x[2], twice);
      });
  compiler.alias(op, {result.cells, lanes});
  std::move(recipe).emit();
}

void compileMul(Compiler &compiler, tosa::MulOp op) {
  emitElementwise(compiler, op, [&](Recipe &recipe, ArrayRef<Term> in) {
    Type type = scalarOf(op);
    Term product =
        combine(recipe, op, Combiner::Product, recipe.convert(in[0], type),
                recipe.convert(in[1], type));
    DenseIntElementsAttr shift;
    if (matchPattern(op.getShift(), m_Constant(&shift)) &&
        (*shift.begin()).isZero())
      return product;
    Term isPlain =
        recipe.test("icmp.eq", {in[2], recipe.number(in[2].type, 0)});
    if (!in[0].type.isInteger(32))
      return recipe.provided(isPlain, product);
    return recipe.select(
        isPlain, product, recipe.compute(type, in, [](ArrayRef<int64_t> x) {
          return x[2] > 0 && x[2] < 64 ? scaleDown(x[0], x[1], x[2])
                                       : std::nullopt;
        }));
  });
}

void compileNegate(Compiler &compiler, tosa::NegateOp op) {
  emitElementwise(compiler, op, [&](Recipe &recipe, ArrayRef<Term> in) {
    Type type = in[0].type;
    if (in[0].isFloat())
      return centre(recipe,
                    recipe.apply("fneg", centre(recipe, in[0], in[1], type)),
                    in[2], type);
    Type wide = IntegerType::get(op.getContext(), widthOf(type) > 32 ? 64 : 32);
    return addZeroPoint(recipe, centre(recipe, in[1], in[0], wide), in[2],
                        type);
  });
}

void compileTable(Compiler &compiler, tosa::TableOp op) {
  Type type = scalarOf(op.getInput1()), entryType = scalarOf(op.getTable());
  bool interpolates = type.isInteger(16);
  if (!interpolates && (!type.isInteger(8) || entryType != scalarOf(op)))
    return compiler.refuse("a table of " + textOf(type));
  Sweep sweep(compiler);
  Term value = sweep.read(type);
  auto table = std::make_shared<std::vector<Cell>>(interpolates ? 513 : 256);
  auto lookUp = [&](int64_t first, unsigned fractionBits) {
    Term entry = sweep.variable(entryType);
    sweep.add([=, width = widthOf(type)](Machine &, size_t count) {
      for (size_t lane = 0; lane < count; ++lane) {
        Cell in = value.cells[lane];
        int64_t at = llvm::SignExtend64(in.bits, width) >> fractionBits;
        entry.cells[lane] = in.undefined ? poison : (*table)[first + at];
      }
      return true;
    });
    return entry;
  };
  sweep.write(
      !interpolates
          ? lookUp(128, 0)
          : sweep.compute(scalarOf(op), {lookUp(256, 7), lookUp(257, 7), value},
                          [](ArrayRef<int64_t> x) -> MaybeInteger {
                            int64_t slope = 0;
                            if (llvm::SubOverflow(x[1], x[0], slope) ||
                                !llvm::isInt<16>(slope))
                              return std::nullopt;
                            return times(x[0], 128) + slope * (x[2] & 127);
                          }));
  emitTosa(compiler, op, [table, sweep = std::move(sweep)](TosaCall &call) {
    const View &entries = call.in[1];
    View out;
    return requireShape(call.machine, entries.sizes,
                        {static_cast<int64_t>(table->size())}) &&
           entries.accessRow(call.machine, Access::Read, entries.origin,
                             entries.strides[0],
                             {table->data(), table->size()}) &&
           call.make(call.in[0].sizes, out) &&
           sweep.run(call.machine, out.sizes, {call.in[0], out});
  });
}

} // namespace

MaybeInteger applyScale(int64_t value, int64_t multiplier, int64_t shift,
                        bool roundsTwice) {
  if (!isScale(multiplier, shift) || !llvm::isIntN(shift, value))
    return std::nullopt;
  return scaleDown(value, multiplier, shift, roundsTwice);
}

Term addZeroPoint(Recipe &recipe, Term value, Term zeroPoint, Type type) {
  unsigned width = std::min(widthOf(type), 64U);
  bool isUnsigned = type.isUnsignedInteger() && width < 64;
  int64_t least = isUnsigned ? 0 : llvm::minIntN(width);
  int64_t greatest = llvm::maxIntN(width + isUnsigned);
  return recipe.compute(
      type, {value, zeroPoint},
      [=, room = widthOf(value.type)](ArrayRef<int64_t> x) -> MaybeInteger {
        int64_t sum = 0;
        if (llvm::AddOverflow(x[0], x[1], sum) || !llvm::isIntN(room, sum))
          return std::nullopt;
        return std::clamp(sum, least, greatest);
      });
}

void addTosaQuantized(Handlers &handlers) {
  handlers.on<tosa::ApplyScaleOp>(compileApplyScale);
  handlers.on<tosa::MulOp>(compileMul);
  handlers.on<tosa::NegateOp>(compileNegate);
  handlers.on<tosa::RescaleOp>(compileRescale);
  handlers.on<tosa::TableOp>(compileTable);
}

} // namespace explorer::evaluate
