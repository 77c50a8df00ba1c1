#pragma once

#include "evaluate/Team.h"
#include "evaluate/View.h"

namespace explorer::evaluate {

/// Along x, y and z.
using Triple = std::array<int64_t, 3>;

/// Numbered with x running fastest.
Triple positionOf(uint64_t number, const Triple &sizes);

/// The block of a kernel that is running.
struct GpuBlock {
  Triple id{0, 0, 0};
  Triple gridSize{1, 1, 1}, size{1, 1, 1}, clusterSize{1, 1, 1};
  int64_t dynamicBytes = 0;
  /// Its workgroup memory, by the value that names it. The dynamic part has
  /// none.
  llvm::SmallVector<std::pair<mlir::Value, Descriptor>, 0> buffers;
};

/// That of the running block. Null outside a kernel.
Team *findGpuTeam(Machine &machine);

bool isWorkgroupMemory(mlir::MemRefType type);
/// In a block of several threads, all that ask for one value get one buffer.
/// Elsewhere it is a new buffer of the kind `otherwise`.
bool allocateForBlock(Machine &machine, mlir::Value value,
                      llvm::ArrayRef<int64_t> shape, Memory::Kind otherwise,
                      Descriptor &memref);

/// Gives their values to those arguments of a gpu.launch or gpu.func that no
/// caller passes. It does nothing for another op's region.
void emitKernelArguments(Compiler &compiler, mlir::Region &region);
/// The sizes that a function says it is launched with, if it does.
llvm::ArrayRef<int32_t> knownSizesOf(mlir::Operation *function, bool ofGrid);

void addGpuExchanges(Handlers &handlers);
void addGpuIds(Handlers &handlers);
void addGpuMemory(Handlers &handlers);
void addGpuPrintf(Handlers &handlers);
void addGpuWarps(Handlers &handlers);

} // namespace explorer::evaluate
