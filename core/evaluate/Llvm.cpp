#include "evaluate/Branches.h"
#include "evaluate/Calls.h"
#include "evaluate/Lanes.h"
#include "evaluate/Trace.h"
#include "evaluate/Undefined.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// The kernels have LLVM's names.
void compileByName(Compiler &compiler, Operation *op) {
  StringRef name = op->getName().stripDialect();
  name.consume_front("intr.");
  if (op->getNumResults() != 1 || op->getNumOperands() == 0 ||
      !makeKernel(name, op->getOperandTypes(), op->getResult(0).getType()))
    return compiler.refuse(op->getName().getStringRef());
  emitKernel(compiler, name, op->getResult(0), llvmPromises(op));
}

void compileGep(Compiler &compiler, LLVM::GEPOp op) {
  struct Term {
    Register index;
    unsigned width;
    uint64_t scale;
  };
  SmallVector<Term, 1> terms;
  uint64_t fixed = 0;
  Type type = op.getElemType();
  if (!compiler.machine.layouts.find(type))
    return compiler.refuse("the type " + textOf(type));
  for (auto [at, index] : llvm::enumerate(op.getIndices())) {
    auto known = dyn_cast<IntegerAttr>(index);
    if (auto record = dyn_cast<LLVM::LLVMStructType>(type); record && at > 0) {
      fixed += compiler.layoutOf(type).members[known.getInt()];
      type = record.getBody()[known.getInt()];
      continue;
    }
    if (auto array = dyn_cast<LLVM::LLVMArrayType>(type); array && at > 0)
      type = array.getElementType();
    else if (at > 0)
      type = getElementTypeOrSelf(type);
    uint64_t scale = compiler.layoutOf(type).bytes;
    if (known) {
      fixed += known.getInt() * scale;
      continue;
    }
    auto value = cast<Value>(index);
    terms.push_back({compiler.use(value), widthOf(value.getType()), scale});
    if (terms.back().width > 64)
      return compiler.refuse("so wide an index");
  }
  Register base = compiler.use(op.getBase()), out = compiler.define(op);
  compiler.emit([=](Machine &) {
    for (size_t lane = 0; lane < out.size; ++lane) {
      Cell pointer = base[base.size == 1 ? 0 : lane];
      uint64_t offset = fixed;
      for (const auto &[index, width, scale] : terms) {
        Cell cell = index[index.size == 1 ? 0 : lane];
        offset += llvm::SignExtend64(cell.bits, width) * scale;
        pointer.undefined |= cell.undefined;
      }
      out[lane] = Memory::advance(pointer, offset);
    }
  });
  if (out.size == 1)
    compiler.describe([=](Trace &trace) {
      Linear offset = static_cast<int64_t>(fixed);
      for (const auto &[index, width, scale] : terms)
        offset = trace.forms.add(offset, trace.integer(index.cells, width),
                                 static_cast<int64_t>(scale));
      trace.setInteger(out.cells,
                       trace.forms.advance(trace.integer(base.cells), offset));
    });
}

void compilePointerToInteger(Compiler &compiler, Operation *op) {
  Value result = op->getResult(0);
  unsigned width = widthOf(result.getType());
  if (width > 32)
    return emitKernel(compiler, "zext", result);
  compiler.emit([mask = llvm::maxUIntN(width),
                 in = compiler.use(op->getOperand(0)),
                 out = compiler.define(result)](Machine &machine) {
    for (auto [pointer, cell] : llvm::zip(in, out))
      cell = {machine.layouts.addresses.narrow(pointer.bits) & mask,
              pointer.undefined};
  });
}

void compileIntegerToPointer(Compiler &compiler, Operation *op) {
  emitKernel(compiler, "zext", op->getResult(0));
  compiler.emit([out = compiler.use(op->getResult(0))](Machine &machine) {
    for (Cell &cell : out)
      cell.bits = machine.layouts.addresses.widen(cell.bits);
  });
}

void compileLlvmAlloca(Compiler &compiler, LLVM::AllocaOp op) {
  const Layout *layout = compiler.machine.layouts.find(op.getElemType());
  if (!layout)
    return compiler.refuse("the type " + textOf(op.getElemType()));
  compiler.emit([layout, count = compiler.use(op.getArraySize()),
                 out = compiler.define(op)](Machine &machine) {
    if (!machine.require(*count))
      return false;
    *out = {machine.memory.allocate(
        llvm::SaturatingMultiply(count->bits, layout->bytes), Memory::Stack)};
    return out->bits != 0;
  });
}

/// The first of the cells of a member.
size_t firstCellOf(Compiler &compiler, Type type, ArrayRef<int64_t> position) {
  size_t first = 0;
  for (int64_t at : position) {
    if (auto array = dyn_cast<LLVM::LLVMArrayType>(type)) {
      type = array.getElementType();
      first += at * compiler.layoutOf(type).cells;
      continue;
    }
    ArrayRef<Type> members = cast<LLVM::LLVMStructType>(type).getBody();
    for (Type member : members.take_front(at))
      first += compiler.layoutOf(member).cells;
    type = members[at];
  }
  return first;
}

void compileLlvmAtomic(Compiler &compiler, LLVM::AtomicRMWOp op) {
  Type type = op.getType();
  StringRef name = stringifyEnum(op.getBinOp()).ltrim('_');
  std::unique_ptr<Kernel> combine =
      makeKernel(llvm::StringSwitch<StringRef>(name)
                     .Case("max", "smax")
                     .Case("min", "smin")
                     .Case("fmax", "maxnum")
                     .Case("fmin", "minnum")
                     .Case("fmaximum", "maximum")
                     .Case("fminimum", "minimum")
                     .Default(name),
                 {type, type}, type);
  if (!combine && name != "xchg")
    return compiler.refuse("this atomic operation");
  compiler.emit(
      [combine = std::move(combine), layout = &compiler.layoutOf(type),
       pointer = compiler.use(op.getPtr()), value = compiler.use(op.getVal()),
       fresh = compiler.temporary(type),
       old = compiler.define(op)](Machine &machine) {
        return machine.memory.load(*pointer, *layout, old.cells) &&
               (!combine || combine->apply(machine, fresh.cells, old.cells,
                                           value.cells, old.size)) &&
               machine.memory.store(*pointer, *layout,
                                    (combine ? fresh : value).cells);
      });
}

void compileExchange(Compiler &compiler, LLVM::AtomicCmpXchgOp op) {
  compiler.emit([layout = &compiler.layoutOf(op.getVal().getType()),
                 in = compiler.take(op->getOperands()),
                 out = compiler.define(op)](Machine &machine) {
    if (!machine.memory.load(*in[0], *layout, out.cells))
      return false;
    // A loop around an exchange ends, even on memory that was never written.
    bool isBlind = out->undefined && in[1]->undefined;
    if (!isBlind && (!machine.require(*out) || !machine.require(*in[1])))
      return false;
    out[1] = {out->bits == in[1]->bits};
    return !out[1].bits || machine.memory.store(*in[0], *layout, in[2].cells);
  });
}

void addLlvmMemory(Handlers &handlers) {
  using namespace LLVM;
  handlers.ignore({"llvm.fence"});
  handlers.on<GEPOp>(compileGep);
  handlers.on<AllocaOp>(compileLlvmAlloca);
  handlers.on<AtomicRMWOp>(compileLlvmAtomic);
  handlers.on<AtomicCmpXchgOp>(compileExchange);
  handlers.on<AddressOfOp>([](Compiler &compiler, AddressOfOp op) {
    emitAddress(compiler, op, op.getGlobalNameAttr());
  });
  handlers.on<LoadOp>([](Compiler &compiler, LoadOp op) {
    compiler.emit([pointer = compiler.use(op.getAddr()).cells,
                   layout = &compiler.layoutOf(op.getType()),
                   out = compiler.define(op).cells](Machine &machine) {
      return machine.memory.load(*pointer, *layout, out);
    });
  });
  handlers.on<StoreOp>([](Compiler &compiler, StoreOp op) {
    compiler.emit([pointer = compiler.use(op.getAddr()).cells,
                   layout = &compiler.layoutOf(op.getValue().getType()),
                   in = compiler.use(op.getValue()).cells](Machine &machine) {
      return machine.memory.store(*pointer, *layout, in);
    });
  });
}

void addLlvmValues(Handlers &handlers) {
  using namespace LLVM;
  handlers.on({"llvm.mlir.poison"}, emitPoison);
  handlers.on({"llvm.mlir.undef"}, [](Compiler &compiler, Operation *op) {
    llvm::fill(compiler.define(op->getResult(0)), undef);
  });
  handlers.on({"llvm.select"}, emitSelect);
  handlers.on({"llvm.bitcast", "llvm.addrspacecast"}, emitBitcast);
  handlers.on({"llvm.freeze"}, emitFreeze);
  handlers.on({"llvm.ptrtoint"}, compilePointerToInteger);
  handlers.on({"llvm.inttoptr"}, compileIntegerToPointer);
  handlers.on({"llvm.mlir.zero"}, [](Compiler &compiler, Operation *op) {
    llvm::fill(compiler.define(op->getResult(0)), Cell());
  });
  handlers.on<ConstantOp>([](Compiler &compiler, ConstantOp op) {
    emitConstant(compiler, op, op.getValue());
  });
  handlers.on<ICmpOp>([](Compiler &compiler, ICmpOp op) {
    emitKernel(compiler, ("icmp." + stringifyEnum(op.getPredicate())).str(),
               op);
  });
  handlers.on<FCmpOp>([](Compiler &compiler, FCmpOp op) {
    emitKernel(compiler, ("fcmp." + stringifyEnum(op.getPredicate())).str(), op,
               llvmPromises(op));
  });
  handlers.on<ExtractValueOp>([](Compiler &compiler, ExtractValueOp op) {
    Value whole = op.getContainer();
    compiler.alias(op,
                   compiler.use(whole).slice(
                       firstCellOf(compiler, whole.getType(), op.getPosition()),
                       compiler.layoutOf(op.getType()).cells));
  });
  handlers.on<InsertValueOp>([](Compiler &compiler, InsertValueOp op) {
    emitReplace(compiler, op, compiler.use(op.getContainer()),
                compiler.use(op.getValue()),
                firstCellOf(compiler, op.getType(), op.getPosition()));
  });
  handlers.on<ExtractElementOp>([](Compiler &compiler, ExtractElementOp op) {
    emitExtract(compiler, op, op.getVector(), OpFoldResult(op.getPosition()));
  });
  handlers.on<InsertElementOp>([](Compiler &compiler, InsertElementOp op) {
    emitInsert(compiler, op, op.getVector(), op.getValue(),
               OpFoldResult(op.getPosition()));
  });
  handlers.on<ShuffleVectorOp>([](Compiler &compiler, ShuffleVectorOp op) {
    emitShuffle(compiler, op, SmallVector<int64_t>(op.getMask()));
  });
}

} // namespace

unsigned llvmPromises(Operation *op) {
  unsigned promises = 0;
  if (auto flags = dyn_cast<LLVM::IntegerOverflowFlagsInterface>(op))
    promises |= (flags.hasNoSignedWrap() ? NoSignedWrap : 0U) |
                (flags.hasNoUnsignedWrap() ? NoUnsignedWrap : 0U);
  if (auto math = dyn_cast<LLVM::FastmathFlagsInterface>(op))
    if (LLVM::FastmathFlagsAttr flags = math.getFastmathAttr()) {
      auto has = [&](LLVM::FastmathFlags flag) {
        return bitEnumContainsAll(flags.getValue(), flag);
      };
      promises |= (has(LLVM::FastmathFlags::nnan) ? NoNaN : 0U) |
                  (has(LLVM::FastmathFlags::ninf) ? NoInfinity : 0U) |
                  (has(LLVM::FastmathFlags::nsz) ? AnyZero : 0U);
    }
  for (auto [name, promise] : {std::pair{"isExact", Exact},
                               {"isDisjoint", Disjoint},
                               {"nonNeg", NonNegative},
                               {"is_zero_poison", NoEdge},
                               {"is_int_min_poison", NoEdge}})
    if (Attribute flag = op->getInherentAttr(name).value_or(Attribute()))
      if (isa<UnitAttr>(flag) || !cast<IntegerAttr>(flag).getValue().isZero())
        promises |= promise;
  return promises;
}

void addLlvm(Handlers &handlers) {
  addLlvmMemory(handlers);
  addLlvmValues(handlers);
  handlers.on({"llvm"}, compileByName);
  handlers.exits({"llvm.return"});
  handlers.on({"llvm.br", "llvm.cond_br"}, emitBranch);
  handlers.on({"llvm.unreachable"}, emitUnreachable);
  handlers.on<LLVM::SwitchOp>([](Compiler &compiler, LLVM::SwitchOp op) {
    emitSwitch(compiler, op, op.getCaseValuesAttr());
  });
  handlers.on<LLVM::CallOp>([](Compiler &compiler, LLVM::CallOp op) {
    if (op.getCalleeAttr())
      callSymbol(compiler, op, op.getCalleeAttr(), op.getArgOperands());
    else
      callPointer(compiler, op, op.getCalleeOperands().front(),
                  op.getArgOperands());
  });
}

} // namespace explorer::evaluate
