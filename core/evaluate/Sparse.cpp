// The ops of sparse_tensor whose meaning does not depend on what is stored.
#include "evaluate/Concat.h"
#include "evaluate/Formula.h"
#include "evaluate/Recipe.h"
#include "evaluate/SparseLevels.h"

#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// Makes the zeros of a tensor or a memref positive, with a sign that is open.
void emitUnsignedZeros(Compiler &compiler, Value shaped, bool dropsNaNs) {
  Type part = partOf(getElementTypeOrSelf(shaped));
  if (!semanticsOf(part))
    return;
  size_t parts = compiler.elementOf(shaped).cells;
  Recipe recipe(compiler, parts);
  Term in = recipe.variable(part);
  Term out = recipe.apply("fadd", {in, recipe.number(part, 0)},
                          AnyZero | (dropsNaNs ? NoNaN : 0));
  compiler.emit([=, tensor = compiler.use(shaped).tensor,
                 target = Shaped(compiler, shaped)](Machine &machine) {
    View view;
    return (!tensor || makeWritable(machine, *tensor)) &&
           target.open(machine, view) &&
           forEachIndex(machine, view.sizes, [&](ArrayRef<int64_t> index) {
             uint64_t offset = view.offsetOf(index);
             return view.load(machine, offset, in.cells) &&
                    recipe.run(machine, parts) &&
                    view.store(machine, offset, out.cells);
           });
  });
}

void compileSparseMove(Compiler &compiler, Operation *op) {
  compiler.move(compiler.take(op->getOperand(0)),
                compiler.define(op->getResult(0)));
}

void compileConvert(Compiler &compiler, sparse_tensor::ConvertOp op) {
  if (getElementTypeOrSelf(op.getSource()) != getElementTypeOrSelf(op))
    return compiler.refuse("a conversion to other elements");
  compileSparseMove(compiler, op);
}

void compileReinterpretMap(Compiler &compiler,
                           sparse_tensor::ReinterpretMapOp op) {
  compiler.emit([source = Shaped(compiler, op.getSource()),
                 before = Levels(compiler, encodingOf(op.getSource())),
                 after = Levels(compiler, encodingOf(op)), type = op.getType(),
                 out = compiler.define(op).tensor](Machine &machine) {
    View from;
    if (!source.open(machine, from) || !before.toLevels(machine, from))
      return false;
    Sizes shape = after.shapeFor(from.sizes);
    if (!requireShape(machine, shape, type) ||
        !makeTensor(machine, shape, *from.element, *out))
      return false;
    View to(*out, *from.element);
    return after.toLevels(machine, to) && from.copyTo(machine, to);
  });
}

void compileLvl(Compiler &compiler, sparse_tensor::LvlOp op) {
  compiler.emit([source = Shaped(compiler, op.getSource()),
                 levels = Levels(compiler, encodingOf(op.getSource())),
                 level = compiler.use(op.getIndex()),
                 out = compiler.define(op)](Machine &machine) {
    View view;
    if (!source.open(machine, view) || !levels.toLevels(machine, view) ||
        !machine.require(*level) ||
        !requireIndex(machine, level->index(),
                      static_cast<int64_t>(view.sizes.size())))
      return false;
    *out = cellOf(view.sizes[level->bits]);
    return true;
  });
}

void compileTranslate(Compiler &compiler, sparse_tensor::CrdTranslateOp op) {
  AffineMap map =
      op.getDirection() == sparse_tensor::CrdTransDirectionKind::dim2lvl
          ? op.getEncoder().getDimToLvl()
          : op.getEncoder().getLvlToDim();
  if (!map || map.getNumSymbols() > 0)
    return compiler.refuse("this level map");
  compiler.emit([formula = Formula(map, compiler.indices(op.getInCrds())),
                 out = compiler.define(op.getResults())](Machine &machine) {
    if (!formula.evaluate(machine))
      return false;
    for (auto [result, cell] : llvm::zip(out, formula.results()))
      *result = cell;
    return true;
  });
}

/// The buffers of the values, of which are filled, and of their coordinates.
void compileExpand(Compiler &compiler, sparse_tensor::ExpandOp op) {
  Registers out = compiler.define(op.getResults());
  *out.back() = {};
  compiler.emit([op, out, source = Shaped(compiler, op.getTensor()),
                 levels = Levels(compiler, encodingOf(op.getTensor()))](
                    Machine &machine) {
    View view;
    if (!source.open(machine, view) || !levels.toLevels(machine, view))
      return false;
    std::vector<Cell> zero(view.element->cells);
    return llvm::all_of(llvm::seq(3), [&](int nth) {
      Type type = op->getResult(nth).getType();
      Descriptor memref;
      return memref.allocate(machine, type, view.sizes.back(), Memory::Heap) &&
             memref.write(machine, out[nth].cells, type) &&
             View(machine, memref,
                  *machine.layouts.find(getElementTypeOrSelf(type)))
                 .fill(machine, zero.data());
    });
  });
}

void compileCompress(Compiler &compiler, sparse_tensor::CompressOp op) {
  compiler.emit([values = Shaped(compiler, op.getValues()),
                 filled = Shaped(compiler, op.getFilled()),
                 added = Shaped(compiler, op.getAdded()),
                 count = compiler.use(op.getCount()),
                 outer = compiler.indices(op.getLvlCoords()),
                 levels = Levels(compiler, encodingOf(op.getTensor())),
                 tensor = Shaped(compiler, op.getTensor(), op.getResult())](
                    Machine &machine) {
    View from, flags, list, to;
    Sizes at;
    if (!values.open(machine, from) || !filled.open(machine, flags) ||
        !added.open(machine, list) || !tensor.open(machine, to) ||
        !levels.toLevels(machine, to) || !outer.read(machine, at) ||
        !machine.require(*count))
      return false;
    std::vector<Cell> element(to.element->cells), zero(element);
    at.push_back(0);
    return forEachIndex(machine, count->index(), [&](ArrayRef<int64_t> nth) {
      Cell last;
      if (!list.load(machine, list.offsetOf(nth), &last) ||
          !machine.require(last))
        return false;
      at.back() = last.index();
      return requireIndex(machine, at, to.sizes) &&
             from.load(machine, from.offsetOf(at.back()), element.data()) &&
             to.store(machine, to.offsetOf(at), element.data()) &&
             from.store(machine, from.offsetOf(at.back()), zero.data()) &&
             flags.store(machine, flags.offsetOf(at.back()), zero.data());
    });
  });
}

} // namespace

bool isSparse(Type type) {
  return bool(sparse_tensor::getSparseTensorEncoding(type));
}

bool coversEncoding(RankedTensorType type) {
  SparseEncoding encoding = sparse_tensor::getSparseTensorEncoding(type);
  return !encoding || !encoding.getExplicitVal();
}

void allowSkippedZeros(Compiler &compiler, Operation *op) {
  bool readsSparse = llvm::any_of(op->getOperandTypes(), isSparse);
  if (compiler.hasStopped() ||
      (!readsSparse && llvm::none_of(op->getResultTypes(), isSparse)))
    return;
  // These copy entry by entry, and a negative zero is no entry.
  if (isa<sparse_tensor::ConvertOp, sparse_tensor::ConcatenateOp,
          tensor::CollapseShapeOp, tensor::ExpandShapeOp, tensor::ReshapeOp,
          tensor::PadOp>(op))
    return emitUnsignedZeros(compiler, op->getResult(0), /*dropsNaNs=*/false);
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  if (!readsSparse || (!structured && !op->hasTrait<OpTrait::Elementwise>()))
    return;
  for (Value result : op->getResults())
    emitUnsignedZeros(compiler, result, /*dropsNaNs=*/true);
  if (structured && op->getNumResults() == 0)
    for (Value buffer : structured.getDpsInits())
      emitUnsignedZeros(compiler, buffer, /*dropsNaNs=*/true);
}

void addSparse(Handlers &handlers) {
  addSparseRegions(handlers);
  addSparseStorage(handlers);
  handlers.on({"sparse_tensor.reorder_coo"}, compileSparseMove);
  handlers.on({"sparse_tensor.load"}, compileSparseMove);
  handlers.on<sparse_tensor::CompressOp>(compileCompress);
  handlers.on<sparse_tensor::ConvertOp>(compileConvert);
  handlers.on<sparse_tensor::CrdTranslateOp>(compileTranslate);
  handlers.on<sparse_tensor::ExpandOp>(compileExpand);
  handlers.on<sparse_tensor::LvlOp>(compileLvl);
  handlers.on<sparse_tensor::ReinterpretMapOp>(compileReinterpretMap);
  handlers.on<sparse_tensor::ConcatenateOp>(
      [](Compiler &compiler, sparse_tensor::ConcatenateOp op) {
        emitConcat(compiler, op, op.getDimension());
      });
}

} // namespace explorer::evaluate
