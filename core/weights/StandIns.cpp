#include "weights/StandIns.h"
#include "weights/Constants.h"

using namespace mlir;

namespace explorer::weights {

/// Their properties and verifiers take a resource wherever they take data.
constexpr StringLiteral holders[] = {
    "arith.constant",   "tosa.const",        "tosa.variable",
    "memref.global",    "ml_program.global", "llvm.mlir.constant",
    "llvm.mlir.global",
};

static bool isHolder(Operation *op) {
  return !op->isRegistered() ||
         llvm::is_contained(holders, op->getName().getStringRef());
}

static ArrayRef<NamedAttribute> entriesOf(Attribute attributes) {
  auto dictionary = dyn_cast_if_present<DictionaryAttr>(attributes);
  return dictionary ? dictionary.getValue() : ArrayRef<NamedAttribute>();
}

bool takesStandIns(Operation *op, Attribute attributes) {
  auto holdsWeights = [](NamedAttribute entry) {
    return static_cast<bool>(asWeights(entry.getValue()));
  };
  return llvm::none_of(entriesOf(attributes), holdsWeights) || isHolder(op);
}

std::vector<Replaced> putStandIns(Operation *root,
                                  const OpPrintingFlags *flags) {
  std::vector<Replaced> replaced;
  if (!store().isModel())
    return replaced;
  DenseMap<Attribute, Attribute> standIns;
  root->walk([&](Operation *op) {
    if (!isHolder(op))
      return;
    for (NamedAttribute entry : llvm::concat<const NamedAttribute>(
             entriesOf(op->getPropertiesAsAttribute()),
             entriesOf(op->getRawDictionaryAttrs()))) {
      DenseIntOrFPElementsAttr dense = asWeights(entry.getValue());
      // A property hides an attribute of the same name.
      if (!dense || op->getAttr(entry.getName()) != dense ||
          (flags && (flags->shouldElideElementsAttr(dense) ||
                     !flags->shouldPrintElementsAttrWithHex(dense))))
        continue;
      Attribute &standIn = standIns[dense];
      if (!standIn)
        standIn =
            standInFor(dense.getType(), store().keep(dense.getRawData(), 0));
      replaced.push_back({op, entry});
      op->setAttr(entry.getName(), standIn);
    }
  });
  return replaced;
}

Shortened::Shortened(Operation *root)
    : naming(store().printsNames, true), replaced(putStandIns(root)) {}

Shortened::~Shortened() {
  for (auto [op, attribute] : replaced)
    op->setAttr(attribute.getName(), attribute.getValue());
}

} // namespace explorer::weights
