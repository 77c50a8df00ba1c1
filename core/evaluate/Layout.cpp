#include "evaluate/Layout.h"

#include "evaluate/Evaluate.h"

#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

constexpr unsigned widestScalar = 1024;
constexpr unsigned deepestType = 64;
constexpr uint64_t mostCells = uint64_t{1} << 28;
constexpr uint64_t mostRuns = 1 << 14;
/// Wide scalars below this stand for themselves.
constexpr uint64_t firstNumber = uint64_t{1} << 63;

void append(Layout &whole, const Layout &part, uint64_t offset) {
  for (Layout::Run run : part.runs) {
    run.offset += offset;
    whole.runs.push_back(run);
  }
  whole.cells += part.cells;
  whole.extent = offset + part.extent;
  whole.bytes = offset + part.bytes;
}

bool fillsWords(const Layout::Run &run, unsigned width) {
  return run.width == width && run.stride == width;
}

} // namespace

Sizes shapeOf(VectorType type) {
  Sizes shape(type.getShape());
  for (auto [size, scalable] : llvm::zip(shape, type.getScalableDims()))
    if (scalable)
      size = std::min<int64_t>(size, INT64_MAX / vscale) * vscale;
  return shape;
}

unsigned widthOf(Type type) {
  type = getElementTypeOrSelf(getElementTypeOrSelf(type));
  if (type.isIntOrFloat())
    return type.getIntOrFloatBitWidth();
  return isa<IndexType, LLVM::LLVMPointerType, FunctionType>(type) ? 64 : 0;
}

uint64_t countOf(ArrayRef<int64_t> shape) {
  uint64_t count = 1;
  for (int64_t size : shape)
    count = llvm::SaturatingMultiply<uint64_t>(count, size);
  return count;
}

Sizes stridesOf(ArrayRef<int64_t> shape) {
  Sizes strides(shape.size());
  uint64_t stride = 1;
  for (size_t dim = shape.size(); dim-- > 0; stride *= shape[dim])
    strides[dim] = static_cast<int64_t>(stride);
  return strides;
}

APInt WideScalars::unpack(uint64_t bits, unsigned width) const {
  if (width <= 64 || bits < firstNumber)
    return APInt(width, bits, /*isSigned=*/false, /*implicitTrunc=*/true);
  return values[bits - firstNumber].zextOrTrunc(width);
}

uint64_t WideScalars::pack(const APInt &value) {
  if (value.getBitWidth() <= 64 || value.ult(firstNumber))
    return value.getZExtValue();
  if (isFull())
    return 0;
  auto [entry, isNew] = numbers.try_emplace(value, firstNumber + values.size());
  if (isNew)
    values.push_back(value);
  return entry->second;
}

void Layout::loadRuns(Bytes from, Cell *cells) const {
  for (const Run &run : runs) {
    Bytes start = from + run.offset;
    for (uint64_t i = 0; i < run.count; ++i, ++cells) {
      if (fillsWords(run, 32)) {
        *cells = loadWord<uint32_t>(start + i * 4);
      } else if (fillsWords(run, 64)) {
        *cells = loadWord<uint64_t>(start + i * 8);
      } else if (fillsWords(run, 16)) {
        *cells = loadWord<uint16_t>(start + i * 2);
      } else if (fillsWords(run, 8)) {
        *cells = loadWord<uint8_t>(start + i);
      } else {
        APInt value(run.width, 0);
        uint32_t marks = 0;
        for (unsigned bit = 0; bit < run.width; ++bit) {
          uint64_t at = i * run.stride + bit;
          value.setBitVal(bit, start.data[at / 8] >> at % 8 & 1);
          marks |= start.marks[at / 8] >> at % 8 & 1;
        }
        *cells = {wide->pack(value), marks};
      }
    }
  }
}

void Layout::storeRuns(Bytes to, const Cell *cells) const {
  for (const Run &run : runs) {
    Bytes start = to + run.offset;
    for (uint64_t i = 0; i < run.count; ++i, ++cells) {
      if (run.stride == 32) {
        storeWord<uint32_t>(start + i * 4, *cells);
      } else if (run.stride == 64) {
        storeWord<uint64_t>(start + i * 8, *cells);
      } else if (run.stride == 16) {
        storeWord<uint16_t>(start + i * 2, *cells);
      } else if (run.stride == 8) {
        storeWord<uint8_t>(start + i, *cells);
      } else {
        APInt value = wide->unpack(cells->bits, run.width);
        for (unsigned bit = 0; bit < run.width; ++bit) {
          uint64_t at = i * run.stride + bit;
          auto put = [&](uint8_t *bytes, bool set) {
            bytes[at / 8] = (bytes[at / 8] & ~(1 << at % 8)) | set << at % 8;
          };
          put(start.data, value[bit]);
          put(start.marks, cells->undefined);
        }
      }
    }
  }
}

const Layout *Layouts::find(Type type) {
  if (auto entry = known.find(type); entry != known.end())
    return entry->second.get();
  if (depth == deepestType)
    return nullptr;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  std::optional<Layout> layout = compute(type);
  std::unique_ptr<Layout> &entry = known[type];
  if (layout && layout->cells <= mostCells && layout->runs.size() <= mostRuns) {
    layout->wide = &wide;
    entry = std::make_unique<Layout>(std::move(*layout));
  }
  return entry.get();
}

Layout Layouts::packed(unsigned width, uint64_t count, bool isFloat) {
  Layout layout;
  layout.cells = count;
  layout.extent = llvm::divideCeil(count * width, 8);
  layout.bytes = layout.alignment = llvm::PowerOf2Ceil(layout.extent);
  layout.runs.push_back({0, count, width, width, isFloat});
  layout.wide = &wide;
  return layout;
}

std::optional<Layout> Layouts::repeat(const Layout *element, uint64_t count) {
  if (!element || count > mostCells)
    return std::nullopt;
  Layout array;
  array.alignment = element->alignment;
  if (count == 0 || element->cells == 0)
    return array;
  Layout::Run run = element->runs.front();
  if (element->runs.size() == 1 &&
      run.count * run.stride == element->bytes * 8) {
    run.count *= count;
    array.runs.push_back(run);
    array.cells = run.count;
    array.bytes = array.extent = count * element->bytes;
    return array;
  }
  if (count * element->runs.size() > mostRuns)
    return std::nullopt;
  for (uint64_t i = 0; i < count; ++i)
    append(array, *element, array.bytes);
  return array;
}

std::optional<Layout> Layouts::compute(Type type) {
  auto words = [&](int64_t count) {
    return repeat(find(IndexType::get(type.getContext())), count);
  };
  if (auto memref = dyn_cast<BaseMemRefType>(type)) {
    auto ranked = dyn_cast<MemRefType>(type);
    if (!find(memref.getElementType()) || (ranked && !ranked.isStrided()))
      return std::nullopt;
    return words(ranked ? 3 + 2 * ranked.getRank() : 2);
  }
  if (auto complex = dyn_cast<ComplexType>(type))
    return repeat(find(complex.getElementType()), 2);
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return repeat(find(array.getElementType()), array.getNumElements());
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type)) {
    if (record.isOpaque())
      return std::nullopt;
    Layout layout;
    for (Type member : record.getBody()) {
      const Layout *part = find(member);
      if (!part || layout.runs.size() > mostRuns)
        return std::nullopt;
      uint64_t alignment = record.isPacked() ? 1 : part->alignment;
      layout.alignment = std::max(layout.alignment, alignment);
      layout.members.push_back(llvm::alignTo(layout.bytes, alignment));
      append(layout, *part, layout.members.back());
    }
    layout.bytes = llvm::alignTo(layout.bytes, layout.alignment);
    return layout;
  }

  unsigned width = widthOf(type);
  if (isa<TensorType>(type) || width == 0 || width > widestScalar)
    return std::nullopt;
  bool isFloat = isa<FloatType>(getElementTypeOrSelf(type));
  if (auto vector = dyn_cast<VectorType>(type)) {
    Sizes shape = shapeOf(vector);
    if (countOf(shape) > mostCells)
      return std::nullopt;
    Layout row =
        packed(width, shape.empty() ? 1 : shape.pop_back_val(), isFloat);
    return shape.empty() ? row : repeat(&row, countOf(shape));
  }
  Layout scalar = packed(width, 1, isFloat);
  scalar.extent = scalar.bytes;
  scalar.alignment = std::min<uint64_t>(scalar.bytes, 16);
  scalar.runs.front().stride = scalar.bytes * 8;
  scalar.word = width == scalar.bytes * 8 ? scalar.bytes : 0;
  return scalar;
}

} // namespace explorer::evaluate
