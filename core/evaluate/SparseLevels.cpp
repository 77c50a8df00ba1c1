#include "evaluate/SparseLevels.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using sparse_tensor::LevelFormat;
using sparse_tensor::LevelType;

namespace explorer::evaluate {
namespace {

constexpr unsigned longestSearch = 8;

bool isFreeOfZeros(Value tensor, unsigned depth) {
  if (!encodingOf(tensor) || encodingOf(tensor).isAllDense())
    return true;
  if (depth == longestSearch)
    return false;
  if (auto argument = dyn_cast<BlockArgument>(tensor)) {
    auto function = dyn_cast<func::FuncOp>(argument.getOwner()->getParentOp());
    if (!function || !argument.getOwner()->isEntryBlock())
      return false;
    auto uses = function.getSymbolUses(function->getParentOp());
    return uses && llvm::all_of(*uses, [&](const SymbolTable::SymbolUse &use) {
             auto call = dyn_cast<func::CallOp>(use.getUser());
             return call &&
                    isFreeOfZeros(call.getOperand(argument.getArgNumber()),
                                  depth + 1);
           });
  }
  Operation *op = tensor.getDefiningOp();
  if (auto call = dyn_cast<func::CallOp>(op)) {
    auto callee = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
        op, call.getCalleeAttr());
    return callee && callee.getBody().hasOneBlock() &&
           isa<func::ReturnOp>(callee.front().back()) &&
           isFreeOfZeros(callee.front().back().getOperand(
                             cast<OpResult>(tensor).getResultNumber()),
                         depth + 1);
  }
  StringRef name = op->getName().getStringRef();
  if (name == "tensor.empty")
    return true;
  if (name == "tensor.cast" || name == "sparse_tensor.reinterpret_map")
    return isFreeOfZeros(op->getOperand(0), depth + 1);
  if (name != "sparse_tensor.convert")
    return false;
  // A conversion keeps the zeros of a dense level, and those that a sparse
  // constant lists.
  Value source = op->getOperand(0);
  if (SparseEncoding from = encodingOf(source))
    return from.getLvlTypes().back().hasSparseSemantic() &&
           isFreeOfZeros(source, depth + 1);
  Operation *maker = source.getDefiningOp();
  auto listed =
      maker ? maker->getAttrOfType<SparseElementsAttr>("value") : nullptr;
  return !listed ||
         !llvm::is_contained(listed.getValues().getValues<Attribute>(),
                             Builder(op).getZeroAttr(listed.getElementType()));
}

/// Stores the entries in a range, whose coordinates before `level` are `at`.
bool storeLevel(Machine &machine, ArrayRef<LevelType> types, const Sizes &sizes,
                ArrayRef<Sizes> nonzeros, Sizes &at, SparseArrays &arrays) {
  size_t level = at.size();
  if (level == types.size()) {
    arrays.entries.push_back(at);
    return machine.spend(64);
  }
  LevelType type = types[level];
  bool isDense = type.isa<LevelFormat::Dense>();
  std::vector<int64_t> &coordinates = arrays.coordinates[level];
  int64_t count = 0;
  for (; isDense ? count < sizes[level] : !nonzeros.empty(); ++count) {
    at.push_back(isDense ? count : nonzeros.front()[level]);
    ArrayRef<Sizes> below = isUniqueLT(type)
                                ? nonzeros.take_while([&](const Sizes &entry) {
                                    return entry[level] == at.back();
                                  })
                                : nonzeros.take_front();
    nonzeros = nonzeros.drop_front(below.size());
    if (!isDense)
      coordinates.push_back(at.back());
    if (!machine.spend(4) ||
        !storeLevel(machine, types, sizes, below, at, arrays))
      return false;
    at.pop_back();
  }
  if (type.isa<LevelFormat::Compressed>())
    arrays.positions[level].push_back(static_cast<int64_t>(coordinates.size()));
  return !type.isa<LevelFormat::Singleton>() || count == 1 ||
         machine.fail(Fault::InvalidOperand,
                      "a singleton level has " + Twine(count) + " entries");
}

} // namespace

bool readNonzero(Machine &machine, Register element, bool &isNonzero) {
  isNonzero = llvm::any_of(element, [](Cell part) { return part.bits != 0; });
  return llvm::all_of(element,
                      [&](Cell part) { return machine.require(part); });
}

bool storesNoZeros(Value tensor) { return isFreeOfZeros(tensor, 0); }

bool requireKnownEntries(Compiler &compiler, Operation *op, Value tensor) {
  if (!storesNoZeros(tensor))
    compiler.refuse(op->getName().getStringRef() +
                    " of a tensor that may store zeros");
  return !compiler.hasStopped();
}

Levels::Levels(Compiler &compiler, SparseEncoding encoding)
    : encoding(encoding) {
  AffineMap map = encoding.getDimToLvl();
  if (!map.isPermutation() && !sparse_tensor::isBlockSparsity(map)) {
    compiler.refuse("the level map " + textOf(map));
    return;
  }
  for (AffineExpr result : map.getResults()) {
    Level level{0, 1, 0};
    if (auto binary = dyn_cast<AffineBinaryOpExpr>(result)) {
      (result.getKind() == AffineExprKind::Mod ? level.block : level.unit) =
          cast<AffineConstantExpr>(binary.getRHS()).getValue();
      result = binary.getLHS();
    }
    level.dimension = cast<AffineDimExpr>(result).getPosition();
    levels.push_back(level);
  }
}

Levels Levels::stored(Compiler &compiler, SparseEncoding encoding) {
  ArrayRef<LevelType> types = encoding.getLvlTypes();
  bool isCovered = !encoding.isSlice() && encoding.isAllOrdered();
  for (LevelType type : types)
    isCovered &= type.isa<LevelFormat::Dense, LevelFormat::Compressed,
                          LevelFormat::Singleton>() &&
                 (isUniqueLT(type) || types.back().hasSparseSemantic());
  if (!isCovered)
    compiler.refuse("the storage of " + textOf(encoding));
  return {compiler, encoding};
}

bool Levels::toLevels(Machine &machine, View &view) const {
  Sizes sizes, strides;
  for (auto [dimension, unit, block] : levels) {
    if (view.sizes[dimension] % unit != 0)
      return machine.fail(Fault::ShapeMismatch,
                          "the blocks do not divide " + listOf(view.sizes));
    sizes.push_back(block ? block : view.sizes[dimension] / unit);
    strides.push_back(times(view.strides[dimension], unit));
  }
  view.sizes = sizes;
  view.strides = strides;
  return true;
}

Sizes Levels::toDimensions(ArrayRef<int64_t> coordinates) const {
  Sizes index(encoding.getDimRank());
  for (auto [level, at] : llvm::zip(levels, coordinates))
    index[level.dimension] += times(at, level.unit);
  return index;
}

Sizes Levels::shapeFor(ArrayRef<int64_t> sizes) const {
  Sizes shape(encoding.getDimRank(), 1);
  for (auto [level, size] : llvm::zip(levels, sizes))
    shape[level.dimension] = times(shape[level.dimension], size);
  return shape;
}

bool Levels::store(Machine &machine, const View &view,
                   SparseArrays &arrays) const {
  std::vector<Sizes> nonzeros;
  SmallVector<Cell, 2> element(view.element->cells);
  Sizes at;
  arrays.positions.assign(levels.size(), {0});
  arrays.coordinates.assign(levels.size(), {});
  return forEachIndex(
             machine, view.sizes,
             [&](ArrayRef<int64_t> index) {
               bool isNonzero = false;
               if (!view.load(machine, view.offsetOf(index), element.data()) ||
                   !readNonzero(machine, {element.data(), element.size()},
                                isNonzero))
                 return false;
               if (isNonzero)
                 nonzeros.emplace_back(index);
               return machine.spend(isNonzero ? 64 : 2);
             }) &&
         storeLevel(machine, encoding.getLvlTypes(), view.sizes, nonzeros, at,
                    arrays);
}

} // namespace explorer::evaluate
