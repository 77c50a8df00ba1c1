#pragma once

#include "evaluate/Array.h"
#include "evaluate/Coverage.h"

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Operation.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

/// Runs verified IR as it stands, without lowering it. The machine is little
/// endian. docs/evaluator.md says what is covered.
namespace explorer::evaluate {

/// A value, flattened.
///
///   scalar, pointer     one element
///   complex number      its real and its imaginary part
///   vector, tensor      its elements, in row-major order
///   LLVM struct, array  the elements of each member in turn
///   ranked memref       allocated pointer, aligned pointer, offset, sizes,
///                       strides
///   unranked memref     rank, pointer to a ranked descriptor
///
/// So a memref has the elements of the struct that it is lowered to, and each
/// is one argument of a lowered function.
struct Datum {
  bool isPacked() const { return array.width() != 0; }
  uint64_t size() const { return isPacked() ? array.size() : elements.size(); }
  Element operator[](uint64_t nth) const {
    return isPacked() ? array[nth] : elements[nth];
  }

  mlir::Type type;
  /// Of all but a tensor.
  std::vector<Element> elements;
  /// The sizes and the scalars of a tensor.
  llvm::SmallVector<int64_t> shape;
  Array array;
};

/// A piece of output. Lowering a print does not change its numbers' texts.
struct Printed {
  std::string text;
  /// Null unless the piece is a number. An undefined one reads "undefined".
  mlir::Type type;
  Element number;
  /// It tells where a buffer lies, which a right transformation may change.
  bool incidental = false;
};

enum class Status : uint8_t { Returned, Undefined, Unsupported, OverBudget };

/// The kinds of undefined behaviour.
enum class Fault : uint8_t {
  None,
  OutOfBounds,
  UseAfterFree,
  UseAfterScope,
  InvalidFree,
  WriteToConstant,
  DivisionByZero,
  DivisionOverflow,
  /// A branch, address, size or divisor depends on an undefined value.
  UndefinedValue,
  ShapeMismatch,
  /// Such as a step of zero, or a negative size.
  InvalidOperand,
  FailedAssertion,
  Unreachable,
  /// Only some of the threads come to an op that all of them must.
  DivergentBarrier,
  /// Only if the budget `seeksEndlessLoops`.
  EndlessLoop,
};

/// Such as "out-of-bounds".
llvm::StringRef nameOf(Fault fault);

/// Two accesses to one element that nothing puts in an order.
struct Race {
  struct Party {
    mlir::Operation *op = nullptr;
    /// Such as "iteration (0, 1)".
    std::string who;
    bool writes = false;
  };
  Party first, second;
  /// Such as "element [3, 4] of a memref<8x8xf32>".
  std::string element;
};

/// What an op says of its operands, and a step may rely on, though the op has a
/// meaning without it.
struct BrokenPromise {
  mlir::Operation *op = nullptr;
  /// Such as "the index is below the product of its basis".
  std::string promise;
};

struct Outcome {
  Status status = Status::Returned;
  Fault fault = Fault::None;
  /// Unless it returned: the innermost op that was running, and why it stopped.
  mlir::Operation *op = nullptr;
  std::string reason;
  std::vector<Datum> results;
  /// All that was printed, whatever the status.
  std::vector<Printed> printed;
  uint64_t steps = 0;
  /// The first of each. Neither stops the run.
  std::optional<Race> race;
  std::optional<BrokenPromise> promise;
  /// In a precise run: a sum or a product of finite floats was not finite.
  bool overflowed = false;
  /// It depends on the value that a `freeze` chose, or on the order of parallel
  /// atomics, and another would be right as well.
  bool isOneOfMany = false;
};

struct Budget {
  /// For each call. A step is about one scalar op or one element of a larger
  /// one, and takes a few nanoseconds.
  uint64_t steps = 200'000'000;
  /// Of buffers, tensors and output that are alive at once.
  uint64_t bytes = uint64_t{256} << 20;
  /// A loop that is proved never to end is a fault, and not just too long.
  bool seeksEndlessLoops = false;
};

/// What `vector.vscale` gives. A scalable dimension is that many times as long.
constexpr int64_t vscale = 2;

/// Stands in for a call to a function that has no body and is not of the
/// runtime, or for an unregistered op without regions or successors. The
/// results come with their types. False means that the op is not supported.
using Foreign =
    std::function<bool(mlir::Operation *op, llvm::ArrayRef<Datum> operands,
                       llvm::MutableArrayRef<Datum> results)>;

class Machine;

/// A memory, and the functions that have been prepared to run on it. The IR
/// must outlive it, unchanged.
class Evaluator {
public:
  explicit Evaluator(Budget budget = {});
  ~Evaluator();

  /// Runs a func.func or an llvm.func. Arguments are matched to its parameters
  /// by their elements, not by `type`. Memory and globals stay as it leaves
  /// them.
  Outcome call(mlir::Operation *function, llvm::ArrayRef<Datum> arguments);
  /// Empties the memory and restores the globals. This is quicker than a new
  /// evaluator, which prepares each function again.
  void reset();
  void setBudget(Budget budget);
  /// Indices and pointers have 64 bits, unless the module's data layout gives
  /// them 32, or its indices are lowered to 32. This must come before all else.
  void setTarget(mlir::Operation *module, bool lowersIndicesTo32 = false);
  /// Whether floats keep more digits than their types have. Set it while the
  /// memory is empty.
  void setPrecise(bool isPrecise);
  Coverage &coverage();
  /// It may use all of the evaluator but `call` and `reset`.
  void setForeign(Foreign foreign);

  // What follows gives nothing, or false, if a type is not covered, the budget
  // is spent, or the memory is not there.

  /// The address of new, undefined bytes, which the program may free.
  std::optional<uint64_t> allocate(uint64_t bytes);
  /// One value at an address, laid out as LLVM would. Not for tensors.
  std::optional<Datum> load(uint64_t address, mlir::Type type);
  bool store(uint64_t address, const Datum &value);

  /// A new memref of that type, with the shape and elements of a tensor. Static
  /// strides and offset are kept, and dynamic ones are the most compact.
  std::optional<Datum> makeBuffer(mlir::MemRefType type, const Datum &contents);
  /// What a memref holds, as a tensor. To read a lowered descriptor, give it
  /// the memref's type.
  std::optional<Datum> readBuffer(const Datum &memref);
  /// Where a memref.global or an llvm.mlir.global lies.
  std::optional<uint64_t> addressOf(mlir::Operation *global);

private:
  std::unique_ptr<Machine> machine;
};

} // namespace explorer::evaluate
