#include "check/Promises.h"

#include "check/Changes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/VectorInterfaces.h"

using namespace mlir;

namespace explorer::check {
namespace {

using evaluate::Probe;
using record::Premise;

/// A probe, the sides of it that break a promise, and the words for that.
struct Witness {
  Operation *op;
  Probe probe;
  unsigned breaking;
  std::string sentence;
};

/// Compares each dynamic size that a new transfer spans with its vector's.
std::vector<Witness> watchSizes(Program &after, const Program &before,
                                bool mustMatch) {
  MLIRContext *context = after.module().getContext();
  context->loadDialect<arith::ArithDialect, memref::MemRefDialect,
                       tensor::TensorDialect>();
  // A slice is written into a tensor that may well be larger.
  bool skipsWrites = llvm::any_of(changedOps(before.module(), after.module()),
                                  llvm::IsaPred<tensor::InsertSliceOp>);
  std::vector<Witness> witnesses;
  for (Operation *op : changedOps(after.module(), before.module())) {
    auto transfer = dyn_cast<VectorTransferOpInterface>(op);
    if (!transfer ||
        (skipsWrites && transfer.getVector().getDefiningOp() != op))
      continue;
    bool isMasked =
        op->getParentOp()->getName().getStringRef() == "vector.mask";
    OpBuilder builder(isMasked ? op->getParentOp() : op);
    Value base = transfer.getBase();
    for (auto [index, lanes] :
         llvm::zip(transfer.getPermutationMap().getResults(),
                   withLanes({}, transfer.getVectorType()))) {
      auto dim = dyn_cast<AffineDimExpr>(index);
      if (!dim || !transfer.getShapedType().isDynamicDim(dim.getPosition()))
        continue;
      Location at = op->getLoc();
      Value size =
          isa<TensorType>(base.getType())
              ? tensor::DimOp::create(builder, at, base, dim.getPosition())
                    .getResult()
              : memref::DimOp::create(builder, at, base, dim.getPosition())
                    .getResult();
      Value limit = arith::ConstantIndexOp::create(builder, at, lanes);
      witnesses.push_back(
          {arith::SubIOp::create(builder, at, size, limit),
           {size, limit},
           Probe::TrueOrGreater | (mustMatch ? Probe::FalseOrLess : 0U),
           mustMatch ? "The input breaks the promise of "
                       "assume_dynamic_dims_match_vec_sizes, that a size is "
                       "exactly " +
                           std::to_string(lanes)
                     : "The input breaks the promise of vector_sizes, that a "
                       "size is at most " +
                           std::to_string(lanes)});
    }
  }
  return witnesses;
}

std::vector<Witness> watchBranches(Program &before, const Program &after,
                                   bool assumesThen) {
  std::vector<Witness> witnesses;
  for (Operation *op : changedOps(before.module(), after.module()))
    if (op->getName().getStringRef() == "scf.if")
      witnesses.push_back(
          {op,
           {op->getOperand(0)},
           assumesThen ? Probe::FalseOrLess : Probe::TrueOrGreater,
           "The input breaks the promise of take_assumed_branch, that the "
           "condition is " +
               std::string(assumesThen ? "true" : "false")});
  return witnesses;
}

} // namespace

std::optional<std::string> brokenPromise(const Program &original,
                                         const Version &before,
                                         const Version &after,
                                         const Trial &trial, uint64_t steps,
                                         uint64_t &cost) {
  if (const auto &own = trial.expected.promise)
    return ("The input breaks the promise of " +
            own->op->getName().getStringRef() + ", that " + own->promise)
        .str();
  if (after.premise == Premise::None)
    return std::nullopt;
  Program earlier(before, &original), later(after, &original);
  cost += earlier.cost() + later.cost();
  if (earlier.obstacle() || later.obstacle())
    return std::nullopt;
  bool isOfSizes = after.premise == Premise::SizesFit ||
                   after.premise == Premise::SizesMatch;
  Program &watched = isOfSizes ? later : earlier;
  std::vector<Witness> witnesses =
      isOfSizes
          ? watchSizes(later, earlier, after.premise == Premise::SizesMatch)
          : watchBranches(earlier, later, after.premise == Premise::Then);
  DenseMap<Operation *, Probe> probes;
  for (const Witness &witness : witnesses)
    probes[witness.op] = witness.probe;
  watched.watch(std::move(probes));
  Behaviour seen = watched.run(trial.input, steps, &trial.expected);
  cost += seen.cost;
  for (const Witness &witness : witnesses)
    if (seen.readings.lookup(witness.op).sides & witness.breaking)
      return witness.sentence;
  return std::nullopt;
}

} // namespace explorer::check
