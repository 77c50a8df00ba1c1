#include "check/Sizes.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/CastInterfaces.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/IndexingMapOpInterface.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/ShapedOpInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace mlir;

namespace explorer::check {

unsigned Sizes::fixedNode(int64_t size) {
  classes.grow(++nodeCount);
  if (ShapedType::isStatic(size))
    fixed.emplace_back(nodeCount - 1, size);
  return nodeCount - 1;
}

unsigned Sizes::node(Value value, int dimension) {
  auto [entry, isNew] = nodes.try_emplace({value, dimension});
  if (!isNew)
    return entry->second;
  int64_t size = ShapedType::kDynamic;
  if (ArrayRef<int64_t> sizes = sizesOf(value.getType()); !sizes.empty())
    size = sizes[dimension];
  else if (dimension == itself)
    size = getConstantIntValue(value).value_or(size);
  return entry->second = fixedNode(size);
}

void Sizes::joinShapes(Value a, Value b) {
  int rank = static_cast<int>(sizesOf(a.getType()).size());
  if (sizesOf(b.getType()).size() == static_cast<size_t>(rank))
    for (int dimension = 0; dimension < rank; ++dimension)
      classes.join(node(a, dimension), node(b, dimension));
}

void Sizes::relateLoops(Operation *op, ArrayRef<AffineMap> maps) {
  SmallVector<unsigned> loops;
  SmallVector<AffineExpr> lastIndices;
  for (unsigned loop = 0; !maps.empty() && loop < maps[0].getNumDims();
       ++loop) {
    loops.push_back(fixedNode(ShapedType::kDynamic));
    lastIndices.push_back(getAffineDimExpr(loop, op->getContext()) - 1);
  }
  for (auto [operand, map] : llvm::zip(op->getOperands(), maps)) {
    if (sizesOf(operand.getType()).size() != map.getNumResults())
      continue;
    for (auto [dimension, index] : llvm::enumerate(map.getResults())) {
      unsigned size = node(operand, static_cast<int>(dimension));
      if (auto loop = dyn_cast<AffineDimExpr>(index))
        classes.join(size, loops[loop.getPosition()]);
      else
        rules.push_back({size, index.replaceDims(lastIndices) + 1, loops});
    }
  }
}

static ArrayRef<int64_t> listOf(Operation *op, StringRef name) {
  auto array = op->getAttrOfType<DenseI64ArrayAttr>(name);
  return array ? array.asArrayRef() : ArrayRef<int64_t>();
}

void Sizes::relateTiles(Operation *op, Value plain, Value tiled) {
  ArrayRef<int64_t> tiles = listOf(op, "static_inner_tiles");
  ArrayRef<int64_t> cut = listOf(op, "inner_dims_pos"),
                    order = listOf(op, "outer_dims_perm");
  int rank = static_cast<int>(sizesOf(plain.getType()).size());
  ValueRange given =
      op->getOperands().take_back(llvm::count_if(tiles, ShapedType::isDynamic));
  for (auto [nth, tile] : llvm::enumerate(tiles)) {
    bool isGiven = ShapedType::isDynamic(tile);
    classes.join(node(tiled, rank + static_cast<int>(nth)),
                 isGiven ? node(given.front(), itself) : fixedNode(tile));
    given = given.drop_front(isGiven);
  }
  AffineExpr size, tile;
  bindDims(op->getContext(), size, tile);
  for (int outer = 0; outer < rank; ++outer) {
    int dimension = order.empty() ? outer : static_cast<int>(order[outer]);
    unsigned whole = node(plain, dimension), count = node(tiled, outer);
    const int64_t *found = llvm::find(cut, dimension);
    if (found == cut.end()) {
      classes.join(whole, count);
      continue;
    }
    unsigned inner = node(tiled, rank + static_cast<int>(found - cut.begin()));
    if (ShapedType::isDynamic(sizesOf(tiled.getType())[outer]))
      rules.push_back({count, size.ceilDiv(tile), {whole, inner}});
    else
      rules.push_back({whole, size * tile, {count, inner}});
  }
}

void Sizes::relatePadding(Operation *op) {
  Value source = op->getOperand(0), padded = op->getResult(0);
  ValueRange given = op->getOperands().drop_front();
  SmallVector<unsigned> amounts;
  for (StringRef side : {"static_low", "static_high"})
    for (int64_t amount : listOf(op, side)) {
      bool isGiven = ShapedType::isDynamic(amount);
      amounts.push_back(isGiven ? node(given.front(), itself)
                                : fixedNode(amount));
      given = given.drop_front(isGiven);
    }
  AffineExpr size, low, high;
  bindDims(op->getContext(), size, low, high);
  int rank = static_cast<int>(amounts.size() / 2);
  for (int at = 0; at < rank; ++at) {
    unsigned from = node(source, at), to = node(padded, at);
    if (ShapedType::isDynamic(sizesOf(padded.getType())[at]))
      rules.push_back(
          {to, size + low + high, {from, amounts[at], amounts[rank + at]}});
    else
      rules.push_back(
          {from, size - low - high, {to, amounts[at], amounts[rank + at]}});
  }
}

void Sizes::relateSlice(Value part, ArrayRef<OpFoldResult> sizes) {
  // Dimensions that are dropped are static, so the dynamic ones go in step.
  auto given = llvm::make_filter_range(sizes, llvm::IsaPred<Value>);
  auto next = given.begin();
  for (auto [dimension, size] : llvm::enumerate(sizesOf(part.getType())))
    if (ShapedType::isDynamic(size) && next != given.end())
      classes.join(node(part, static_cast<int>(dimension)),
                   node(cast<Value>(*next++), itself));
}

FunctionOpInterface Sizes::calleeOf(Operation *op) {
  auto call = dyn_cast<CallOpInterface>(op);
  auto callee = dyn_cast_if_present<FunctionOpInterface>(
      call ? call.resolveCallableInTable(&symbols) : nullptr);
  // What is called from several places may be called with different sizes.
  return callee && !callee.isExternal() &&
                 callers.try_emplace(callee, op).first->second == op
             ? callee
             : nullptr;
}

void Sizes::relateCall(Operation *op, FunctionOpInterface callee) {
  auto join = [&](ValueRange these, ValueRange those) {
    for (auto [a, b] : llvm::zip(these, those))
      if (a.getType().isIntOrIndex())
        classes.join(node(a, itself), node(b, itself));
      else
        joinShapes(a, b);
  };
  join(cast<CallOpInterface>(op).getArgOperands(), callee.getArguments());
  callee->walk<WalkOrder::PreOrder>([&](Operation *inner) { relate(inner); });
  if (callee.getFunctionBody().hasOneBlock())
    join(op->getResults(), callee.front().back().getOperands());
}

void Sizes::relate(Operation *op) {
  StringRef name = op->getName().getStringRef();
  if (auto indexed = dyn_cast<IndexingMapOpInterface>(op))
    relateLoops(op, indexed.getIndexingMapsArray());
  if (auto writer = dyn_cast<DestinationStyleOpInterface>(op))
    for (auto [init, result] :
         llvm::zip(writer.getDpsInits(), op->getResults()))
      joinShapes(init, result);
  if (isa<CastOpInterface>(op) && op->getNumOperands() == 1 &&
      op->getNumResults() == 1)
    joinShapes(op->getOperand(0), op->getResult(0));
  if (name == "memref.copy" || name == "linalg.softmax")
    joinShapes(op->getOperand(0), op->getOperand(1));
  if (name == "linalg.pack" || name == "linalg.unpack")
    relateTiles(op, op->getOperand(name != "linalg.pack"),
                op->getOperand(name == "linalg.pack"));
  if (auto slice = dyn_cast<OffsetSizeAndStrideOpInterface>(op))
    relateSlice(name.contains("insert") ? op->getOperand(0) : op->getResult(0),
                slice.getMixedSizes());
  if (name == "tensor.pad")
    relatePadding(op);
  if (name == "tensor.empty" || name == "memref.alloc") {
    unsigned next = 0;
    Value made = op->getResult(0);
    for (auto [dimension, size] : llvm::enumerate(sizesOf(made.getType())))
      if (ShapedType::isDynamic(size))
        classes.join(node(made, static_cast<int>(dimension)),
                     node(op->getOperand(next++), itself));
  }
  if (auto query = dyn_cast<ShapedDimOpInterface>(op)) {
    Value shaped = query.getShapedValue();
    int64_t dimension = getConstantIntValue(query.getDimension()).value_or(-1);
    if (static_cast<uint64_t>(dimension) < sizesOf(shaped.getType()).size())
      classes.join(node(shaped, static_cast<int>(dimension)),
                   node(op->getResult(0), itself));
  }
  if (FunctionOpInterface callee = calleeOf(op))
    relateCall(op, callee);
  auto loop = dyn_cast<LoopLikeOpInterface>(op);
  if (!loop)
    return;
  for (auto [init, carried] :
       llvm::zip(loop.getInits(), loop.getRegionIterArgs()))
    joinShapes(init, carried);
  for (auto [init, result] : llvm::zip(loop.getInits(), op->getResults()))
    joinShapes(init, result);
  for (const auto &[values, role] : {std::pair(loop.getLoopSteps(), Role::Step),
                                     {loop.getLoopUpperBounds(), Role::Upper},
                                     {loop.getLoopLowerBounds(), Role::Lower}})
    for (OpFoldResult bound : values.value_or(SmallVector<OpFoldResult>()))
      if (auto value = dyn_cast<Value>(bound))
        bounds.try_emplace(value, role);
}

SetVector<Value> Sizes::computedFrom(Value argument) {
  SetVector<Value> reached;
  reached.insert(argument);
  for (size_t nth = 0; nth < reached.size(); ++nth) {
    for (OpOperand &use : reached[nth].getUses()) {
      Operation *user = use.getOwner();
      if (auto call = dyn_cast<CallOpInterface>(user)) {
        auto callee = dyn_cast_if_present<FunctionOpInterface>(
            call.resolveCallableInTable(&symbols));
        if (callee && !callee.isExternal() &&
            use.getOperandNumber() < callee.getNumArguments())
          reached.insert(callee.getArgument(use.getOperandNumber()));
      }
      if (user->getNumRegions() == 0)
        reached.insert_range(user->getResults());
    }
  }
  return reached;
}

/// Whether an integer may come to count something, where an extreme value
/// would mostly make a run endless or a bound overflow.
bool Sizes::mayCount(Value argument, size_t nth) {
  bool counts = false, isData = true;
  for (Value value : computedFrom(argument)) {
    counts |= value.getType().isIndex() || bounds.contains(value);
    if (!value.getType().isIntOrIndex() || value.getType().isInteger(1))
      continue;
    for (Operation *user : value.getUsers()) {
      auto isArray = llvm::IsaPred<TensorType, BaseMemRefType>;
      bool selects = llvm::any_of(user->getOperandTypes(), isArray) ||
                     llvm::any_of(user->getResultTypes(), isArray);
      isData &= user->getNumRegions() == 0 && user->getNumSuccessors() == 0 &&
                !(selects && argument.getType().isIndex());
    }
  }
  if (counts && isData)
    alsoData.insert(nth);
  return counts;
}

Sizes::Sizes(FunctionOpInterface function, ArrayRef<Type> types) {
  if (!function)
    return;
  callers[function] = nullptr;
  function->walk<WalkOrder::PreOrder>([&](Operation *op) { relate(op); });
  for (auto [value, type] : llvm::zip(function.getArguments(), types)) {
    SmallVector<unsigned> &own = arguments.emplace_back();
    for (size_t dimension = 0; dimension < sizesOf(type).size(); ++dimension)
      own.push_back(node(value, static_cast<int>(dimension)));
    if (type.isIntOrIndex() && bitsOf(type) >= 8 &&
        mayCount(value, value.getArgNumber()))
      own.push_back(node(value, itself));
  }
  classes.compress();

  DenseMap<unsigned, Role> rolesOfClasses;
  for (auto [value, role] : bounds)
    if (auto entry = nodes.find({value, itself}); entry != nodes.end())
      rolesOfClasses.try_emplace(classes[entry->second], role);
  DenseSet<unsigned> taken;
  for (auto [known, size] : fixed)
    taken.insert(classes[known]);
  for (const Rule &rule : rules)
    taken.insert(classes[rule.target]);
  for (bool shaped : {true, false})
    for (auto [type, own] : llvm::zip(types, arguments))
      for (unsigned size : own)
        if (shaped == isa<ShapedType>(type) &&
            taken.insert(classes[size]).second) {
          freeClasses.push_back(classes[size]);
          freeRoles.push_back(
              shaped ? Role::Extent
                     : rolesOfClasses.lookup_or(classes[size], Role::Other));
        }
}

std::vector<Shape> Sizes::resolve(ArrayRef<int64_t> choice) const {
  std::vector<int64_t> sizes(classes.getNumClasses(), 1);
  for (auto [free, size] : llvm::zip(freeClasses, choice))
    sizes[free] = size;
  auto keepFixed = [&] {
    for (auto [known, size] : fixed)
      sizes[classes[known]] = size;
  };
  keepFixed();
  // One op's result is the next one's operand, so rules chain either way.
  for (int round = 0; round < 2; ++round) {
    for (const Rule &rule : rules) {
      SmallVector<AffineExpr> operands;
      for (unsigned operand : rule.operands)
        operands.push_back(getAffineConstantExpr(sizes[classes[operand]],
                                                 rule.size.getContext()));
      if (auto size =
              dyn_cast<AffineConstantExpr>(rule.size.replaceDims(operands)))
        sizes[classes[rule.target]] = std::max<int64_t>(size.getValue(), 0);
    }
    keepFixed();
  }
  std::vector<Shape> resolved;
  resolved.reserve(arguments.size());
  for (ArrayRef<unsigned> own : arguments)
    resolved.push_back(llvm::map_to_vector(
        own, [&](unsigned size) { return sizes[classes[size]]; }));
  return resolved;
}

} // namespace explorer::check
