// Races on tensors. Only a shared output of an scf.forall can have one. Taking
// a slice of it reads nothing yet: the ops that use the slice's elements do.
#include "evaluate/Parallel.h"
#include "evaluate/View.h"

#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// A slice of a slice, and so on, of a shared output.
struct SharedPart {
  struct Step {
    SliceOperands operands;
    llvm::SmallBitVector dropped;
  };

  Value argument;
  Tensor *tensor;
  const Layout *element;
  std::vector<Step> steps;
};

std::optional<SharedPart> findSharedPart(Compiler &compiler, Value value) {
  if (auto cast = value.getDefiningOp<tensor::CastOp>())
    return findSharedPart(compiler, cast.getSource());
  if (auto slice = value.getDefiningOp<tensor::ExtractSliceOp>()) {
    std::optional<SharedPart> part =
        findSharedPart(compiler, slice.getSource());
    if (part)
      part->steps.push_back({{compiler, slice}, slice.getDroppedDims()});
    return part;
  }
  if (!isa<BlockArgument>(value) || !isa<TensorType>(value.getType()) ||
      !isa<scf::ForallOp>(value.getParentBlock()->getParentOp()) ||
      !compiler.use(value).tensor)
    return std::nullopt;
  return SharedPart{value, compiler.use(value).tensor,
                    &compiler.elementOf(value)};
}

/// A box of elements, which may reach past the end. With no corner, it is all.
struct ElementBox {
  Indices corner;
  Sizes sizes;
};

/// False if the op will fail, which is for the op itself to report.
bool locate(const SharedPart &part, const ElementBox &box, View &view) {
  Meter aside;
  view.sizes = part.tensor->shape;
  view.strides = stridesOf(view.sizes);
  for (int64_t &stride : view.strides)
    stride = times(stride, part.element->bytes);
  for (const auto &[operands, dropped] : part.steps) {
    Slice slice;
    if (!operands.read(aside, slice) || !view.narrow(aside, slice))
      return false;
    for (size_t dim = view.sizes.size(); dim-- > 0;)
      if (dropped[dim]) {
        view.sizes.erase(&view.sizes[dim]);
        view.strides.erase(&view.strides[dim]);
      }
  }
  Sizes corner;
  if (!box.corner.read(aside, corner) ||
      !requireIndex(aside, corner, view.sizes))
    return false;
  view.origin = view.offsetOf(corner);
  for (auto [size, first, wanted] : llvm::zip(view.sizes, corner, box.sizes))
    size = std::min(size - first, wanted);
  return true;
}

void emitTouch(Compiler &compiler, const SharedPart &part, Access access,
               const ElementBox &box = {}) {
  compiler.emit([=](Machine &machine) {
    Shadow *shadow = machine.races.sharedOutputs.lookup(part.argument);
    View view;
    if (!shadow || !locate(part, box, view))
      return true;
    if (access == Access::Write) {
      if (!makeWritable(machine, *part.tensor))
        return false;
      shadow->storage = part.tensor->storage.get();
    }
    return machine.races.touch(*shadow, 0, access, view.origin,
                               part.element->bytes, view.sizes, view.strides);
  });
}

/// What an op is sure to read of a tensor.
std::optional<ElementBox> findBox(Compiler &compiler, OpOperand &operand) {
  Operation *op = operand.getOwner();
  if (auto structured = dyn_cast<linalg::LinalgOp>(op)) {
    if (structured.payloadUsesValueFromOperand(&operand) &&
        structured.getMatchingIndexingMap(&operand).isProjectedPermutation())
      return ElementBox();
    return std::nullopt;
  }
  if (operand.getOperandNumber() != 0)
    return std::nullopt;
  if (isa<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp, tensor::PadOp>(
          op))
    return ElementBox();
  if (auto extract = dyn_cast<tensor::ExtractOp>(op))
    return ElementBox{compiler.indices(extract.getIndices()),
                      Sizes(extract.getIndices().size(), 1)};
  auto read = dyn_cast<vector::TransferReadOp>(op);
  if (!read || read.getMask() || compiler.mask)
    return std::nullopt;
  ElementBox box{compiler.indices(read.getIndices()),
                 Sizes(read.getIndices().size(), 1)};
  Sizes lanes = shapeOf(read.getVectorType());
  for (auto [result, size] :
       llvm::zip(read.getPermutationMap().getResults(), lanes))
    if (auto dim = dyn_cast<AffineDimExpr>(result))
      box.sizes[dim.getPosition()] = size;
  return box;
}

} // namespace

void watchSharedOutputs(Compiler &compiler, Operation *op) {
  if (isa<tensor::ExtractSliceOp, tensor::CastOp>(op))
    return;
  for (OpOperand &operand : op->getOpOperands())
    if (std::optional<SharedPart> part =
            findSharedPart(compiler, operand.get()))
      if (std::optional<ElementBox> box = findBox(compiler, operand))
        emitTouch(compiler, *part, Access::Read, *box);
  if (auto insert = dyn_cast<tensor::ParallelInsertSliceOp>(op))
    if (std::optional<SharedPart> part =
            findSharedPart(compiler, insert.getDest())) {
      part->steps.push_back({{compiler, insert}, insert.getDroppedDims()});
      emitTouch(compiler, *part, Access::Write);
    }
}

} // namespace explorer::evaluate
