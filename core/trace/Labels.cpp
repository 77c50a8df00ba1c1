#include "trace/Labels.h"
#include "support/Payload.h"

#include "mlir/Dialect/Transform/IR/TransformOps.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace explorer {

/// The ops in the first region of `op`, less the start of their names that
/// they share with it.
static std::string patternsOf(Operation *op) {
  std::string prefix = op->getName().stripDialect().str() + ".";
  SmallVector<std::string> names;
  for (Operation &patterns : op->getRegion(0).getOps()) {
    StringRef name = patterns.getName().stripDialect();
    name.consume_front(prefix);
    names.push_back(name.str());
    if (auto toLLVM =
            dyn_cast<transform::ApplyToLLVMConversionPatternsOp>(patterns))
      names.back() += " " + toLLVM.getDialectName().str();
  }
  return llvm::join(names, ", ");
}

std::string detailOf(const Step &step) {
  if (step.pass)
    return step.anchor->getParentOp() ? titleOf(step.anchor) : "";
  Operation *op = step.transform;
  if (auto pass = dyn_cast<transform::ApplyRegisteredPassOp>(op))
    return pass.getPassName().str();
  if (auto sequence = dyn_cast<transform::NamedSequenceOp>(op))
    return ("@" + sequence.getSymName()).str();
  if (isa<transform::ApplyPatternsOp, transform::ApplyConversionPatternsOp>(op))
    return patternsOf(op);
  // Callees, and the names of the ops that it looks for.
  SmallVector<std::string> parts;
  for (StringRef name :
       {"target", "matcher", "matchers", "ops", "op_names", "op_name", "name"})
    if (Attribute attribute = op->getAttr(name))
      attribute.walk<WalkOrder::PreOrder>([&](Attribute part) {
        if (auto symbol = dyn_cast<SymbolRefAttr>(part)) {
          parts.push_back("@" + symbol.getLeafReference().str());
          return WalkResult::skip();
        }
        if (auto text = dyn_cast<StringAttr>(part))
          parts.push_back(text.str());
        return WalkResult::advance();
      });
  return llvm::join(parts, ", ");
}

std::string roundNameOf(const Step &step) {
  Operation *caller =
      step.transform && step.parent ? step.parent->transform : nullptr;
  if (isa_and_present<transform::AlternativesOp>(caller))
    return "alternative " +
           std::to_string(step.transform->getParentRegion()->getRegionNumber() +
                          1);
  if (isa_and_present<transform::ForeachOp>(caller))
    return "iteration " + std::to_string(step.round);
  if (isa_and_present<transform::ForeachMatchOp, transform::CollectMatchingOp>(
          caller))
    return "@" +
           SymbolTable::getSymbolName(step.transform->getParentOp()).str();
  return "";
}

Place placeOf(const Step &step, const Sources &sources) {
  if (step.transform)
    return sources.placeOf(step.transform->getLoc())
        .value_or(Place{"schedule"});
  if (step.parent)
    return placeOf(*step.parent, sources);
  StringRef all = sources.flags().str();
  StringRef flags = step.flags.value_or(all);
  StringRef name = step.name();
  for (size_t at = flags.find(name); at != StringRef::npos;
       at = flags.find(name, at + 1)) {
    StringRef before = flags.take_front(at).rtrim('-');
    StringRef after = flags.drop_front(at + name.size());
    if ((before.empty() || !llvm::isAlnum(before.back())) &&
        (after.empty() || (!llvm::isAlnum(after[0]) && after[0] != '-')))
      return sources.flags().placeOf(flags.begin() + at - all.begin());
  }
  return {"flags"};
}

} // namespace explorer
