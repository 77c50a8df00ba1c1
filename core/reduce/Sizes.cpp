// Reductions of numbers: shapes, trip counts, tile sizes and the like.

#include "reduce/Reductions.h"
#include "reduce/Values.h"
#include "support/Payload.h"

#include "mlir/IR/AffineMap.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

#include <map>

using namespace mlir;

namespace explorer::reduce {

using NumberMap = function_ref<int64_t(int64_t)>;

/// Never 0, which brings failures of its own. A large number does not go down
/// one by one.
static int64_t lowered(int64_t number, unsigned variant) {
  const int64_t ways[waysToLower] = {1, 2, number / 2, number - (number <= 8)};
  return ways[variant % waysToLower];
}

/// `change` sees the integers above 1.
static Attribute mapIntegers(Attribute attribute, NumberMap change) {
  MLIRContext *context = attribute.getContext();
  auto ofNumber = [&](int64_t number) {
    return number > 1 ? change(number) : number;
  };
  auto ofBits = [&](const APInt &bits) {
    std::optional<int64_t> number = bits.trySExtValue();
    return number > 1 ? APInt(bits.getBitWidth(), change(*number)) : bits;
  };
  if (auto integer = dyn_cast<IntegerAttr>(attribute))
    return IntegerAttr::get(integer.getType(), ofBits(integer.getValue()));
  if (auto array = dyn_cast<DenseI64ArrayAttr>(attribute))
    return DenseI64ArrayAttr::get(
        context, llvm::map_to_vector(array.asArrayRef(), ofNumber));
  if (auto array = dyn_cast<ArrayAttr>(attribute))
    return ArrayAttr::get(context,
                          llvm::map_to_vector(array, [&](Attribute item) {
                            return mapIntegers(item, change);
                          }));
  if (auto dense = dyn_cast<DenseIntElementsAttr>(attribute);
      dense && dense.getElementType().isIndex())
    return dense.mapValues(dense.getElementType(), ofBits);
  auto bound = dyn_cast<AffineMapAttr>(attribute);
  if (!bound)
    return attribute;
  AffineMap map = bound.getValue();
  auto results = llvm::map_to_vector(map.getResults(), [&](AffineExpr result) {
    auto constant = dyn_cast<AffineConstantExpr>(result);
    return constant
               ? getAffineConstantExpr(ofNumber(constant.getValue()), context)
               : result;
  });
  return AffineMapAttr::get(
      AffineMap::get(map.getNumDims(), map.getNumSymbols(), results, context));
}

static void mapIntegersOf(Operation *op, NumberMap change) {
  for (NamedAttribute attribute : op->getAttrDictionary())
    if (Attribute changed = mapIntegers(attribute.getValue(), change);
        changed != attribute.getValue())
      op->setAttr(attribute.getName(), changed);
}

void lowerNumbers(Piece piece, Picker &picker) {
  piece.walk([&](Operation *op) {
    if (op->hasTrait<OpTrait::ConstantLike>() || isa<LoopLikeOpInterface>(op) ||
        isSchedule(op))
      mapIntegersOf(op, [&](int64_t number) {
        return picker.picks() ? lowered(number, picker.variant) : number;
      });
  });
}

/// A smaller constant, which has the first elements of this one if it can.
static Attribute cropped(ElementsAttr elements, ShapedType type) {
  auto dense = dyn_cast<DenseIntOrFPElementsAttr>(elements);
  if (!dense)
    return oneOf(type) ? Attribute(oneOf(type)) : elements;
  if (dense.isSplat())
    return dense.resizeSplat(type);
  auto first = dense.value_begin<Attribute>();
  return DenseElementsAttr::get(
      type, SmallVector<Attribute>(first, first + type.getNumElements()));
}

static void mapSizes(Operation *root, NumberMap change) {
  auto resized = [&](ShapedType type) -> ShapedType {
    if (!isa<RankedTensorType, MemRefType, VectorType>(type))
      return type;
    return type.clone(llvm::map_to_vector(type.getShape(), [&](int64_t size) {
      return size > 1 ? change(size) : size;
    }));
  };
  AttrTypeReplacer replacer;
  replacer.addReplacement(
      [&](ShapedType type) -> Type { return resized(type); });
  replacer.addReplacement([&](ElementsAttr elements) {
    ShapedType type = resized(elements.getShapedType());
    return std::pair(type == elements.getType() ? elements
                                                : cropped(elements, type),
                     WalkResult::skip());
  });
  replacer.recursivelyReplaceElementsIn(root, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

void lowerSizes(Piece piece, Picker &picker) {
  std::map<int64_t, int64_t> sizes;
  mapSizes(piece.root, [&](int64_t size) { return sizes[size] = size; });
  for (auto &[size, smaller] : sizes)
    if (picker.picks())
      smaller = lowered(size, picker.variant);
  auto change = [&](int64_t number) {
    auto found = sizes.find(number);
    return found == sizes.end() ? number : found->second;
  };
  mapSizes(piece.root, change);
  if (picker.variant < waysToLower)
    piece.walk([&](Operation *op) { mapIntegersOf(op, change); });
}

} // namespace explorer::reduce
