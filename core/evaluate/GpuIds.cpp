// Where a thread is in its grid. Outside a kernel it is the only one.
#include "evaluate/Accesses.h"
#include "evaluate/Gpu.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// The first five are in the order of a gpu.launch's arguments.
enum class Quantity : uint8_t {
  BlockId,
  ThreadId,
  GridSize,
  BlockSize,
  ClusterId,
  ClusterSize,
  Clusters,
  BlockInCluster,
  GlobalId,
  SubgroupId,
  Subgroups,
  LaneId,
  SubgroupSize,
};

int64_t measure(Quantity quantity, size_t dim, const GpuBlock &block,
                uint64_t thread) {
  switch (quantity) {
  case Quantity::BlockId:
    return block.id[dim];
  case Quantity::ThreadId:
    return positionOf(thread, block.size)[dim];
  case Quantity::GridSize:
    return block.gridSize[dim];
  case Quantity::BlockSize:
    return block.size[dim];
  case Quantity::ClusterId:
    return block.id[dim] / block.clusterSize[dim];
  case Quantity::ClusterSize:
    return block.clusterSize[dim];
  case Quantity::Clusters:
    return llvm::divideCeilSigned(block.gridSize[dim], block.clusterSize[dim]);
  case Quantity::BlockInCluster:
    return block.id[dim] % block.clusterSize[dim];
  case Quantity::GlobalId:
    return (block.id[dim] * block.size[dim]) +
           positionOf(thread, block.size)[dim];
  case Quantity::SubgroupId:
    return static_cast<int64_t>(thread / subgroupSize);
  case Quantity::Subgroups:
    return static_cast<int64_t>(
        llvm::divideCeil(countOf(block.size), subgroupSize));
  case Quantity::LaneId:
    return static_cast<int64_t>(thread % subgroupSize);
  case Quantity::SubgroupSize:
    return subgroupSize;
  }
  llvm_unreachable("not a quantity");
}

bool isSize(Quantity quantity) {
  return llvm::is_contained({Quantity::GridSize, Quantity::BlockSize,
                             Quantity::ClusterSize, Quantity::Clusters,
                             Quantity::Subgroups, Quantity::SubgroupSize},
                            quantity);
}

bool isByThread(Quantity quantity) {
  return llvm::is_contained({Quantity::ThreadId, Quantity::GlobalId,
                             Quantity::SubgroupId, Quantity::LaneId},
                            quantity);
}

/// The block of a function that is not launched.
GpuBlock assumeBlock(Operation *op) {
  GpuBlock block;
  if (auto function = op->getParentOfType<FunctionOpInterface>())
    for (bool ofGrid : {true, false})
      for (auto [size, known] : llvm::zip(ofGrid ? block.gridSize : block.size,
                                          knownSizesOf(function, ofGrid)))
        size = std::max(known, 1);
  return block;
}

void emitQuantity(Compiler &compiler, Operation *op, Quantity quantity,
                  size_t dim, Register out) {
  auto bound = op->getAttrOfType<IntegerAttr>("upper_bound");
  compiler.emit([=, assumed = assumeBlock(op),
                 most = bound ? bound.getInt() - !isSize(quantity)
                              : INT64_MAX](Machine &machine) {
    if (isByThread(quantity) && machine.team &&
        machine.team->kind == TeamKind::Forall)
      return machine.unsupported(
          "an id among threads that are not yet mapped is not supported");
    Team *team = findGpuTeam(machine);
    *out = cellOf(
        team ? measure(quantity, dim, *team->block, team->current->number)
             : measure(quantity, dim, assumed, 0));
    if (out->index() <= most)
      return true;
    if (quantity >= Quantity::SubgroupId)
      return machine.unsupported("a subgroup of other than " +
                                 Twine(subgroupSize) +
                                 " lanes is not supported");
    return machine.fail(Fault::InvalidOperand,
                        Twine(out->index()) + " breaks its upper_bound");
  });
}

/// The gpu dialect has the dimension as an attribute, and the others as the
/// last letter of the name.
template <Quantity Wanted>
void compileQuantity(Compiler &compiler, Operation *op) {
  StringRef name = op->getName().getStringRef();
  size_t dim = name.drop_back().ends_with(".") ? name.back() - 'x' : 0;
  if (auto attribute = op->getAttrOfType<gpu::DimensionAttr>("dimension"))
    dim = static_cast<size_t>(attribute.getValue());
  emitQuantity(compiler, op, Wanted, dim, compiler.define(op->getResult(0)));
}

template <Quantity Wanted>
void onQuantity(Handlers &handlers, StringRef name,
                std::initializer_list<StringRef> lowered = {}) {
  handlers.on({name}, compileQuantity<Wanted>);
  for (StringRef stem : lowered)
    for (StringRef dim : {".x", ".y", ".z"})
      handlers.on({(stem + dim).str()}, compileQuantity<Wanted>);
}

} // namespace

void emitKernelArguments(Compiler &compiler, Region &region) {
  ArrayRef<BlockArgument> attributions, workgroup;
  if (auto function = dyn_cast<gpu::GPUFuncOp>(region.getParentOp())) {
    attributions = region.getArguments().drop_front(function.getNumArguments());
    workgroup = function.getWorkgroupAttributions();
  }
  if (auto launch = dyn_cast<gpu::LaunchOp>(region.getParentOp())) {
    unsigned count = launch.getNumConfigRegionAttributes();
    attributions = region.getArguments().drop_front(count);
    workgroup = launch.getWorkgroupAttributions();
    for (unsigned at = 0; at < count; ++at) {
      auto quantity = static_cast<Quantity>(at / 3);
      if (region.getArgument(at).use_empty())
        continue;
      // The op calls it a cluster's size, and outlining the number of clusters.
      if (quantity == Quantity::ClusterSize)
        return compiler.refuse("the cluster size of a gpu.launch");
      emitQuantity(compiler, launch, quantity, at % 3,
                   compiler.use(region.getArgument(at)));
    }
  }
  for (BlockArgument buffer : attributions) {
    auto type = dyn_cast<MemRefType>(buffer.getType());
    if (!type || !type.hasStaticShape())
      return compiler.refuse("an attribution of " + textOf(buffer.getType()));
    emitAllocation(compiler, buffer, {}, Memory::Scoped,
                   llvm::is_contained(workgroup, buffer));
  }
}

void addGpuIds(Handlers &handlers) {
  onQuantity<Quantity::ThreadId>(
      handlers, "gpu.thread_id",
      {"nvvm.read.ptx.sreg.tid", "rocdl.workitem.id"});
  onQuantity<Quantity::BlockId>(
      handlers, "gpu.block_id",
      {"nvvm.read.ptx.sreg.ctaid", "rocdl.workgroup.id"});
  onQuantity<Quantity::BlockSize>(
      handlers, "gpu.block_dim",
      {"nvvm.read.ptx.sreg.ntid", "rocdl.workgroup.dim"});
  onQuantity<Quantity::GridSize>(
      handlers, "gpu.grid_dim",
      {"nvvm.read.ptx.sreg.nctaid", "rocdl.grid.dim"});
  onQuantity<Quantity::ClusterId>(handlers, "gpu.cluster_id");
  onQuantity<Quantity::ClusterSize>(handlers, "gpu.cluster_dim_blocks");
  onQuantity<Quantity::Clusters>(handlers, "gpu.cluster_dim");
  onQuantity<Quantity::BlockInCluster>(handlers, "gpu.cluster_block_id");
  onQuantity<Quantity::GlobalId>(handlers, "gpu.global_id");
  onQuantity<Quantity::SubgroupId>(handlers, "gpu.subgroup_id");
  onQuantity<Quantity::Subgroups>(handlers, "gpu.num_subgroups");
  handlers.on({"gpu.lane_id", "nvvm.read.ptx.sreg.laneid"},
              compileQuantity<Quantity::LaneId>);
  handlers.on({"gpu.subgroup_size", "nvvm.read.ptx.sreg.warpsize"},
              compileQuantity<Quantity::SubgroupSize>);
}

} // namespace explorer::evaluate
