// Loads and stores of vectors. Like their lowerings, they may run from one row
// of a memref into the next, but not out of its allocation.
#include "evaluate/Accesses.h"
#include "evaluate/Lanes.h"
#include "evaluate/Trace.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

struct LaneAccess {
  LaneAccess(Compiler &compiler, Access access, Value base,
             const Indices &indices, Value vector, Operation *op = nullptr)
      : access(access),
        base(op ? Shaped(compiler, base, op) : Shaped(compiler, base)),
        indices(indices), lanes(access == Access::Read ? compiler.define(vector)
                                                       : compiler.use(vector)),
        shape(lanesOf(vector)) {
    // A lowering would pack them, although a memref does not.
    if (isa<BaseMemRefType>(base.getType()) &&
        compiler.elementOf(base).word == 0 &&
        !getElementTypeOrSelf(base).isIndex())
      compiler.refuse("a vector access to " + textOf(base.getType()));
  }

  void mask(Compiler &compiler, Value mask, Value passThru = {}) {
    masks.push_back(compiler.use(mask));
    if (passThru)
      others = compiler.use(passThru).cells;
  }

  void compress(Compiler &compiler) {
    isCompressed = true;
    if (shape.size() > 1)
      compiler.refuse("compressing or expanding several rows");
  }

  void scatter(Compiler &compiler, Value vector) {
    offsets = compiler.use(vector).cells;
    offsetWidth = widthOf(vector.getType());
    if (offsetWidth > 64)
      compiler.refuse("so wide an index");
  }

  bool run(Machine &machine) const {
    View view;
    Sizes start;
    if (!base.open(machine, view) || !indices.read(machine, start))
      return false;
    Sizes strides = view.strides;
    while (strides.size() < std::max<size_t>(shape.size(), 1))
      strides.insert(strides.begin(),
                     static_cast<int64_t>(view.element->bytes));
    ArrayRef<int64_t> inner = ArrayRef(strides).take_back(shape.size());
    uint64_t origin = view.offsetOf(start), taken = 0;
    if (masks.empty() && shape.size() == 1)
      return view.accessRow(machine, access, origin, strides.back(), lanes);
    if (offsets && access == Access::Write && !checkDistinct(machine))
      return false;
    size_t next = 0;
    return forEachIndex(machine, shape, [&](ArrayRef<int64_t> index) {
      size_t lane = next++;
      for (Register mask : masks) {
        if (!machine.require(mask[lane]))
          return false;
        if (mask[lane].bits)
          continue;
        if (others)
          lanes[lane] = others[lane];
        return true;
      }
      if (offsets && !machine.require(offsets[lane]))
        return false;
      uint64_t offset =
          origin +
          (offsets ? times(llvm::SignExtend64(offsets[lane].bits, offsetWidth),
                           strides.back())
           : isCompressed ? times(taken++, strides.back())
                          : dot(index, inner));
      return access == Access::Read ? view.load(machine, offset, &lanes[lane])
                                    : view.store(machine, offset, &lanes[lane]);
    });
  }

  /// A scatter's lanes go in order, as when it is lowered, but it promises that
  /// their order does not matter.
  bool checkDistinct(Machine &machine) const {
    SmallVector<uint64_t, 16> taken;
    for (size_t lane = 0; lane < lanes.size; ++lane)
      if (masks.front()[lane].bits)
        taken.push_back(offsets[lane].bits);
    llvm::sort(taken);
    if (llvm::adjacent_find(taken) != taken.end())
      machine.breakPromise("no two lanes have the same index");
    return machine.spend(taken.size());
  }

  void trace(Trace &trace) const {
    TracedView view = base.open(trace);
    Linear origin = trace.offsetOf(view, trace.integers(indices));
    Sizes strides = view.strides;
    while (strides.size() < shape.size())
      strides.insert(strides.begin(), 1);
    ArrayRef<int64_t> inner = ArrayRef(strides).take_back(shape.size());
    size_t lane = 0;
    trace.forEachIndex(shape, [&](ArrayRef<int64_t> index) {
      if (llvm::all_of(masks,
                       [&](Register mask) { return trace.truth(&mask[lane]); }))
        trace.accessAt(
            access, view,
            trace.forms.add(origin, static_cast<int64_t>(dot(index, inner))),
            &lanes[lane]);
      else if (others)
        trace.copy(others + lane, 1, &lanes[lane]);
      ++lane;
    });
  }

  void emit(Compiler &compiler) const {
    compiler.emit(
        [code = *this](Machine &machine) { return code.run(machine); });
    if (!offsets && !isCompressed)
      compiler.describe([code = *this](Trace &trace) { code.trace(trace); });
  }

  Access access;
  Shaped base;
  Indices indices;
  Register lanes;
  Sizes shape;
  Registers masks;
  /// For the lanes of a load that are masked off.
  const Cell *others = nullptr;
  const Cell *offsets = nullptr;
  unsigned offsetWidth = 0;
  /// The lanes that are on lie side by side.
  bool isCompressed = false;
};

template <bool IsCompressed, typename Op>
void compileMaskedLoad(Compiler &compiler, Op op) {
  LaneAccess code(compiler, Access::Read, op.getBase(),
                  compiler.indices(op.getIndices()), op);
  code.mask(compiler, op.getMask(), op.getPassThru());
  if (IsCompressed)
    code.compress(compiler);
  code.emit(compiler);
}

template <bool IsCompressed, typename Op>
void compileMaskedStore(Compiler &compiler, Op op) {
  LaneAccess code(compiler, Access::Write, op.getBase(),
                  compiler.indices(op.getIndices()), op.getValueToStore());
  code.mask(compiler, op.getMask());
  if (IsCompressed)
    code.compress(compiler);
  code.emit(compiler);
}

void compileGather(Compiler &compiler, vector::GatherOp op) {
  LaneAccess code(compiler, Access::Read, op.getBase(),
                  compiler.indices(op.getOffsets()), op);
  code.mask(compiler, op.getMask(), op.getPassThru());
  if (std::optional<Register> outer =
          std::exchange(compiler.mask, std::nullopt))
    code.masks.push_back(*outer);
  code.scatter(compiler, op.getIndices());
  code.emit(compiler);
}

void compileScatter(Compiler &compiler, vector::ScatterOp op) {
  LaneAccess code(compiler, Access::Write, op.getBase(),
                  compiler.indices(op.getOffsets()), op.getValueToStore(), op);
  code.mask(compiler, op.getMask());
  code.scatter(compiler, op.getIndices());
  code.emit(compiler);
}

void compileTypeCast(Compiler &compiler, vector::TypeCastOp op) {
  MemRefType type = op.getResultMemRefType();
  if (!type.hasStaticShape() || !op.getMemRefType().hasStaticShape())
    return compiler.refuse("a type cast of a dynamic shape");
  compiler.emit([type, in = compiler.use(op.getMemref()),
                 from = op.getMemRefType(),
                 out = compiler.define(op)](Machine &machine) {
    Descriptor memref;
    if (!memref.read(machine, in.cells, from))
      return false;
    memref.sizes = Sizes(type.getShape());
    memref.strides = stridesOf(memref.sizes);
    return memref.write(machine, out.cells, type);
  });
}

} // namespace

void emitVectorAccess(Compiler &compiler, Access access, Value memref,
                      const Indices &indices, Value vector) {
  if (isa<VectorType>(getElementTypeOrSelf(memref)))
    emitElementAccess(compiler, access, memref, indices,
                      access == Access::Read ? compiler.define(vector)
                                             : compiler.use(vector));
  else
    LaneAccess(compiler, access, memref, indices, vector).emit(compiler);
}

void addVectorAccesses(Handlers &handlers) {
  using namespace vector;
  handlers.on<LoadOp>([](Compiler &compiler, LoadOp op) {
    emitVectorAccess(compiler, Access::Read, op.getBase(),
                     compiler.indices(op.getIndices()), op);
  });
  handlers.on<StoreOp>([](Compiler &compiler, StoreOp op) {
    emitVectorAccess(compiler, Access::Write, op.getBase(),
                     compiler.indices(op.getIndices()), op.getValueToStore());
  });
  handlers.on<MaskedLoadOp>(compileMaskedLoad<false>);
  handlers.on<ExpandLoadOp>(compileMaskedLoad<true>);
  handlers.on<MaskedStoreOp>(compileMaskedStore<false>);
  handlers.on<CompressStoreOp>(compileMaskedStore<true>);
  handlers.on<GatherOp>(compileGather);
  handlers.on<ScatterOp>(compileScatter);
  handlers.on<TypeCastOp>(compileTypeCast);
}

} // namespace explorer::evaluate
