// The vector ops that compute, and vector.mask.
#include "evaluate/Accesses.h"
#include "evaluate/Accumulates.h"
#include "evaluate/Lanes.h"
#include "evaluate/Trace.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using vector::CombiningKind;

namespace explorer::evaluate {
namespace {

StringRef kernelOf(CombiningKind kind, Type type) {
  return kernelOfReduction(stringifyEnum(kind), type);
}

std::unique_ptr<Kernel> binaryKernel(Compiler &compiler, StringRef name,
                                     Type type, unsigned promises = 0) {
  std::unique_ptr<Kernel> kernel =
      makeKernel(name, {type, type}, type, promises | AnyZero);
  if (!kernel)
    compiler.refuse(name + " of " + textOf(type));
  return kernel;
}

/// The lane of a vector at each point of an iteration space.
struct Walk {
  const Cell *cells = nullptr;
  Sizes strides;
};

Walk walkOf(Register place, ArrayRef<int64_t> shape, AffineMap map) {
  Walk walk{place.cells, Sizes(map.getNumDims())};
  for (auto [dim, stride] : llvm::enumerate(stridesOf(shape)))
    walk.strides[map.getDimPosition(dim)] += stride;
  return walk;
}

/// For each point that is not masked off, in order, combines a lane of `left`,
/// or its product with one of `right`, into a lane of `sums`.
struct Accumulation {
  bool run(Machine &machine) {
    // The last dimension is done at once where its sums are all apart.
    bool byRows = !mask && !shape.empty() && sums.strides.back() == 1;
    size_t length = byRows ? shape.back() : 1;
    const Cell *maskLane = mask;
    room.resize(2 * length);
    auto row = [&](const Walk &walk, ArrayRef<int64_t> index, Cell *spare) {
      const Cell *first = walk.cells + dot(index, walk.strides);
      if (length == 1 || walk.strides.back() == 1)
        return first;
      for (size_t lane = 0; lane < length; ++lane)
        spare[lane] = first[lane * walk.strides.back()];
      return static_cast<const Cell *>(spare);
    };
    return forEachIndex(
        machine, ArrayRef(shape).drop_back(byRows),
        [&](ArrayRef<int64_t> index) {
          Cell *sum = out + dot(index, sums.strides);
          if (mask) {
            Cell isOn = *maskLane++;
            sum->undefined |= isOn.undefined;
            if (!isOn.bits)
              return true;
          }
          const Cell *term = row(left, index, room.data());
          if (multiply) {
            if (!multiply->apply(machine, room.data(), term,
                                 row(right, index, room.data() + length),
                                 length))
              return false;
            term = room.data();
          }
          return machine.spend(4 + length) &&
                 combine->apply(machine, sum, sum, term, length);
        });
  }

  void trace(Trace &trace) {
    const Cell *maskLane = mask;
    trace.forEachIndex(shape, [&](ArrayRef<int64_t> index) {
      if (mask && !trace.truth(maskLane++))
        return;
      Cell *sum = out + dot(index, sums.strides);
      const Cell *term = left.cells + dot(index, left.strides);
      if (multiply)
        trace.apply(*multiply, &product, std::exchange(term, &product),
                    right.cells + dot(index, right.strides));
      trace.apply(*combine, sum, sum, term);
    });
  }

  Sizes shape;
  Walk left, right, sums;
  Cell *out = nullptr;
  const Cell *mask = nullptr;
  std::unique_ptr<Kernel> multiply, combine;
  std::vector<Cell> room;
  Cell product;
};

void emitAccumulation(Compiler &compiler, Accumulation code, CombiningKind kind,
                      Value result, Value start, AffineMap map) {
  Register out = compiler.define(result);
  code.out = out.cells;
  code.sums = walkOf(out, lanesOf(result), map);
  if (std::optional<Register> mask =
          std::exchange(compiler.mask, std::nullopt)) {
    if (mask->size != countOf(code.shape))
      return compiler.refuse("this mask");
    code.mask = mask->cells;
  }
  code.combine = binaryKernel(compiler, kernelOf(kind, result.getType()),
                              result.getType());
  if (compiler.hasStopped())
    return;
  compiler.move(compiler.use(start), out);
  auto shared = std::make_shared<Accumulation>(std::move(code));
  compiler.emit([=](Machine &machine) { return shared->run(machine); });
  compiler.describe([=](Trace &trace) { shared->trace(trace); });
}

/// An operand of a contraction, in the type of the accumulator.
Register promote(Compiler &compiler, Value value, Type type) {
  Register in = compiler.use(value);
  Type from = getElementTypeOrSelf(value), to = getElementTypeOrSelf(type);
  if (from == to)
    return in;
  Register out = compiler.temporary(in.size);
  if (widthOf(from) >= widthOf(to) ||
      isa<FloatType>(from) != isa<FloatType>(to))
    compiler.refuse("a contraction of " + textOf(from) + " into " + textOf(to));
  else
    emitKernel(compiler, isa<FloatType>(to) ? "fpext" : "sext", value, to, out);
  return out;
}

void compileContract(Compiler &compiler, vector::ContractionOp op) {
  SmallVector<AffineMap, 4> maps = op.getIndexingMapsArray();
  Type type = op.getResultType();
  Accumulation code;
  code.shape.resize(maps[0].getNumDims(), 1);
  for (auto [walk, operand, map] : llvm::zip(
           std::array{&code.left, &code.right}, op->getOperands(), maps)) {
    Sizes shape = lanesOf(operand);
    *walk = walkOf(promote(compiler, operand, type), shape, map);
    for (auto [dim, size] : llvm::enumerate(shape))
      code.shape[map.getDimPosition(dim)] = size;
  }
  for (auto [operand, map] : llvm::zip(op->getOperands(), maps))
    if (!llvm::equal(map.compose(code.shape), lanesOf(operand)))
      return compiler.refuse("a contraction whose scalable dimensions differ");
  code.multiply =
      binaryKernel(compiler, kernelOf(CombiningKind::MUL, type), type);
  emitAccumulation(compiler, std::move(code), op.getKind(), op, op.getAcc(),
                   maps[2]);
}

void compileMultiReduction(Compiler &compiler, vector::MultiDimReductionOp op) {
  Accumulation code;
  code.shape = lanesOf(op.getSource());
  code.left = {compiler.use(op.getSource()).cells, stridesOf(code.shape)};
  llvm::SmallBitVector reduced(code.shape.size());
  for (int64_t dim : op.getReductionDims())
    reduced.set(dim);
  emitAccumulation(
      compiler, std::move(code), op.getKind(), op, op.getAcc(),
      AffineMap::getMultiDimIdentityMap(reduced.size(), op.getContext())
          .dropResults(reduced));
}

void compileOuterProduct(Compiler &compiler, vector::OuterProductOp op) {
  Type type = op.getResultVectorType();
  Register left = compiler.use(op.getLhs()), right = compiler.use(op.getRhs());
  Register out = compiler.define(op);
  if (out.size != left.size * right.size)
    return compiler.refuse("a product whose scalable dimensions differ");
  const Cell *start = op.getAcc() ? compiler.use(op.getAcc()).cells : nullptr;
  std::optional<Register> mask = std::exchange(compiler.mask, std::nullopt);
  StringRef combiner = kernelOf(op.getKind(), type);
  // As it is lowered, a sum of floats is fused with the product.
  bool isFused = start && combiner == "fadd";
  std::shared_ptr<Kernel> multiply = binaryKernel(
      compiler, isFused ? "fma" : kernelOf(CombiningKind::MUL, type), type);
  std::shared_ptr<Kernel> combine =
      start && !isFused ? binaryKernel(compiler, combiner, type) : nullptr;
  if (compiler.hasStopped())
    return;
  Register spread = compiler.temporary(right.size);
  compiler.emit([=](Machine &machine) {
    for (size_t row = 0; row < left.size; ++row) {
      size_t first = row * right.size;
      llvm::fill(spread, left[row]);
      if (!multiply->apply(machine, &out[first], spread.cells, right.cells,
                           right.size, isFused ? start + first : nullptr))
        return false;
    }
    if (combine &&
        !combine->apply(machine, out.cells, out.cells, start, out.size))
      return false;
    for (size_t lane = 0; mask && lane < out.size; ++lane) {
      if (!(*mask)[lane].bits)
        out[lane] = start ? start[lane] : poison;
      out[lane].undefined |= (*mask)[lane].undefined;
    }
    return true;
  });
  compiler.describe([=](Trace &trace) {
    for (size_t lane = 0; lane < out.size; ++lane) {
      if (mask && !trace.truth(&(*mask)[lane])) {
        trace.write(&out[lane], start ? trace.read(start + lane) : Symbol());
        continue;
      }
      trace.apply(*multiply, &out[lane], &left[lane / right.size],
                  &right[lane % right.size], 1,
                  isFused ? start + lane : nullptr);
      if (combine)
        trace.apply(*combine, &out[lane], &out[lane], start + lane);
    }
  });
}

void compileScan(Compiler &compiler, vector::ScanOp op) {
  Type type = op.getSourceType();
  auto combine = binaryKernel(compiler, kernelOf(op.getKind(), type), type);
  Sizes shape = lanesOf(op.getSource());
  size_t length = shape[op.getReductionDim()],
         stride = stridesOf(shape)[op.getReductionDim()];
  compiler.emit(
      [=, combine = std::move(combine), isInclusive = op.getInclusive(),
       in = compiler.use(op.getSource()),
       start = compiler.use(op.getInitialValue()),
       out = compiler.define(op.getDest()),
       last = compiler.define(op.getAccumulatedValue())](Machine &machine) {
        for (size_t line = 0; line < last.size && line * length < in.size;
             ++line) {
          size_t lane = line / stride * stride * length + line % stride;
          out[lane] = isInclusive ? in[lane] : start[line];
          for (size_t at = 1; at < length; ++at, lane += stride)
            if (!combine->apply(machine, &out[lane + stride], &out[lane],
                                &in[isInclusive ? lane + stride : lane]))
              return false;
          last[line] = out[lane];
        }
        return true;
      });
}

void compileMask(Compiler &compiler, vector::MaskOp op) {
  Register mask = compiler.use(op.getMask());
  if (Operation *masked = op.getMaskableOp()) {
    compiler.mask = mask;
    compiler.compile(masked);
    if (std::exchange(compiler.mask, std::nullopt) && !compiler.hasStopped())
      compiler.refuse("a mask around " + masked->getName().getStringRef());
    if (compiler.hasStopped())
      return;
  }
  Registers yielded;
  for (Value value : op.getMaskBlock()->back().getOperands())
    yielded.push_back(compiler.use(value));
  if (!op.hasPassthru() && op.getMaskableOp())
    return compiler.alias(op.getResults(), yielded);
  if (!op.hasPassthru())
    return compiler.move(yielded, compiler.define(op.getResults()));
  auto read = dyn_cast_if_present<vector::TransferReadOp>(op.getMaskableOp());
  if (yielded.front().size != mask.size ||
      (read && !read.getPermutationMap().isMinorIdentity()))
    return compiler.refuse("a passthru in another order than its mask");
  emitChoice(compiler, op.getResult(0), mask, yielded.front(),
             compiler.use(op.getPassthru()));
}

} // namespace

void emitReduction(Compiler &compiler, StringRef kernel, Value result,
                   Value vector, Value start, std::optional<Register> mask) {
  Operation *op = result.getDefiningOp();
  std::shared_ptr<Kernel> combine = binaryKernel(
      compiler, kernel, result.getType(), arithPromises(op) | llvmPromises(op));
  Register in = compiler.use(vector), out = compiler.define(result);
  const Cell *first = start ? compiler.use(start).cells : nullptr;
  compiler.emit(
      [=,
       // What a lowering gives for no lanes at all, where that is zero.
       none = llvm::is_contained({"add", "fadd", "or", "xor", "umax"}, kernel)
                  ? Cell()
                  : poison](Machine &machine) {
        bool isEmpty = !first;
        *out = first ? *first : none;
        uint32_t undefined = 0;
        for (size_t lane = 0; lane < in.size; ++lane) {
          Cell isOn = mask ? (*mask)[lane] : Cell{1};
          undefined |= isOn.undefined;
          if (!isOn.bits)
            continue;
          if (std::exchange(isEmpty, false))
            *out = in[lane];
          else if (!combine->apply(machine, out.cells, out.cells, &in[lane]))
            return false;
        }
        out->undefined |= undefined;
        return machine.spend(in.size);
      });
  compiler.describe([=](Trace &trace) {
    const Cell *sum = first;
    for (size_t lane = 0; lane < in.size; ++lane) {
      if (mask && !trace.truth(&(*mask)[lane]))
        continue;
      if (sum)
        trace.apply(*combine, out.cells, sum, &in[lane]);
      sum = sum ? out.cells : &in[lane];
    }
    if (!sum)
      return trace.fail();
    trace.copy(sum, 1, out.cells);
  });
}

StringRef kernelOfReduction(StringRef kind, Type type) {
  bool isFloat = isa<FloatType>(getElementTypeOrSelf(type));
  return llvm::StringSwitch<StringRef>(kind)
      .Case("add", isFloat ? "fadd" : "add")
      .Case("mul", isFloat ? "fmul" : "mul")
      .Case("minsi", "smin")
      .Case("minui", "umin")
      .Case("maxsi", "smax")
      .Case("maxui", "umax")
      .Case("minnumf", "minnum")
      .Case("maxnumf", "maxnum")
      .Case("minimumf", "minimum")
      .Case("maximumf", "maximum")
      .Default(kind);
}

void addVectorReductions(Handlers &handlers) {
  handlers.on({"vector.fma"}, [](Compiler &compiler, Operation *op) {
    emitKernel(compiler, "fma", op->getResult(0),
               accumulates(op) ? AnyZero : 0U);
  });
  handlers.on<vector::ReductionOp>(
      [](Compiler &compiler, vector::ReductionOp op) {
        emitReduction(compiler, kernelOf(op.getKind(), op.getType()), op,
                      op.getVector(), op.getAcc(),
                      std::exchange(compiler.mask, std::nullopt));
      });
  handlers.on<vector::ContractionOp>(compileContract);
  handlers.on<vector::MultiDimReductionOp>(compileMultiReduction);
  handlers.on<vector::OuterProductOp>(compileOuterProduct);
  handlers.on<vector::ScanOp>(compileScan);
  handlers.on<vector::MaskOp>(compileMask);
}

} // namespace explorer::evaluate
