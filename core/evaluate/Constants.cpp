#include "evaluate/Complex.h"
#include "evaluate/View.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// The type of the scalars in a vector, in arrays or in complex numbers, which
/// are lowered to structs.
Type innermostOf(Type type) {
  while (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    type = array.getElementType();
  return loweredPartOf(getElementTypeOrSelf(type));
}

/// Gives `put` the `count` scalars of a constant, if it is covered.
bool readConstant(Machine &machine, Attribute value, Type type, uint64_t count,
                  function_ref<void(Cell)> put) {
  if (auto members = dyn_cast<ArrayAttr>(value))
    return members.size() == count &&
           llvm::all_of(members, [&](Attribute member) {
             return readConstant(machine, member, innermostOf(type), 1, put);
           });
  auto elements = dyn_cast<ElementsAttr>(value);
  uint64_t parts =
      elements && isa<ComplexType>(elements.getElementType()) ? 2 : 1;
  unsigned width = widthOf(innermostOf(type));
  if (width == 0)
    return false;
  auto putBits = [&](const APInt &bits, uint64_t times = 1) {
    Cell cell{machine.layouts.wide.pack(bits.sextOrTrunc(width))};
    for (uint64_t i = 0; i < times; ++i)
      put(cell);
  };
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(value)) {
    ArrayRef<char> data = resource.getData();
    if (width % 8 != 0 || data.size() != count * (width / 8))
      return false;
    for (APInt bits(width, 0); !data.empty();
         data = data.drop_front(width / 8)) {
      llvm::LoadIntFromMemory(
          bits, reinterpret_cast<const uint8_t *>(data.data()), width / 8);
      putBits(bits);
    }
    return true;
  }
  if (auto sparse = dyn_cast<SparseElementsAttr>(value);
      sparse && sparse.getType().getRank() > 0) {
    DenseIntElementsAttr indices = sparse.getIndices();
    Sizes strides = stridesOf(sparse.getType().getShape());
    SmallVector<uint64_t> places(indices.getType().getDimSize(0));
    for (auto [at, index] : llvm::enumerate(indices.getValues<APInt>()))
      places[at / strides.size()] +=
          times(index.getZExtValue(), strides[at % strides.size()]);
    llvm::DenseMap<uint64_t, Cell> listed;
    uint64_t nth = 0;
    auto list = [&](Cell cell) {
      listed.try_emplace((places[nth / parts] * parts) + (nth % parts), cell);
      ++nth;
    };
    if (sparse.size() * parts != count ||
        !readConstant(machine, sparse.getValues(), type, places.size() * parts,
                      list))
      return false;
    for (uint64_t at = 0; at < count; ++at)
      put(listed.lookup(at));
    return true;
  }
  auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value);
  if (dense && parts == 2) {
    if (!dense.isSplat() && dense.size() * parts != count)
      return false;
    auto numbers = dense.getValues<Attribute>();
    for (uint64_t at = 0; at < count / parts; ++at)
      if (!readConstant(machine, numbers[dense.isSplat() ? 0 : at], type, parts,
                        put))
        return false;
    return true;
  }
  if (dense && dense.isSplat())
    value = dense.getSplatValue<Attribute>();

  if (auto integer = dyn_cast<IntegerAttr>(value)) {
    APInt bits = integer.getValue();
    bool isUnsigned =
        bits.getBitWidth() == 1 || integer.getType().isUnsignedInteger();
    putBits(isUnsigned ? bits.zextOrTrunc(width) : bits, count);
  } else if (auto real = dyn_cast<FloatAttr>(value)) {
    if (widthOf(real.getType()) != width)
      return false;
    putBits(real.getValue().bitcastToAPInt(), count);
  } else if (auto text = dyn_cast<StringAttr>(value);
             text && text.size() == count) {
    for (unsigned char byte : text.getValue())
      putBits(APInt(8, byte));
  } else if (!dense || static_cast<uint64_t>(dense.size()) != count) {
    return false;
  } else if (dense.getElementType().isIntOrIndex()) {
    for (const APInt &bits : dense.getValues<APInt>())
      putBits(bits);
  } else {
    for (const APFloat &number : dense.getValues<APFloat>())
      putBits(number.bitcastToAPInt());
  }
  return true;
}

std::string constantOf(Type type) { return "this constant of " + textOf(type); }

/// The bytes of a constant's scalars, if it keeps them as memory does.
ArrayRef<char> rawDataOf(Attribute value, const Layout &element) {
  auto type = dyn_cast<ElementsAttr>(value);
  if (!type || !element.word || element.word > 8 ||
      widthOf(type.getElementType()) != element.word * 8)
    return {};
  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value))
    return dense.getRawData();
  auto resource = dyn_cast<DenseResourceElementsAttr>(value);
  return resource ? resource.getData() : ArrayRef<char>();
}

/// Writes a constant that has `count` elements of a type.
bool storeConstant(Machine &machine, Attribute value, Type type, uint64_t count,
                   Storage &storage) {
  for (; auto array = dyn_cast<LLVM::LLVMArrayType>(type);
       type = array.getElementType())
    count *= array.getNumElements();
  const Layout &element = *machine.layouts.find(type);
  ArrayRef<char> raw = rawDataOf(value, element);
  if (!raw.empty() &&
      (raw.size() == storage.size ||
       (isa<SplatElementsAttr>(value) && raw.size() == element.bytes)))
    return storage.repeat(
        {reinterpret_cast<uint8_t *>(const_cast<char *>(raw.data()))},
        raw.size());
  Bytes to = storage.bytes();
  SmallVector<Cell, 1> cells;
  auto put = [&](Cell cell) {
    cells.push_back(cell);
    if (cells.size() < element.cells)
      return;
    element.store(std::exchange(to, to + element.bytes), cells.data());
    cells.clear();
  };
  return to && machine.spend(count * element.cells) &&
         (readConstant(machine, value, type, count * element.cells, put) ||
          machine.unsupported(constantOf(type) + " is not supported"));
}

} // namespace

void emitConstant(Compiler &compiler, Value result, Attribute value) {
  Register out = compiler.define(result);
  Type type = result.getType();
  if (!out.tensor) {
    Cell *next = out.cells;
    if (!readConstant(compiler.machine, value, type, out.size,
                      [&](Cell cell) { *next++ = cell; }))
      compiler.refuse(constantOf(type));
    return;
  }
  compiler.emit([=, element = &compiler.elementOf(result),
                 made = Tensor()](Machine &machine) mutable {
    auto shaped = cast<ShapedType>(type);
    Tensor tensor = made;
    if (!tensor.storage &&
        (!reserveTensor(machine, shaped.getShape(), *element, tensor) ||
         !storeConstant(machine, value, shaped.getElementType(),
                        countOf(tensor.shape), *tensor.storage)))
      return false;
    *out.tensor = made = tensor;
    return true;
  });
}

uint64_t Machine::place(Operation *symbol) {
  uint64_t count = 1;
  Type type = IntegerType::get(symbol->getContext(), 8);
  bool isExternal = false;
  if (auto global = dyn_cast<memref::GlobalOp>(symbol)) {
    type = global.getType().getElementType();
    count = countOf(global.getType().getShape());
    isExternal = global.isExternal();
    if (!global.getType().getLayout().isIdentity())
      return unsupported("a global with a layout is not supported");
  } else if (auto global = dyn_cast<LLVM::GlobalOp>(symbol)) {
    type = global.getGlobalType();
    isExternal = !global.getValueOrNull() && !global.getInitializerBlock() &&
                 global.getLinkage() == LLVM::Linkage::External;
  } else if (isa<FunctionOpInterface>(symbol)) {
    count = 0;
  } else {
    return unsupported(symbol->getName().getStringRef() + " is not supported");
  }
  if (isExternal)
    return unsupported("the global @" +
                       SymbolTable::getSymbolName(symbol).getValue() +
                       " is defined elsewhere");
  const Layout *layout = layouts.find(type);
  if (!layout)
    return unsupported("the type " + textOf(type) + " is not supported");
  return memory.allocate(llvm::SaturatingMultiply(count, layout->bytes),
                         Memory::Static);
}

bool Machine::initialize(Operation *symbol, uint64_t address) {
  Storage &storage = *memory.storageOf(address);
  if (auto global = dyn_cast<memref::GlobalOp>(symbol)) {
    storage.isConstant = global.getConstant();
    MemRefType type = global.getType();
    storage.contents = {type, Sizes(type.getShape())};
    return global.isUninitialized() ||
           storeConstant(*this, global.getInitialValueAttr(),
                         type.getElementType(), countOf(type.getShape()),
                         storage);
  }
  auto global = dyn_cast<LLVM::GlobalOp>(symbol);
  if (!global)
    return true;
  storage.isConstant = global.getConstant();
  if (Attribute value = global.getValueOrNull())
    return storeConstant(*this, value, global.getGlobalType(), 1, storage);
  if (!global.getInitializerBlock())
    return true;
  Function &initializer = functionOf(global.getInitializerRegion());
  if (!call(initializer, {}, {}))
    return false;
  Bytes bytes = storage.bytes();
  if (bytes)
    layouts.find(global.getGlobalType())
        ->store(bytes, initializer.body->results.front().cells);
  return bool(bytes);
}

uint64_t Machine::addressOf(Operation *symbol) {
  if (uint64_t known = addresses.lookup(symbol))
    return known;
  uint64_t address = place(symbol);
  if (!address)
    return 0;
  // Its initializer may ask for its address.
  addresses[symbol] = address;
  symbolsByNumber[Memory::numberOf(address)] = symbol;
  if (initialize(symbol, address))
    return address;
  addresses.erase(symbol);
  return 0;
}

} // namespace explorer::evaluate
