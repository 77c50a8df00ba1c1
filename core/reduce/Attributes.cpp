// Reductions of what ops say about themselves.

#include "reduce/Reductions.h"
#include "reduce/Values.h"
#include "reduce/Workshop.h"

using namespace mlir;

namespace explorer::reduce {

void dropAttributes(Piece piece, Picker &picker) {
  auto drop = [&](Operation *op) {
    for (NamedAttribute attribute : op->getAttrDictionary())
      if (!llvm::is_contained({"function_type", "operandSegmentSizes"},
                              attribute.getName().strref()) &&
          picker.picks())
        op->removeAttr(attribute.getName());
  };
  drop(piece.root);
  piece.walk(drop);
}

void dropLocations(Piece piece, Picker &picker) {
  Location nowhere = UnknownLoc::get(piece.root->getContext());
  changeLocations(piece.root, [&](Location location) {
    return location != nowhere && picker.picks() ? nowhere : location;
  });
}

void flattenConstants(Piece piece, Picker &picker) {
  piece.walk([&](Operation *op) {
    for (NamedAttribute attribute : op->getAttrDictionary()) {
      auto elements = dyn_cast<ElementsAttr>(attribute.getValue());
      auto dense = dyn_cast<DenseIntOrFPElementsAttr>(attribute.getValue());
      if (!elements || (dense && (dense.isSplat() || dense.empty())) ||
          !picker.picks())
        continue;
      Attribute flat = oneOf(elements.getType());
      if (dense && picker.variant == 0)
        flat = DenseElementsAttr::get(dense.getType(),
                                      *dense.value_begin<Attribute>());
      if (flat)
        op->setAttr(attribute.getName(), flat);
    }
  });
}

} // namespace explorer::reduce
