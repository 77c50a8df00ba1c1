#pragma once

#include "check/History.h"
#include "protocol/check.h"

#include "mlir/IR/BuiltinOps.h"

namespace explorer::check {

/// What is done besides evaluating, in steps of the evaluator.
constexpr uint64_t costOfOp = 400, costOfCall = 2000, costOfArgument = 1000;

using protocol::StopKind;

/// Why a function did not return, or could not be run.
struct Stop {
  StopKind kind;
  std::string message;
  /// The kind of undefined behaviour.
  evaluate::Fault fault = evaluate::Fault::None;
  std::string op;
  std::optional<mlir::Location> location;

  bool isUndefined() const { return kind == StopKind::Undefined; }
  bool isOverBudget() const { return kind == StopKind::Budget; }
};

struct Output {
  /// "result 0", "%arg1" or "@counter".
  std::string name;
  Datum value;
  /// Set for what a buffer argument holds.
  std::optional<size_t> argument;
};

/// A call to a function that has no body.
struct Call {
  llvm::StringRef callee;
  std::vector<Datum> arguments;
  /// Calls are compared in the order of these.
  uint64_t key = 0;
};

/// What a probe saw in one run.
struct Reading {
  unsigned sides = 0;
  std::optional<std::pair<double, double>> nearest;
};
using Readings = llvm::DenseMap<mlir::Operation *, Reading>;

/// All that a caller can see of one run of a function.
struct Behaviour {
  auto outputs() const {
    return llvm::concat<const Output>(results, buffers, globals);
  }

  std::optional<Stop> stop;
  std::vector<Output> results;
  /// What the memref and pointer arguments hold afterwards.
  std::vector<Output> buffers;
  std::vector<Output> globals;
  std::vector<evaluate::Printed> printed;
  std::vector<Call> calls;
  /// Steps of the evaluator, and the like for moving values in and out.
  uint64_t cost = 0;

  // What follows is as in evaluate::Outcome. The ops are those of the program.
  std::optional<evaluate::Race> race;
  std::optional<evaluate::BrokenPromise> promise;
  bool overflowed = false;
  bool isOneOfMany = false;
  std::vector<mlir::Block *> blocks;
  Readings readings = Readings();
};

/// One version of a function, called as its first version would be.
class Program {
public:
  /// `original` is the program of that first version, unless this is it.
  Program(const Version &version, const Program *original);

  /// Set if no input will run.
  const std::optional<Stop> &obstacle() const { return stop; }
  mlir::FunctionOpInterface function() const { return entry; }
  /// A copy of its own, which may be changed until it is first run.
  mlir::ModuleOp module() const { return *ir; }
  bool isOriginal() const { return this == &first; }
  const Version &version() const { return source; }
  /// What it took to make this, in steps of the evaluator.
  uint64_t cost() const { return preparation; }

  /// The types of the values that `run` takes. A pointer's is that of a memref
  /// of what the function seems to load from it.
  llvm::ArrayRef<mlir::Type> inputTypes() const { return first.inputs; }

  /// Whether it may call or print in a loop whose rounds have no order.
  bool isUnordered() const { return first.unordered; }

  bool hasExternals() const {
    return !declared.empty() || first.callsUnknownOps;
  }
  bool hasFloats() const { return floats; }
  /// Whether it has sums of floats whose terms a step may reorder or fuse.
  bool addsFloats() const { return sums; }
  /// Whether it has ops such as `math.exp`.
  bool callsLibrary() const { return library; }

  /// For the runs from now on.
  void watch(llvm::DenseMap<mlir::Operation *, evaluate::Probe> probes);
  /// Null unless the op is being watched.
  const evaluate::Probe *probeOf(mlir::Operation *op) const;
  bool hasCompiled(mlir::Block *block) const {
    return compiled.contains(block);
  }

  /// `expected` gives the sizes of results that the caller has to allocate.
  Behaviour run(llvm::ArrayRef<Datum> input, uint64_t steps,
                const Behaviour *expected = nullptr, bool isPrecise = false);

  /// Of the original: an op of an unregistered dialect is run as a call to a
  /// function that has no body.
  bool callsUnknownOps = false;

private:
  void assemble();
  void takeCoverage(Behaviour &seen);
  std::optional<Stop> call(llvm::ArrayRef<Datum> input,
                           const Behaviour *expected, Behaviour &seen);
  void readGlobals(Behaviour &seen);
  bool standIn(mlir::Operation *op, llvm::ArrayRef<Datum> operands,
               llvm::MutableArrayRef<Datum> results, Behaviour &seen);

  const Version &source;
  const Program &first;
  mlir::OwningOpRef<mlir::ModuleOp> ir;
  mlir::FunctionOpInterface entry;
  std::optional<Stop> stop;
  llvm::SmallVector<mlir::Type> inputs;
  const Convention *convention = nullptr;
  /// Those of the functions without a body.
  llvm::DenseMap<mlir::StringAttr, const Convention *> declared;
  uint64_t preparation = 0;
  bool unordered = false, floats = false, sums = false, library = false;
  llvm::DenseSet<mlir::Block *> compiled;
  std::unique_ptr<evaluate::Evaluator> evaluator =
      std::make_unique<evaluate::Evaluator>();
};

} // namespace explorer::check
