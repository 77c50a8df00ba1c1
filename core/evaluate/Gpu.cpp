// Launches. A kernel runs at once, block by block, even if it is asynchronous.
#include "evaluate/Gpu.h"

#include "evaluate/Parallel.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

bool isWorkgroupGlobal(Operation &op) {
  if (auto global = dyn_cast<memref::GlobalOp>(op))
    return isWorkgroupMemory(global.getType()) && !global.isExternal();
  auto global = dyn_cast<LLVM::GlobalOp>(op);
  return global && global.getAddrSpace() == 3;
}

class Grid {
public:
  template <typename Op>
  Grid(Compiler &compiler, Op op, Operation *kernel) : kernel(kernel) {
    for (Value size :
         {op.getGridSizeX(), op.getGridSizeY(), op.getGridSizeZ(),
          op.getBlockSizeX(), op.getBlockSizeY(), op.getBlockSizeZ()})
      add(compiler, size, 1);
    for (Value size :
         {op.getClusterSizeX(), op.getClusterSizeY(), op.getClusterSizeZ()})
      add(compiler, size, 1);
    add(compiler, op.getDynamicSharedMemorySize(), 0);
    if (Operation *table = SymbolTable::getNearestSymbolTable(kernel))
      for (Operation &symbol : table->getRegion(0).front())
        if (isWorkgroupGlobal(symbol))
          globals.push_back(&symbol);
    for (Register token : compiler.define(op->getResults()))
      llvm::fill(token, Cell());
  }

  bool run(Machine &machine, const ThreadRegisters &registers,
           function_ref<bool(uint64_t)> runThread) const;

private:
  void add(Compiler &compiler, Value size, uint64_t otherwise) {
    operands.cells.push_back(
        (size ? compiler.use(size) : compiler.constant({otherwise})).cells);
    widths.push_back(size ? widthOf(size.getType()) : 64);
  }
  bool read(Machine &machine, GpuBlock &block) const;
  bool renewGlobals(Machine &machine, uint32_t born) const;

  Operation *kernel;
  Indices operands;
  SmallVector<unsigned, 10> widths;
  /// Each block has its own of these.
  std::vector<Operation *> globals;
};

bool Grid::read(Machine &machine, GpuBlock &block) const {
  Sizes values;
  if (!operands.read(machine, values))
    return false;
  for (auto [value, width] : llvm::zip(values, widths))
    value = std::max<int64_t>(llvm::SignExtend64(value, width), 0);
  const int64_t *next = values.data();
  for (Triple *sizes : {&block.gridSize, &block.size, &block.clusterSize})
    for (int64_t &size : *sizes)
      size = *next++;
  block.dynamicBytes = *next;
  if (findGpuTeam(machine))
    return machine.unsupported("a launch from a kernel is not supported");
  if (llvm::is_contained(block.clusterSize, 0))
    return machine.fail(Fault::InvalidOperand, "a cluster has no blocks");
  for (bool ofGrid : {true, false}) {
    ArrayRef<int32_t> known = knownSizesOf(kernel, ofGrid);
    const Triple &actual = ofGrid ? block.gridSize : block.size;
    if (!known.empty() && !llvm::equal(known, actual))
      return machine.fail(Fault::InvalidOperand,
                          "the sizes " + tupleOf(actual) +
                              " are not those that the kernel says are known");
  }
  return true;
}

bool Grid::renewGlobals(Machine &machine, uint32_t born) const {
  for (Operation *global : globals) {
    uint64_t address = machine.addressOf(global);
    if (!address)
      return false;
    Storage &storage = *machine.memory.storageOf(address);
    if (storage.size == 0)
      return machine.unsupported(
          "dynamic shared memory is not supported once it is lowered");
    storage.born = born;
    if (!machine.spend(storage.size / 32) || !storage.spoil(0, storage.size))
      return false;
  }
  return true;
}

bool Grid::run(Machine &machine, const ThreadRegisters &registers,
               function_ref<bool(uint64_t)> runThread) const {
  GpuBlock block;
  if (!read(machine, block))
    return false;
  uint64_t threads = countOf(block.size);
  uint64_t blocks = threads ? countOf(block.gridSize) : 0;
  auto name = [&](uint64_t number, unsigned thread) {
    return "thread " + tupleOf(positionOf(thread, block.size)) + " of block " +
           tupleOf(positionOf(number, block.gridSize));
  };
  Concurrency grid(machine, name);
  grid.privateSince = grid.opened;
  if (!machine.spend(blocks) || !renewGlobals(machine, grid.opened))
    return false;
  for (uint64_t number = 0; number < blocks; ++number) {
    block.id = positionOf(number, block.gridSize);
    block.buffers.clear();
    size_t mark = machine.memory.mark(Memory::Workgroup);
    bool ran = grid.turn(number) && Team(machine, TeamKind::GpuBlock, &block)
                                        .run(threads, registers, runThread);
    machine.memory.unwind(Memory::Workgroup, mark);
    if (!ran || !renewGlobals(machine, grid.opened))
      return false;
  }
  return grid.finish();
}

void compileLaunch(Compiler &compiler, gpu::LaunchOp op) {
  RegisterCount first = countRegisters(compiler.function);
  const Body *body = &compiler.body(op.getBody());
  ThreadRegisters registers{&compiler.function, first,
                            countRegisters(compiler.function)};
  compiler.emit([=, grid = Grid(compiler, op, op)](Machine &machine) {
    return grid.run(machine, registers,
                    [&](uint64_t) { return machine.run(*body); });
  });
}

/// A kernel that has been lowered takes each memref as its descriptor's fields,
/// or else as a bare pointer. Nothing if neither fits.
std::optional<Moves> passToKernel(ArrayRef<Register> operands, TypeRange types,
                                  ArrayRef<Register> parameters) {
  Registers to;
  for (Register parameter : parameters)
    for (size_t at = 0; at < parameter.size; ++at)
      to.push_back(parameter.slice(at, 1));
  for (bool isBare : {false, true}) {
    Registers from;
    for (auto [operand, type] : llvm::zip(operands, types))
      for (size_t at = 0; at < operand.size; ++at)
        if (!isBare || !isa<MemRefType>(type) || at == Descriptor::Aligned)
          from.push_back(operand.slice(at, 1));
    if (from.size() == to.size())
      return Moves(from, to);
  }
  return std::nullopt;
}

void compileLaunchFunc(Compiler &compiler, gpu::LaunchFuncOp op) {
  auto kernel =
      compiler.machine.symbols.lookupNearestSymbolFrom<FunctionOpInterface>(
          op, op.getKernelAttr());
  if (!kernel || kernel.isExternal())
    return compiler.refuse("a launch of " + textOf(op.getKernelAttr()) +
                           ", which has no body,");
  // The conversion leaves an empty function in the kernel's place.
  if (llvm::any_of(*kernel->getBlock(), [](Operation &sibling) {
        return sibling.getName().getStringRef() == "spirv.module";
      }))
    return compiler.refuse("a kernel in SPIR-V");
  Registers operands = compiler.take(op.getKernelOperands());
  if (llvm::any_of(operands, [](Register place) { return place.tensor; }))
    return compiler.refuse("a tensor as a kernel's argument");
  compiler.emit(
      [=, grid = Grid(compiler, op, kernel)](Machine &machine) mutable {
        Function &function = machine.functionOf(kernel.getFunctionBody());
        std::optional<Moves> pass =
            passToKernel(operands, op.getKernelOperands().getTypes(),
                         ArrayRef(function.body->arguments)
                             .take_front(kernel.getNumArguments()));
        if (!pass)
          return machine.unsupported(
              "a launch whose operands are not the kernel's is not supported");
        return grid.run(machine, {}, [&](uint64_t) {
          return machine.call(function, *pass, {});
        });
      });
}

} // namespace

Triple positionOf(uint64_t number, const Triple &sizes) {
  Triple position{};
  for (auto [at, size] : llvm::zip(position, sizes)) {
    at = static_cast<int64_t>(number % size);
    number /= size;
  }
  return position;
}

Team *findGpuTeam(Machine &machine) {
  Team *team = machine.team;
  while (team && !team->block)
    team = team->outer;
  return team;
}

ArrayRef<int32_t> knownSizesOf(Operation *function, bool ofGrid) {
  StringRef name = ofGrid ? "gpu.known_grid_size" : "gpu.known_block_size";
  for (StringRef key : {name, name.drop_front(4)})
    if (auto sizes = function->getAttrOfType<DenseI32ArrayAttr>(key);
        sizes && sizes.size() == 3)
      return sizes.asArrayRef();
  return {};
}

void addGpu(Handlers &handlers) {
  addGpuExchanges(handlers);
  addGpuIds(handlers);
  addGpuMemory(handlers);
  addGpuPrintf(handlers);
  addGpuWarps(handlers);
  handlers.exits({"gpu.terminator", "gpu.return", "gpu.yield"});
  handlers.on<gpu::LaunchOp>(compileLaunch);
  handlers.on<gpu::LaunchFuncOp>(compileLaunchFunc);
}

} // namespace explorer::evaluate
