// Output, in the formats of MLIR's runner libraries.
#include "evaluate/Calls.h"
#include "evaluate/Kernel.h"
#include "evaluate/View.h"

#include "mlir/IR/Builders.h"
#include "llvm/Support/Format.h"

#include <cmath>

using namespace mlir;

namespace explorer::evaluate {
namespace {

constexpr size_t highestPrintedRank = 32;

std::string numberText(uint64_t bits, Type type) {
  if (const llvm::fltSemantics *semantics = semanticsOf(type)) {
    double value = toDouble(bits, *semantics);
    if (std::isnan(value))
      return std::signbit(value) ? "-nan" : "nan";
    return textOf(llvm::format("%g", value));
  }
  unsigned width = widthOf(type);
  if (type.isIndex() || type.isUnsignedInteger() || width == 1)
    return std::to_string(bits);
  return std::to_string(llvm::SignExtend64(bits, width));
}

bool printString(Machine &machine, Cell pointer, StringRef ending) {
  std::string text;
  for (;; ++pointer.bits) {
    Bytes bytes = machine.memory.access(pointer, 1, Access::Read);
    if (!bytes || !machine.require(Layout::loadWord<uint8_t>(bytes)))
      return false;
    if (*bytes.data == 0)
      return machine.print({text + ending.str()});
    text += static_cast<char>(*bytes.data);
  }
}

bool printElements(Machine &machine, const View &view, Type type, size_t dim,
                   uint64_t offset) {
  size_t rank = view.sizes.size();
  std::array<Cell, 2> cells;
  if (dim == rank && isa<ComplexType>(type))
    return view.load(machine, offset, cells.data()) && machine.print({"("}) &&
           printNumber(machine, cells[0], partOf(type)) &&
           machine.print({","}) &&
           printNumber(machine, cells[1], partOf(type)) && machine.print({")"});
  if (dim == rank)
    return view.load(machine, offset, cells.data()) &&
           printNumber(machine, cells[0], type);
  std::string separator =
      (dim + 1 < rank ? ", \n" : ", ") + std::string(dim + 1, ' ');
  if (!machine.print({"["}))
    return false;
  for (int64_t i = 0; i < view.sizes[dim]; ++i)
    if ((i > 0 && !machine.print({separator})) ||
        !printElements(machine, view, type, dim + 1,
                       offset + times(i, view.strides[dim])))
      return false;
  return machine.print({"]"});
}

bool printView(Machine &machine, const View &view, Type type, bool isRanked,
               int64_t offset) {
  if (view.sizes.size() > highestPrintedRank)
    return machine.unsupported("printing so high a rank is not supported");
  Sizes strides = view.strides;
  for (int64_t &stride : strides)
    stride /= static_cast<int64_t>(view.element->bytes);
  auto say = [&](const Twine &text, bool incidental = false) {
    return machine.print({text.str(), {}, {}, incidental});
  };
  bool isScalar = view.sizes.empty();
  return say(isRanked ? "Memref base@ = " : "Unranked Memref base@ = ") &&
         say("0x" + Twine::utohexstr(view.address), true) &&
         say(" rank = " + Twine(view.sizes.size()) + " offset = ") &&
         say(Twine(offset), true) &&
         say(" sizes = " + listOf(view.sizes) + " strides = ") &&
         say(listOf(strides), true) &&
         say(isScalar ? " data = \n[" : " data = \n") &&
         printElements(machine, view, type, 0, view.origin) &&
         say(isScalar ? "]\n" : "\n");
}

/// By the ending of a function's name.
Type printedType(StringRef name, MLIRContext *context) {
  Builder types(context);
  return llvm::StringSwitch<Type>(name)
      .Case("I16", types.getI16Type())
      .Case("I32", types.getI32Type())
      .Case("I64", types.getI64Type())
      .Cases({"U64", "Ind"}, types.getIndexType())
      .Case("F16", types.getF16Type())
      .Case("BF16", types.getBF16Type())
      .Case("F32", types.getF32Type())
      .Case("F64", types.getF64Type())
      .Case("C32", ComplexType::get(types.getF32Type()))
      .Case("C64", ComplexType::get(types.getF64Type()))
      .Default({});
}

/// `name` is what follows "printMemref", such as "F32" or "2dF32".
bool callMemRefPrinter(Compiler &compiler, Operation *op, StringRef name,
                       ValueRange arguments, bool byPointer) {
  size_t rank = 0;
  bool isRanked = !name.consumeInteger(10, rank) && name.consume_front("d");
  Type type = printedType(name, op->getContext());
  if (!type || arguments.empty() || rank > highestPrintedRank)
    return false;
  const Layout *element = &compiler.layoutOf(type);
  if (Tensor *tensor = compiler.use(arguments[0]).tensor) {
    if (compiler.elementOf(arguments[0]).bytes != element->bytes)
      return false;
    compiler.emit([=](Machine &machine) {
      return printView(machine, View(*tensor, *element), type, isRanked, 0);
    });
    return true;
  }
  Register in = flatten(compiler, arguments);
  size_t size = isRanked ? Descriptor::FirstSize + 2 * rank : 2;
  if (in.size != (byPointer ? 1 : size))
    return false;
  Register cells = byPointer ? compiler.temporary(size) : in;
  compiler.emit([=](Machine &machine) {
    Descriptor memref;
    return (!byPointer || machine.memory.load(*in,
                                              machine.layouts.descriptor(
                                                  isRanked ? std::optional(rank)
                                                           : std::nullopt),
                                              cells.cells)) &&
           memref.read(machine, cells.cells, isRanked, rank) &&
           printView(machine, View(machine, memref, *element), type, isRanked,
                     memref.offset);
  });
  return true;
}

} // namespace

bool canPrint(Type type) {
  return semanticsOf(type) || (type.isIntOrIndex() && widthOf(type) <= 64);
}

bool printNumber(Machine &machine, Cell cell, Type type) {
  cell = machine.settle(cell);
  return machine.print(
      {cell.undefined ? "undefined" : numberText(cell.bits, type),
       type,
       {APInt(widthOf(type), cell.bits), !cell.undefined, cell.detail}});
}

bool callPrinter(Compiler &compiler, Operation *op, StringRef name,
                 ValueRange arguments) {
  if (op->getNumResults() != 0)
    return false;
  bool byPointer = name.consume_front("_mlir_ciface_");
  if (name.consume_front("printMemref"))
    return callMemRefPrinter(compiler, op, name, arguments, byPointer);
  if (byPointer || (name != "puts" && !name.consume_front("print")))
    return false;
  if (arguments.empty()) {
    StringRef text = llvm::StringSwitch<StringRef>(name)
                         .Case("Open", "( ")
                         .Case("Close", " )")
                         .Case("Comma", ", ")
                         .Case("Newline", "\n")
                         .Default("");
    if (!text.empty())
      compiler.emit(
          [=](Machine &machine) { return machine.print({text.str()}); });
    return !text.empty();
  }
  Register in = compiler.use(arguments[0]);
  if (arguments.size() != 1 || in.size != 1)
    return false;
  if (name == "String" || name == "puts") {
    compiler.emit([in, ending = name == "puts" ? "\n" : ""](Machine &machine) {
      return printString(machine, *in, ending);
    });
    return true;
  }
  Type type = printedType(name, op->getContext());
  if (!type || !canPrint(type) ||
      widthOf(type) != widthOf(arguments[0].getType()))
    return false;
  compiler.emit(
      [=](Machine &machine) { return printNumber(machine, *in, type); });
  return true;
}

} // namespace explorer::evaluate
