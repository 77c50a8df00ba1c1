// A dialect plugin. `units.kibi %x : i32` is 1024 times its operand, and
// --lower-units writes that with arith.

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"

using namespace mlir;

namespace units {

struct KibiOp : Op<KibiOp, OpTrait::OneResult, OpTrait::OneOperand,
                   OpTrait::SameOperandsAndResultType> {
  using Op::Op;
  static StringRef getOperationName() { return "units.kibi"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }

  static ParseResult parse(OpAsmParser &parser, OperationState &state) {
    OpAsmParser::UnresolvedOperand operand;
    Type type;
    return failure(parser.parseOperand(operand) ||
                   parser.parseColonType(type) ||
                   parser.resolveOperand(operand, type, state.operands) ||
                   parser.addTypeToList(type, state.types));
  }

  void print(OpAsmPrinter &printer) {
    printer << " " << getOperand() << " : " << getOperand().getType();
  }

  LogicalResult verify() {
    if (!getOperand().getType().isInteger())
      return emitOpError("counts whole things");
    return success();
  }
};

struct UnitsDialect : Dialect {
  explicit UnitsDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<UnitsDialect>()) {
    addOperations<KibiOp>();
  }

  static StringRef getDialectNamespace() { return "units"; }
};

struct LowerUnits : PassWrapper<LowerUnits, OperationPass<>> {
  StringRef getArgument() const override { return "lower-units"; }

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect>();
  }

  void runOnOperation() override {
    getOperation()->walk([](KibiOp op) {
      IRRewriter rewriter(op);
      Value count = op.getOperand();
      Value factor = arith::ConstantIntOp::create(rewriter, op.getLoc(),
                                                  count.getType(), 1024);
      rewriter.replaceOpWithNewOp<arith::MulIOp>(op, count, factor);
    });
  }
};

} // namespace units

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Units", "1", [](DialectRegistry *registry) {
            registry->insert<units::UnitsDialect>();
            PassRegistration<units::LowerUnits>();
          }};
}
