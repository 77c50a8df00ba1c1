// The ops at which a block's threads, or a subgroup's lanes, meet.
#include "evaluate/Accesses.h"
#include "evaluate/Branches.h"
#include "evaluate/Gpu.h"
#include "evaluate/Kernel.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

using Lanes = ArrayRef<Thread *>;

bool refuseSubgroup(Machine &machine) {
  return machine.unsupported("a subgroup of other than " + Twine(subgroupSize) +
                             " lanes is not supported");
}

/// Where a lane takes its value from, if anywhere, and whether that is valid.
struct Source {
  std::optional<uint64_t> lane;
  bool isValid = false;
};

/// Chooses by the lane and the shuffle's two further operands.
using Chooser = std::function<Source(uint64_t, uint64_t, uint64_t)>;

/// The results are the value, and perhaps whether it is valid.
void emitLaneShuffle(Compiler &compiler, Operation *op, Register value,
                     Register offset, Register width, bool isWidth,
                     const Chooser &choose) {
  if (!value.cells || isa<TensorType>(op->getOperand(0).getType()))
    return compiler.refuse("an exchange of tensors");
  auto exchange = [=, size = value.size](Machine &machine, Lanes lanes) {
    for (auto [lane, thread] : llvm::enumerate(lanes)) {
      if (!thread)
        continue;
      Cell by = thread->offer[size], within = thread->offer[size + 1];
      if (by.undefined || within.undefined)
        continue;
      if (isWidth && within.bits > subgroupSize)
        return refuseSubgroup(machine);
      auto [from, isValid] = choose(lane, by.bits, within.bits);
      if (thread->reply.size() > size)
        thread->reply.back() = {isValid};
      if (from && *from < lanes.size() && lanes[*from])
        std::copy_n(lanes[*from]->offer.begin(), size, thread->reply.begin());
      else if (from && !findGpuTeam(machine))
        return machine.unsupported(
            "another lane's value, outside a launch, is not supported");
    }
    return true;
  };
  emitMeeting(compiler, {Meeting::Subgroup, false, exchange},
              {value, offset, width}, compiler.define(op->getResults()));
}

Source sourceWithin(uint64_t width, uint64_t lane, uint32_t from) {
  return lane < width && from < width ? Source{from, true} : Source();
}

uint32_t laneOf(gpu::ShuffleMode mode, uint32_t lane, uint32_t offset) {
  switch (mode) {
  case gpu::ShuffleMode::XOR:
    return lane ^ offset;
  case gpu::ShuffleMode::DOWN:
    return lane + offset;
  case gpu::ShuffleMode::UP:
    return lane - offset;
  case gpu::ShuffleMode::IDX:
    return offset;
  }
  llvm_unreachable("not a mode");
}

void compileGpuShuffle(Compiler &compiler, gpu::ShuffleOp op) {
  Registers in = compiler.take(op->getOperands());
  emitLaneShuffle(
      compiler, op, in[0], in[1], in[2], /*isWidth=*/true,
      [mode = op.getMode()](uint64_t lane, uint64_t offset, uint64_t width) {
        return sourceWithin(width, lane, laneOf(mode, lane, offset));
      });
}

void compileRotate(Compiler &compiler, gpu::RotateOp op) {
  emitLaneShuffle(compiler, op, compiler.use(op.getValue()),
                  compiler.constant({op.getOffset()}),
                  compiler.constant({op.getWidth()}), /*isWidth=*/true,
                  [](uint64_t lane, uint64_t offset, uint64_t width) {
                    return sourceWithin(width, lane, (lane + offset) % width);
                  });
}

/// The last operand holds a limit and, above it, a mask that picks a segment. A
/// lane whose source is past the limit keeps its own value.
void compileNvvmShuffle(Compiler &compiler, Operation *op) {
  Registers in = compiler.take(op->getOperands());
  std::string kind = textOf(op->getAttr("kind"));
  gpu::ShuffleMode mode = llvm::StringSwitch<gpu::ShuffleMode>(kind)
                              .EndsWith("bfly>", gpu::ShuffleMode::XOR)
                              .EndsWith("down>", gpu::ShuffleMode::DOWN)
                              .EndsWith("up>", gpu::ShuffleMode::UP)
                              .Default(gpu::ShuffleMode::IDX);
  emitLaneShuffle(compiler, op, in[1], in[2], in[3], /*isWidth=*/false,
                  [mode](uint64_t lane, uint64_t offset, uint64_t bounds) {
                    uint64_t segment = (bounds >> 8) % subgroupSize;
                    auto inSegment = [&](uint64_t bits) {
                      return static_cast<int32_t>(
                          (lane & segment) | (bits % subgroupSize & ~segment));
                    };
                    int32_t from =
                        mode == gpu::ShuffleMode::IDX
                            ? inSegment(offset)
                            : static_cast<int32_t>(
                                  laneOf(mode, lane, offset % subgroupSize));
                    bool isValid = mode == gpu::ShuffleMode::UP
                                       ? from >= inSegment(bounds)
                                       : from <= inSegment(bounds);
                    return Source{isValid ? from : lane, isValid};
                  });
}

void compileLaneBroadcast(Compiler &compiler, gpu::SubgroupBroadcastOp op) {
  if (isa<TensorType>(op.getType()))
    return compiler.refuse("an exchange of tensors");
  Registers offer = compiler.take(op->getOperands());
  auto exchange = [size = offer.front().size](Machine &machine, Lanes lanes) {
    Thread *source = *llvm::find_if(lanes, [](Thread *lane) { return lane; });
    if (source->offer.size() > size) {
      uint64_t wanted = source->offer.back().bits;
      if (llvm::any_of(lanes, [&](Thread *lane) {
            return lane && (lane->offer.back().undefined ||
                            lane->offer.back().bits != wanted);
          }))
        return true;
      if (wanted > 0 && !findGpuTeam(machine))
        return machine.unsupported(
            "another lane's value, outside a launch, is not supported");
      source = wanted < lanes.size() ? lanes[wanted] : nullptr;
    }
    for (Thread *lane : lanes)
      if (lane && source)
        std::copy_n(source->offer.begin(), size, lane->reply.begin());
    return true;
  };
  emitMeeting(compiler, {Meeting::Subgroup, false, exchange}, offer,
              compiler.define(op.getResult()));
}

/// Adds a part to a total.
using Adder = std::function<bool(Machine &, Cell *, const Cell *)>;

Adder makeAdder(Compiler &compiler, gpu::AllReduceOperation kind, Type type) {
  StringRef name = kernelOfReduction(stringifyEnum(kind), type);
  std::shared_ptr<Kernel> kernel =
      makeKernel(name, {type, type}, type, AnyZero);
  if (!kernel)
    compiler.refuse(name + " of " + textOf(type));
  return [kernel, size = compiler.layoutOf(type).cells](
             Machine &machine, Cell *total, const Cell *part) {
    return machine.spend(size) &&
           kernel->apply(machine, total, total, part, size);
  };
}

/// The threads that are alike but for the bits of `cluster` share a total.
void emitReduction(Compiler &compiler, Operation *op, Meeting meeting,
                   uint64_t cluster, const Adder &add) {
  meeting.exchange = [=](Machine &machine, Lanes threads) {
    llvm::SmallDenseMap<uint64_t, Thread *> firsts;
    for (auto [at, thread] : llvm::enumerate(threads)) {
      if (!thread)
        continue;
      auto [first, isNew] = firsts.try_emplace(at & ~cluster, thread);
      if (!isNew &&
          !add(machine, first->second->offer.data(), thread->offer.data()))
        return false;
    }
    for (auto [at, thread] : llvm::enumerate(threads))
      if (thread)
        thread->reply = firsts[at & ~cluster]->offer;
    return true;
  };
  emitMeeting(compiler, std::move(meeting), compiler.use(op->getOperand(0)),
              compiler.define(op->getResult(0)));
}

void compileAllReduce(Compiler &compiler, gpu::AllReduceOp op) {
  Adder add;
  if (op.getOp()) {
    add = makeAdder(compiler, *op.getOp(), op.getType());
  } else {
    Register sum = compiler.temporary(1);
    add = [sum, arm = Arm(compiler, op.getBody(), sum)](
              Machine &machine, Cell *total, const Cell *part) {
      *arm.body->arguments[0] = *total;
      *arm.body->arguments[1] = *part;
      return arm.run(machine) && (*total = *sum, true);
    };
  }
  emitReduction(compiler, op, {Meeting::GpuBlock, op.getUniform()}, UINT64_MAX,
                add);
}

void compileSubgroupReduce(Compiler &compiler, gpu::SubgroupReduceOp op) {
  uint64_t size = op.getClusterSize().value_or(subgroupSize);
  if (size * op.getClusterStride() > subgroupSize)
    return compiler.emit(refuseSubgroup);
  emitReduction(compiler, op, {Meeting::Subgroup, op.getUniform()},
                (size - 1) * op.getClusterStride(),
                makeAdder(compiler, op.getOp(), op.getType()));
}

} // namespace

void addGpuExchanges(Handlers &handlers) {
  handlers.on({"gpu.barrier", "nvvm.barrier0", "nvvm.barrier", "rocdl.barrier",
               "rocdl.s.barrier", "amdgpu.lds_barrier"},
              [](Compiler &compiler, Operation *op) {
                if (op->getNumOperands() > 0)
                  return compiler.refuse("a barrier with operands");
                emitMeeting(compiler, {Meeting::GpuBlock});
              });
  handlers.on({"nvvm.bar.warp.sync"}, [](Compiler &compiler, Operation *) {
    emitMeeting(compiler, {Meeting::Subgroup, false});
  });
  handlers.on({"nvvm.shfl.sync"}, compileNvvmShuffle);
  handlers.on<gpu::ShuffleOp>(compileGpuShuffle);
  handlers.on<gpu::RotateOp>(compileRotate);
  handlers.on<gpu::SubgroupBroadcastOp>(compileLaneBroadcast);
  handlers.on<gpu::AllReduceOp>(compileAllReduce);
  handlers.on<gpu::SubgroupReduceOp>(compileSubgroupReduce);
}

} // namespace explorer::evaluate
