#include "evaluate/Layout.h"

#include "evaluate/Meter.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

constexpr unsigned widestScalar = 1024;
constexpr unsigned deepestType = 64;
constexpr uint64_t mostCells = uint64_t{1} << 28;
constexpr uint64_t mostRuns = 1 << 14;

void append(Layout &whole, const Layout &part, uint64_t offset) {
  for (Layout::Run run : part.runs) {
    run.offset += offset;
    whole.runs.push_back(run);
  }
  whole.cells += part.cells;
  whole.extent = offset + part.extent;
  whole.bytes = offset + part.bytes;
}

/// Gives its offset.
uint64_t appendMember(Layout &record, const Layout &member, bool isPacked) {
  uint64_t alignment = isPacked ? 1 : member.alignment;
  uint64_t offset = llvm::alignTo(record.bytes, alignment);
  record.alignment = std::max(record.alignment, alignment);
  append(record, member, offset);
  return offset;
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

void Layouts::setScope(Operation *op) {
  scope = op;
  pointerWidth = pointerWidthIn(0);
}

unsigned Layouts::pointerWidthIn(unsigned addressSpace) const {
  if (!scope || !scope->getContext()->getLoadedDialect("llvm"))
    return 64;
  return DataLayout::closest(scope).getTypeSizeInBits(
      LLVM::LLVMPointerType::get(scope->getContext(), addressSpace));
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
    layout->owner = this;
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
  layout.owner = this;
  return layout;
}

Layout Layouts::words(Layout::Narrowed kind, unsigned width, uint64_t count) {
  Layout layout = packed(width, count);
  layout.bytes = layout.extent;
  layout.alignment = width / 8;
  if (width == 32) {
    layout.runs.front().width = 64;
    layout.runs.front().narrowed = kind;
  }
  return layout;
}

Layout Layouts::descriptor(std::optional<uint64_t> rank) {
  Layout indices = words(Layout::Narrowed::Index, meter.indexWidth,
                         rank ? 1 + (2 * *rank) : 1);
  Layout pointers =
      words(Layout::Narrowed::Pointer, pointerWidth, rank ? 2 : 1);
  Layout layout = rank ? pointers : indices;
  appendMember(layout, rank ? indices : pointers, /*isPacked=*/false);
  layout.bytes = llvm::alignTo(layout.bytes, layout.alignment);
  return layout;
}

std::optional<Layout> Layouts::ofMemRef(BaseMemRefType type) {
  if (!find(type.getElementType()) ||
      (pointerWidth != 32 && pointerWidth != 64))
    return std::nullopt;
  if (auto ranked = dyn_cast<MemRefType>(type))
    return ranked.isStrided() ? std::optional(descriptor(ranked.getRank()))
                              : std::nullopt;
  // Its descriptor lies in memory, where pointers have the default width.
  auto space = dyn_cast_if_present<IntegerAttr>(type.getMemorySpace());
  if (space && pointerWidthIn(space.getValue().getLimitedValue(UINT16_MAX)) !=
                   pointerWidth)
    return std::nullopt;
  return descriptor(std::nullopt);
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
  if (auto memref = dyn_cast<BaseMemRefType>(type))
    return ofMemRef(memref);
  if (isa<gpu::AsyncTokenType>(type))
    return packed(64, 1);
  if (auto shape = dyn_cast<tosa::shapeType>(type))
    return repeat(find(IntegerType::get(type.getContext(), 64)),
                  shape.getRank());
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
      layout.members.push_back(appendMember(layout, *part, record.isPacked()));
    }
    layout.bytes = llvm::alignTo(layout.bytes, layout.alignment);
    return layout;
  }

  unsigned width = widthOf(type);
  if (isa<TensorType>(type) || width == 0 || width > widestScalar)
    return std::nullopt;
  Type element = getElementTypeOrSelf(type);
  auto pointer = dyn_cast<LLVM::LLVMPointerType>(element);
  bool isWord = pointer || element.isIndex();
  if (isWord)
    width =
        pointer ? pointerWidthIn(pointer.getAddressSpace()) : meter.indexWidth;
  if (isWord && width != 32 && width != 64)
    return std::nullopt;
  auto rowOf = [&](uint64_t count) {
    Layout row = packed(width, count, isa<FloatType>(element));
    if (isWord)
      row.runs =
          words(pointer ? Layout::Narrowed::Pointer : Layout::Narrowed::Index,
                width, count)
              .runs;
    return row;
  };
  if (auto vector = dyn_cast<VectorType>(type)) {
    Sizes shape = shapeOf(vector);
    if (countOf(shape) > mostCells)
      return std::nullopt;
    Layout row = rowOf(shape.empty() ? 1 : shape.pop_back_val());
    return shape.empty() ? row : repeat(&row, countOf(shape));
  }
  Layout scalar = rowOf(1);
  scalar.extent = scalar.bytes;
  scalar.alignment = std::min<uint64_t>(scalar.bytes, 16);
  scalar.runs.front().stride = scalar.bytes * 8;
  scalar.word = widthOf(type) == scalar.bytes * 8 ? scalar.bytes : 0;
  return scalar;
}

} // namespace explorer::evaluate
