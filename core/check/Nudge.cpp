#include "check/Nudge.h"

#include "check/Values.h"

using namespace mlir;

namespace explorer::check {

constexpr int64_t mostNudged = 4096;

static DenseFPElementsAttr smallFloats(Attribute value) {
  auto dense = dyn_cast<DenseFPElementsAttr>(value);
  return dense && (dense.isSplat() || dense.size() <= mostNudged) ? dense
                                                                  : nullptr;
}

bool nudgeNewConstants(ModuleOp later, ModuleOp original) {
  DenseSet<APInt> old;
  auto magnitude = [](const APFloat &number) {
    return abs(number).bitcastToAPInt();
  };
  original.walk([&](Operation *op) {
    for (NamedAttribute named : op->getAttrDictionary())
      if (auto real = dyn_cast<FloatAttr>(named.getValue()))
        old.insert(magnitude(real.getValue()));
      else if (DenseFPElementsAttr dense = smallFloats(named.getValue()))
        for (auto [nth, number] : llvm::zip(llvm::seq(mostNudged), dense))
          old.insert(magnitude(number));
  });

  bool hasNudged = false;
  auto nudge = [&](APFloat number) {
    APInt bits = magnitude(number);
    bool looksRounded = 2 * bits.countr_zero() <
                        APFloat::semanticsPrecision(number.getSemantics());
    if (number.isFiniteNonZero() && looksRounded && !old.contains(bits)) {
      number.next(Random(bits.getRawData()[0]).below(2));
      hasNudged = true;
    }
    return number;
  };
  later.walk([&](Operation *op) {
    for (NamedAttribute named : op->getAttrDictionary())
      if (auto real = dyn_cast<FloatAttr>(named.getValue()))
        op->setAttr(named.getName(),
                    FloatAttr::get(real.getType(), nudge(real.getValue())));
      else if (DenseFPElementsAttr dense = smallFloats(named.getValue()))
        op->setAttr(
            named.getName(),
            dense.mapValues(dense.getElementType(), [&](const APFloat &number) {
              return nudge(number).bitcastToAPInt();
            }));
  });
  return hasNudged;
}

} // namespace explorer::check
