// A pass plugin. --mul-to-shift turns multiplications by a power of two into
// shifts.

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace shifts {

struct MulToShift : OpRewritePattern<arith::MulIOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(arith::MulIOp op,
                                PatternRewriter &rewriter) const override {
    APInt factor;
    if (!op.getType().isInteger() ||
        !matchPattern(op.getRhs(), m_ConstantInt(&factor)) ||
        !factor.isPowerOf2())
      return rewriter.notifyMatchFailure(op, "not by a power of two");
    Value bits = arith::ConstantIntOp::create(rewriter, op.getLoc(),
                                              op.getType(), factor.logBase2());
    rewriter.replaceOpWithNewOp<arith::ShLIOp>(op, op.getLhs(), bits);
    return success();
  }
};

struct ShiftsPass : PassWrapper<ShiftsPass, OperationPass<>> {
  StringRef getArgument() const override { return "mul-to-shift"; }

  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    patterns.add<MulToShift>(&getContext());
    if (failed(applyPatternsGreedily(getOperation(), std::move(patterns))))
      signalPassFailure();
  }
};

} // namespace shifts

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Shifts", "1",
          [] { PassRegistration<shifts::ShiftsPass>(); }};
}
