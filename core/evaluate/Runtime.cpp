// The functions of the C library and of MLIR's runner libraries to which
// upstream's lowerings make calls.
#include "evaluate/Calls.h"
#include "evaluate/Complex.h"
#include "evaluate/Kernel.h"
#include "evaluate/View.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// Whether each is a pointer, or an integer as wide as an index may be.
bool areWords(TypeRange types, size_t count) {
  return types.size() == count && llvm::all_of(types, [](Type type) {
           return !isa<ShapedType, FloatType>(type) &&
                  (widthOf(type) == 64 || widthOf(type) == 32);
         });
}

bool copyMemRef(Machine &machine, Register in) {
  Layout element;
  element.bytes = element.extent = in[0].bits;
  View views[2];
  for (int side : {0, 1}) {
    Cell unranked[2];
    Descriptor memref;
    if (!machine.memory.load(
            in[1 + side], machine.layouts.descriptor(std::nullopt), unranked) ||
        !memref.read(machine, unranked, /*isRanked=*/false, 0))
      return false;
    views[side] = View(machine, memref, element);
  }
  return machine.require(in[0]) && views[0].copyTo(machine, views[1]);
}

bool callMath(Compiler &compiler, Operation *op, StringRef name,
              ValueRange arguments) {
  if (op->getNumResults() != 1 || arguments.empty())
    return false;
  Type type = op->getResult(0).getType();
  if (!(type.isF64() || (type.isF32() && name.consume_back("f"))) ||
      llvm::count(arguments.getTypes(), type) !=
          static_cast<ptrdiff_t>(arguments.size()))
    return false;
  name = llvm::StringSwitch<StringRef>(name)
             .Case("fmod", "frem")
             .Case("fmax", "maxnum")
             .Case("fmin", "minnum")
             .Default(name);
  constexpr StringLiteral byArity[] = {
      " acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 fabs floor log log10 log1p log2 nearbyint rint round roundeven sin sinh sqrt tan tanh trunc ",
      " atan2 copysign frem maxnum minnum pow ", " fma "};
  if (arguments.size() > std::size(byArity) ||
      !byArity[arguments.size() - 1].contains((" " + name + " ").str()))
    return false;
  emitKernel(compiler, name, arguments, type,
             compiler.define(op->getResult(0)));
  return true;
}

} // namespace

bool callRuntime(Compiler &compiler, Operation *op, StringRef name,
                 ValueRange arguments) {
  auto is = [&](StringRef wanted, size_t operands, size_t results) {
    return name == wanted && areWords(arguments.getTypes(), operands) &&
           areWords(op->getResultTypes(), results);
  };
  if (is("malloc", 1, 1) || is("aligned_alloc", 2, 1) ||
      is("_mlir_memref_to_llvm_alloc", 1, 1) ||
      is("_mlir_memref_to_llvm_aligned_alloc", 2, 1)) {
    compiler.emit([size = compiler.use(arguments.back()),
                   out = compiler.define(op->getResult(0))](Machine &machine) {
      if (!machine.require(*size))
        return false;
      *out = {machine.memory.allocate(size->bits, Memory::Heap)};
      return out->bits != 0;
    });
  } else if (is("free", 1, 0) || is("_mlir_memref_to_llvm_free", 1, 0)) {
    compiler.emit([pointer = compiler.use(arguments[0])](Machine &machine) {
      return machine.require(*pointer) &&
             (pointer->bits == 0 || machine.memory.free(pointer->bits));
    });
  } else if (is("memrefCopy", 3, 0)) {
    compiler.emit([in = flatten(compiler, arguments)](Machine &machine) {
      return copyMemRef(machine, in);
    });
  } else if (is("abort", 0, 0)) {
    compiler.emit([](Machine &machine) {
      return machine.fail(Fault::FailedAssertion, "it calls abort");
    });
  } else {
    return callPrinter(compiler, op, name, arguments) ||
           callMath(compiler, op, name, arguments) ||
           callComplex(compiler, op, name, arguments);
  }
  return true;
}

} // namespace explorer::evaluate
