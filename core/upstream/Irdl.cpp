#include "upstream/Irdl.h"
#include "upstream/Private.h"
#include "upstream/Wrap.h"

#include "mlir/Dialect/IRDL/IR/IRDL.h"
#include "mlir/Dialect/IRDL/IRDLVerifiers.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace explorer::upstream {

/// A plain mlir-opt in a native process verifies on many threads.
static thread_local IrdlCheck *check = nullptr;

const IrdlCheck *currentIrdlCheck() { return check; }

static IrdlCheck::Place placeOf(Operation *op) {
  return {op->getName().getStringRef(), op->getLoc(), op->hasOneUse()};
}

namespace {
class FollowedConstraint : public irdl::Constraint {
public:
  FollowedConstraint(std::unique_ptr<irdl::Constraint> real, Operation *op)
      : real(std::move(real)), place(placeOf(op)) {}

  LogicalResult verify(function_ref<InFlightDiagnostic()> emitError,
                       Attribute value,
                       irdl::ConstraintVerifier &verifier) const override {
    if (!check)
      return real->verify(emitError, value, verifier);
    check->open.push_back(place);
    LogicalResult result = real->verify(emitError, value, verifier);
    check->open.pop_back();
    if (succeeded(result))
      check->bound.emplace_back(place, value);
    return result;
  }

private:
  std::unique_ptr<irdl::Constraint> real;
  IrdlCheck::Place place;
};
} // namespace

/// The loader gets each constraint through this op's interface. It is in the
/// same library, out of the linker's reach, so the interface's table is
/// changed.
template <typename Op>
static void followConstraints(MLIRContext *context) {
  using Interface = irdl::VerifyConstraintInterface;
  OperationName(Op::getOperationName(), context)
      .getInterface<Interface>()
      ->getVerifier =
      [](const Interface::Concept *, Operation *op, ArrayRef<Value> values,
         const auto &types,
         const auto &attributes) -> std::unique_ptr<irdl::Constraint> {
    auto real = cast<Op>(op).getVerifier(values, types, attributes);
    return real ? std::make_unique<FollowedConstraint>(std::move(real), op)
                : nullptr;
  };
}

template <typename Verifier>
static void followVerifier(Verifier &verifier, std::string subject,
                           Operation *definition) {
  SmallVector<IrdlCheck::Place> body;
  for (Operation &op : definition->getRegion(0).getOps())
    body.push_back(placeOf(&op));
  verifier = [real = std::move(verifier), subject = std::move(subject), body,
              location = definition->getLoc()](auto... arguments) {
    IrdlCheck own{subject, location, body, {}, {}};
    llvm::SaveAndRestore underWay(check, &own);
    return real(arguments...);
  };
}

static void followDialect(irdl::DialectOp source) {
  MLIRContext *context = source.getContext();
  auto *dialect =
      cast<ExtensibleDialect>(context->getLoadedDialect(source.getName()));
  std::string prefix = source.getName().str() + ".";
  for (auto type : source.getOps<irdl::TypeOp>())
    followVerifier(verifierOf(*dialect->lookupTypeDefinition(type.getName())),
                   "!" + prefix + type.getName().str(), type);
  for (auto attribute : source.getOps<irdl::AttributeOp>())
    followVerifier(
        verifierOf(*dialect->lookupAttrDefinition(attribute.getName())),
        "#" + prefix + attribute.getName().str(), attribute);
  for (auto op : source.getOps<irdl::OperationOp>()) {
    std::string name = prefix + op.getName().str();
    DynamicOpDefinition &definition =
        dynamicDefinitionOf(OperationName(name, context));
    followVerifier(verifierOf(definition), name, op);
    // Upstream's fails without a word.
    definition.setParseFn([name](OpAsmParser &parser, OperationState &) {
      return ParseResult(
          parser.emitError(parser.getNameLoc())
          << "is defined in IRDL, so it has only the generic form: \"" << name
          << "\"(operands) : (types) -> (types)");
    });
  }
}

EXPLORER_WRAP(LoadIrdl, "_ZN4mlir4irdl12loadDialectsENS_8ModuleOpE",
              LogicalResult, ModuleOp);
LogicalResult wrapLoadIrdl(ModuleOp module) {
  MLIRContext *context = module.getContext();
  context->loadDialect<irdl::IRDLDialect>();
  followConstraints<irdl::IsOp>(context);
  followConstraints<irdl::BaseOp>(context);
  followConstraints<irdl::ParametricOp>(context);
  followConstraints<irdl::AnyOp>(context);
  followConstraints<irdl::AnyOfOp>(context);
  followConstraints<irdl::AllOfOp>(context);
  if (failed(realLoadIrdl(module)))
    return failure();
  module.walk(followDialect);
  return success();
}

} // namespace explorer::upstream
