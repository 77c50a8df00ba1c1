// The ops of sparse_tensor that show the arrays of a tensor, or take them. The
// arrays are worked out from the elements each time.
#include "evaluate/Calls.h"
#include "evaluate/Kernel.h"
#include "evaluate/SparseLevels.h"

#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// A tensor's view in levels, and its arrays.
struct StoredTensor : SparseArrays {
  /// Those of the levels from `first` on, entry by entry.
  std::vector<int64_t> interleaved(size_t first) const {
    std::vector<int64_t> numbers;
    for (const Sizes &entry : entries)
      llvm::append_range(numbers, llvm::drop_begin(entry, first));
    return numbers;
  }

  View view;
  Sizes shape;
};

/// Runs `use` on the op's first operand.
void emitOnStorage(Compiler &compiler, Operation *op,
                   std::function<bool(Machine &, const StoredTensor &)> use) {
  Value tensor = op->getOperand(0);
  compiler.emit([use = std::move(use), source = Shaped(compiler, tensor),
                 levels = Levels::stored(compiler, encodingOf(tensor))](
                    Machine &machine) {
    StoredTensor stored;
    if (!source.open(machine, stored.view))
      return false;
    stored.shape = stored.view.sizes;
    return levels.toLevels(machine, stored.view) &&
           levels.store(machine, stored.view, stored) && use(machine, stored);
  });
}

bool readEntries(Machine &machine, const StoredTensor &stored,
                 std::vector<Cell> &cells) {
  const View &view = stored.view;
  return llvm::all_of(stored.entries, [&](const Sizes &entry) {
    cells.resize(cells.size() + view.element->cells);
    return view.load(machine, view.offsetOf(entry),
                     &cells[cells.size() - view.element->cells]);
  });
}

/// A number that does not fit is poison.
std::vector<Cell> cellsOf(ArrayRef<int64_t> numbers, Type type) {
  std::vector<Cell> cells;
  for (int64_t number : numbers)
    cells.push_back(llvm::isUIntN(widthOf(type), number) ? cellOf(number)
                                                         : poison);
  return cells;
}

/// For the ops that give one array as a buffer, which may not be written.
void compileArray(Compiler &compiler, Operation *op) {
  Value tensor = op->getOperand(0);
  Type type = op->getResult(0).getType(), scalar = getElementTypeOrSelf(type);
  bool isValues = isa<sparse_tensor::ToValuesOp>(op);
  if (isValues &&
      llvm::any_of(tensor.getUsers(), llvm::IsaPred<sparse_tensor::LoadOp>))
    return compiler.refuse("writing a tensor through its values");
  if (llvm::any_of(op->getUsers(), [&](Operation *user) {
        return hasEffect<MemoryEffects::Write>(user, op->getResult(0));
      }))
    return compiler.refuse("writing to an array of a sparse tensor");
  // Code that walks the arrays computes the same with or without stored zeros.
  if (!storesNoZeros(tensor))
    compiler.emit([](Machine &machine) {
      machine.breakPromise("a sparse tensor that was computed stores no zeros");
    });
  auto level = op->getAttrOfType<IntegerAttr>("level");
  emitOnStorage(
      compiler, op,
      [=, element = &compiler.layoutOf(scalar),
       out = compiler.define(op->getResult(0))](Machine &machine,
                                                const StoredTensor &stored) {
        std::vector<Cell> cells;
        if (level)
          cells = cellsOf((isa<sparse_tensor::ToPositionsOp>(op)
                               ? stored.positions
                               : stored.coordinates)[level.getInt()],
                          scalar);
        else if (!isValues)
          cells = cellsOf(
              stored.interleaved(encodingOf(tensor).getAoSCOOStart()), scalar);
        else if (!readEntries(machine, stored, cells))
          return false;
        Descriptor memref;
        if (!memref.allocate(
                machine, type,
                static_cast<int64_t>(cells.size() / element->cells),
                Memory::Static))
          return false;
        View view(machine, memref, *element);
        if (!cells.empty() &&
            !view.accessRow(machine, Access::Write, view.origin,
                            view.strides[0], {cells.data(), cells.size()}))
          return false;
        view.storage->isConstant = true;
        return memref.write(machine, out.cells, type);
      });
}

/// A line such as "name( 1, 2 )". A complex number is itself such a list.
bool printList(Machine &machine, const Twine &name, ArrayRef<Cell> cells,
               Type type, StringRef end = "\n") {
  auto complex = dyn_cast<ComplexType>(type);
  bool ok = machine.print({(name + "( ").str()});
  for (size_t at = 0; ok && at < cells.size(); at += complex ? 2 : 1)
    ok = (at == 0 || machine.print({", "})) &&
         (complex ? printList(machine, "", cells.slice(at, 2),
                              complex.getElementType(), "")
                  : printNumber(machine, cells[at], type));
  return ok && machine.print({(" )" + end).str()});
}

void compileSparsePrint(Compiler &compiler, sparse_tensor::PrintOp op) {
  SparseEncoding encoding = encodingOf(op.getTensor());
  Type type = getElementTypeOrSelf(op.getTensor());
  if (!canPrint(partOf(type)))
    return compiler.refuse("printing " + textOf(type));
  if (!requireKnownEntries(compiler, op, op.getTensor()))
    return;
  emitOnStorage(
      compiler, op, [=](Machine &machine, const StoredTensor &stored) {
        Type index = IndexType::get(type.getContext());
        auto print = [&](const Twine &name, ArrayRef<int64_t> numbers,
                         Type as) {
          return printList(machine, name, cellsOf(numbers, as), as);
        };
        bool ok = machine.print({"---- Sparse Tensor ----\nnse = "}) &&
                  printNumber(machine, {stored.entries.size()}, index) &&
                  machine.print({"\n"}) &&
                  print("dim = ", stored.shape, index) &&
                  print("lvl = ", stored.view.sizes, index);
        size_t together = encoding.getAoSCOOStart();
        for (auto [level, kind] : llvm::enumerate(encoding.getLvlTypes())) {
          // The level is a number of its own, as it is once this is lowered.
          auto begin = [&, number = level](const char *name) {
            return machine.print({name}) &&
                   printNumber(machine, {number}, index);
          };
          if (kind.isWithPosLT())
            ok = ok && begin("pos[") &&
                 print("] : ", stored.positions[level],
                       encoding.getPosElemType());
          if (kind.isWithCrdLT() && level <= together)
            ok = ok && begin("crd[") &&
                 print("] : ",
                       level == together ? stored.interleaved(level)
                                         : stored.coordinates[level],
                       encoding.getCrdElemType());
        }
        std::vector<Cell> values;
        return ok && readEntries(machine, stored, values) &&
               printList(machine, "values : ", values, type) &&
               machine.print({"----\n"});
      });
}

/// Reads the arrays that sparse_tensor.assemble is given.
struct Assembly {
  bool read(const View &array, ArrayRef<int64_t> index, int64_t &number) const {
    Cell cell;
    if (!requireIndex(machine, index, array.sizes) ||
        !array.load(machine, array.offsetOf(index), &cell))
      return false;
    number = cell.index();
    return machine.require(cell);
  }

  /// Copies the entries below a position of the level before `at`'s next.
  bool copy(int64_t parent, size_t array) {
    size_t level = at.size();
    if (level == target.sizes.size())
      return copyEntry(parent);
    sparse_tensor::LevelType type = encoding.getLvlType(level);
    int64_t first = parent, end = parent + 1;
    if (!type.isWithCrdLT()) {
      first = times(parent, target.sizes[level]);
      end = first + target.sizes[level];
    } else if (type.isWithPosLT()) {
      int64_t pair = isLooseCompressedLT(type) ? times(parent, 2) : parent;
      if (!read(arrays[array], pair, first) ||
          !read(arrays[array], pair + 1, end))
        return false;
      ++array;
    }
    auto column = static_cast<int64_t>(level - encoding.getAoSCOOStart());
    for (int64_t position = first; position < end; ++position) {
      at.push_back(position - first);
      if (!machine.spend(8) ||
          (type.isWithCrdLT() &&
           !read(arrays[array],
                 column < 0 ? Sizes{position} : Sizes{position, column},
                 at.back())) ||
          !copy(position, array + (type.isWithCrdLT() && column < 0)))
        return false;
      at.pop_back();
    }
    return true;
  }

  bool copyEntry(int64_t position) {
    const View &values = arrays.back();
    SmallVector<Cell, 2> element(target.element->cells);
    return requireIndex(machine, at, target.sizes) &&
           requireIndex(machine, position, values.sizes) &&
           (seen.insert(target.offsetOf(at)).second ||
            machine.unsupported("a repeated entry is not supported")) &&
           values.load(machine, values.offsetOf(position), element.data()) &&
           target.store(machine, target.offsetOf(at), element.data());
  }

  Machine &machine;
  SparseEncoding encoding;
  View target;
  SmallVector<View, 0> arrays;
  Sizes at;
  llvm::DenseSet<uint64_t> seen;
};

void compileAssemble(Compiler &compiler, sparse_tensor::AssembleOp op) {
  SparseEncoding encoding = encodingOf(op);
  for (sparse_tensor::LevelType type : encoding.getLvlTypes())
    if (isBatchLT(type) || isNOutOfMLT(type))
      return compiler.refuse("the storage of " + textOf(encoding));
  std::vector<Shaped> operands;
  for (Value operand : op->getOperands())
    operands.emplace_back(compiler, operand);
  compiler.emit([operands, levels = Levels(compiler, encoding),
                 out = emitEmpty(compiler, op, {}),
                 element = &compiler.elementOf(op)](Machine &machine) {
    Assembly assembly{machine, levels.encoding, View(*out, *element)};
    for (const Shaped &operand : operands)
      if (!operand.open(machine, assembly.arrays.emplace_back()))
        return false;
    return levels.toLevels(machine, assembly.target) && assembly.copy(0, 0);
  });
}

} // namespace

void addSparseStorage(Handlers &handlers) {
  handlers.on({"sparse_tensor.positions", "sparse_tensor.coordinates",
               "sparse_tensor.coordinates_buffer", "sparse_tensor.values"},
              compileArray);
  handlers.on<sparse_tensor::AssembleOp>(compileAssemble);
  handlers.on<sparse_tensor::PrintOp>(compileSparsePrint);
  handlers.on({"sparse_tensor.number_of_entries"},
              [](Compiler &compiler, Operation *op) {
                if (requireKnownEntries(compiler, op, op->getOperand(0)))
                  emitOnStorage(compiler, op,
                                [out = compiler.define(op->getResult(0))](
                                    Machine &, const StoredTensor &stored) {
                                  *out = {stored.entries.size()};
                                  return true;
                                });
              });
}

} // namespace explorer::evaluate
