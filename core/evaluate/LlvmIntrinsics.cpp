// The intrinsics that are not simply a kernel of the same name.
#include "evaluate/Lanes.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

StringRef intrinsicOf(Operation *op) {
  return op->getName().getStringRef().drop_front(std::size("llvm.intr.") - 1);
}

uint64_t numberOf(Operation *op, StringRef attribute) {
  return op->getAttrOfType<IntegerAttr>(attribute).getValue().getZExtValue();
}

/// For those that give a struct of two parts.
void emitPair(Compiler &compiler, Operation *op, StringRef first,
              StringRef second) {
  Register out = compiler.define(op->getResult(0));
  size_t size = out.size / 2;
  Type type = op->getOperand(0).getType();
  emitKernel(compiler, first, op->getOperands(), type, out.slice(0, size));
  emitKernel(compiler, second, op->getOperands(), type, out.slice(size, size));
}

void compileReduce(Compiler &compiler, Operation *op) {
  StringRef name = intrinsicOf(op).rsplit('.').second;
  emitReduction(compiler,
                llvm::StringSwitch<StringRef>(name)
                    .Case("fmax", "maxnum")
                    .Case("fmin", "minnum")
                    .Case("fmaximum", "maximum")
                    .Case("fminimum", "minimum")
                    .Default(name),
                op->getResult(0), op->getOperands().back(),
                op->getNumOperands() == 2 ? op->getOperand(0) : Value());
}

/// Takes a start, a vector, a mask and a length.
void compilePredicatedReduce(Compiler &compiler, Operation *op) {
  Register mask = compiler.use(op->getOperand(2)),
           length = compiler.use(op->getOperand(3));
  Register active = compiler.temporary(mask.size);
  compiler.emit([=](Machine &) {
    for (size_t lane = 0; lane < mask.size; ++lane)
      active[lane] = {mask[lane].bits && lane < length->bits,
                      mask[lane].undefined | length->undefined};
  });
  StringRef name = intrinsicOf(op).rsplit('.').second;
  emitReduction(compiler,
                name == "fmax"   ? "maxnum"
                : name == "fmin" ? "minnum"
                                 : name,
                op->getResult(0), op->getOperand(1), op->getOperand(0), active);
}

void compileMasked(Compiler &compiler, Operation *op) {
  bool loads = op->getNumResults() == 1;
  Value vector = loads ? op->getResult(0) : op->getOperand(0);
  Registers in = compiler.take(op->getOperands().drop_front(!loads));
  const Layout *element = &compiler.elementOf(vector);
  if (element->word == 0 && widthOf(vector.getType()) != 64)
    return compiler.refuse("a masked access to " + textOf(vector.getType()));
  StringRef name = intrinsicOf(op);
  compiler.emit(
      [=, pointers = in[0], mask = in[1],
       others = in.size() > 2 ? in[2].cells : nullptr,
       isScattered = name == "masked.gather" || name == "masked.scatter",
       isCompressed =
           name == "masked.expandload" || name == "masked.compressstore",
       lanes = loads ? compiler.define(vector)
                     : compiler.use(vector)](Machine &machine) {
        for (size_t lane = 0, taken = 0; lane < lanes.size; ++lane) {
          if (!machine.require(mask[lane]))
            return false;
          if (!mask[lane].bits) {
            if (loads)
              lanes[lane] = others ? others[lane] : poison;
            continue;
          }
          Cell pointer =
              isScattered
                  ? pointers[lane]
                  : Memory::advance(*pointers, (isCompressed ? taken++ : lane) *
                                                   element->bytes);
          if (!(loads ? machine.memory.load(pointer, *element, &lanes[lane])
                      : machine.memory.store(pointer, *element, &lanes[lane])))
            return false;
        }
        return true;
      });
}

/// The inline forms have the length as an attribute.
Registers withLength(Compiler &compiler, Operation *op) {
  Registers operands = compiler.take(op->getOperands());
  if (operands.size() == 2)
    operands.push_back(compiler.constant({numberOf(op, "len")}));
  return operands;
}

void compileMemset(Compiler &compiler, Operation *op) {
  compiler.emit([in = withLength(compiler, op),
                 byte = &compiler.layoutOf(op->getOperand(1).getType())](
                    Machine &machine) {
    uint64_t count = in[2]->bits;
    if (!machine.require(*in[2]))
      return false;
    if (count == 0)
      return true;
    Bytes bytes = machine.memory.access(*in[0], count, Access::Write);
    if (!bytes)
      return false;
    byte->store(bytes, in[1].cells);
    for (uint8_t *plane : {bytes.data, bytes.marks, bytes.details})
      if (plane)
        std::fill_n(plane, count, uint8_t{*plane});
    return machine.spend(count / 32);
  });
}

void compileMemcpy(Compiler &compiler, Operation *op) {
  compiler.emit([in = withLength(compiler, op),
                 mayOverlap = intrinsicOf(op) == "memmove"](Machine &machine) {
    if (!machine.require(*in[2]) ||
        !machine.memory.copy(*in[1], *in[0], in[2]->bits))
      return false;
    uint64_t distance = llvm::AbsoluteDifference(in[0]->bits, in[1]->bits);
    return mayOverlap || distance == 0 || distance >= in[2]->bits ||
           machine.fail(Fault::InvalidOperand,
                        "the source and the target overlap");
  });
}

/// Either end of an alloca's lifetime leaves nothing of what it held.
void compileLifetime(Compiler &compiler, Operation *op) {
  compiler.emit([pointer = compiler.use(op->getOperands().back()),
                 byte = &compiler.layoutOf(
                     IntegerType::get(op->getContext(), 8))](Machine &machine) {
    Storage *storage = machine.memory.storageOf(pointer->bits);
    if (pointer->undefined || !storage || storage->isConstant)
      return true;
    View all(Tensor{storage, {static_cast<int64_t>(storage->size)}}, *byte);
    return all.fill(machine, &undef);
  });
}

/// Matrices are column-major.
void compileMatrixTranspose(Compiler &compiler, Operation *op) {
  Register in = compiler.use(op->getOperand(0));
  uint64_t rows = numberOf(op, "rows"), columns = numberOf(op, "columns");
  if (rows * columns != in.size ||
      compiler.layoutOf(op->getResult(0).getType()).cells != in.size)
    return compiler.refuse("a matrix of another size than its vector");
  std::vector<const Cell *> sources(in.size);
  for (size_t lane = 0; lane < in.size; ++lane)
    sources[lane] = &in[lane % columns * rows + lane / columns];
  compiler.gather(op->getResult(0), std::move(sources));
}

void compileMatrixMultiply(Compiler &compiler, Operation *op) {
  Registers in = compiler.take(op->getOperands());
  Register out = compiler.define(op->getResult(0));
  uint64_t rows = numberOf(op, "lhs_rows"), inner = numberOf(op, "lhs_columns"),
           columns = numberOf(op, "rhs_columns");
  Type type = getElementTypeOrSelf(op->getResult(0));
  bool isFloat = isa<FloatType>(type);
  auto multiply = makeKernel(isFloat ? "fmul" : "mul", {type, type}, type);
  auto add = makeKernel(isFloat ? "fadd" : "add", {type, type}, type);
  if (!add || in[0].size != rows * inner || in[1].size != inner * columns ||
      out.size != rows * columns ||
      llvm::any_of(op->getOperands(), [&](Value side) {
        return getElementTypeOrSelf(side) != type;
      }))
    return compiler.refuse("this product of matrices");
  compiler.emit([=, multiply = std::move(multiply),
                 add = std::move(add)](Machine &machine) {
    bool ok = machine.spend(4 * out.size * inner);
    for (size_t lane = 0; ok && lane < out.size; ++lane)
      for (size_t k = 0; ok && k < inner; ++k) {
        Cell term;
        ok = multiply->apply(machine, k == 0 ? &out[lane] : &term,
                             &in[0][k * rows + lane % rows],
                             &in[1][lane / rows * inner + k]) &&
             (k == 0 || add->apply(machine, &out[lane], &out[lane], &term));
      }
    return ok;
  });
}

void addVectorIntrinsics(Handlers &handlers) {
  for (StringRef kind :
       {"add", "mul", "and", "or", "xor", "smax", "smin", "umax", "umin",
        "fadd", "fmul", "fmax", "fmin", "fmaximum", "fminimum"}) {
    handlers.on({("llvm.intr.vector.reduce." + kind).str()}, compileReduce);
    handlers.on({("llvm.intr.vp.reduce." + kind).str()},
                compilePredicatedReduce);
  }
  handlers.on({"llvm.intr.masked.load", "llvm.intr.masked.store",
               "llvm.intr.masked.gather", "llvm.intr.masked.scatter",
               "llvm.intr.masked.expandload", "llvm.intr.masked.compressstore"},
              compileMasked);
  handlers.on({"llvm.intr.stepvector"}, emitStep);
  handlers.on({"llvm.intr.vscale"}, emitVscale);
  handlers.on({"llvm.intr.matrix.transpose"}, compileMatrixTranspose);
  handlers.on({"llvm.intr.matrix.multiply"}, compileMatrixMultiply);
  handlers.on({"llvm.intr.vector.interleave2"}, emitInterleave);
  handlers.on({"llvm.intr.vector.deinterleave2"}, [](Compiler &compiler,
                                                     Operation *op) {
    emitDeinterleave(compiler, op->getOperand(0), op->getResult(0), 0, 2);
  });
  handlers.on({"llvm.intr.vector.extract", "llvm.intr.vector.insert"},
              [](Compiler &compiler, Operation *op) {
                emitSubvector(compiler, op->getResult(0), op->getOperand(0),
                              op->getNumOperands() == 2 ? op->getOperand(1)
                                                        : Value(),
                              numberOf(op, "pos"));
              });
  handlers.on({"llvm.intr.get.active.lane.mask"}, [](Compiler &compiler,
                                                     Operation *op) {
    if (widthOf(op->getOperand(0).getType()) > 64)
      return compiler.refuse("so wide an index");
    compiler.emit([in = compiler.take(op->getOperands()),
                   out = compiler.define(op->getResult(0))](Machine &) {
      for (auto [lane, cell] : llvm::enumerate(out))
        cell = {llvm::SaturatingAdd<uint64_t>(in[0]->bits, lane) < in[1]->bits,
                in[0]->undefined | in[1]->undefined};
    });
  });
}

} // namespace

void addLlvmIntrinsics(Handlers &handlers) {
  addVectorIntrinsics(handlers);
  handlers.on({"llvm.intr.lifetime.start", "llvm.intr.lifetime.end"},
              compileLifetime);
  handlers.ignore({"llvm.intr.prefetch", "llvm.intr.dbg.value",
                   "llvm.intr.dbg.declare", "llvm.intr.dbg.label"});
  handlers.on({"llvm.intr.assume"}, [](Compiler &compiler, Operation *op) {
    compiler.emit([holds = compiler.use(op->getOperand(0))](Machine &machine) {
      return machine.require(*holds) &&
             (holds->bits ||
              machine.fail(Fault::FailedAssertion, "the assumption is false"));
    });
  });
  handlers.on({"llvm.intr.expect"}, [](Compiler &compiler, Operation *op) {
    compiler.alias(op->getResult(0), compiler.use(op->getOperand(0)));
  });
  handlers.on({"llvm.intr.memset", "llvm.intr.memset.inline"}, compileMemset);
  handlers.on(
      {"llvm.intr.memcpy", "llvm.intr.memcpy.inline", "llvm.intr.memmove"},
      compileMemcpy);
  handlers.on({"llvm.intr.stacksave"}, [](Compiler &compiler, Operation *op) {
    compiler.emit([out = compiler.define(op->getResult(0))](Machine &machine) {
      *out = {machine.memory.mark(Memory::Stack)};
    });
  });
  handlers.on({"llvm.intr.stackrestore"}, [](Compiler &compiler,
                                             Operation *op) {
    compiler.emit([mark = compiler.use(op->getOperand(0))](Machine &machine) {
      machine.memory.unwind(Memory::Stack, mark->bits);
      return machine.require(*mark);
    });
  });
  handlers.on({"llvm.intr.sincos"}, [](Compiler &compiler, Operation *op) {
    emitPair(compiler, op, "sin", "cos");
  });
  for (StringRef kind : {"sadd", "uadd", "ssub", "usub", "smul", "umul"})
    handlers.on({("llvm.intr." + kind + ".with.overflow").str()},
                [](Compiler &compiler, Operation *op) {
                  StringRef name = intrinsicOf(op).take_front(4);
                  emitPair(compiler, op, name.drop_front(),
                           (name + ".overflow").str());
                });
  handlers.on({"llvm.intr.is.fpclass"}, [](Compiler &compiler, Operation *op) {
    emitKernel(compiler, "fpclass." + std::to_string(numberOf(op, "bit")),
               op->getResult(0));
  });
}

} // namespace explorer::evaluate
