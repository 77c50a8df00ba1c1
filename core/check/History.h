#pragma once

#include "check/Convention.h"
#include "record/Fingerprinter.h"
#include "record/Format.h"

#include "mlir/IR/OwningOpRef.h"

#include <deque>

namespace explorer::check {

/// Stands for the input where the id of a step is wanted.
constexpr int noStep = -1;

/// What made a version.
struct Cause {
  int step = noStep;
  record::Premise premise = record::Premise::None;
};

/// A function, a global or another member of a module, as one step left it.
struct Copy {
  /// Counts the calls of `History::record`.
  size_t moment = 0;
  Cause cause;
  /// Null if the step removed it, or if there was no room to keep it.
  mlir::OwningOpRef<mlir::Operation *> op;
  bool isRemoved = false;
  record::Fingerprint fingerprint;
  std::optional<Convention> convention;
  /// What the modules around it say that bears on its meaning.
  llvm::SmallVector<mlir::NamedAttribute, 0> setting;
  /// The symbols that it names, once they have been asked for.
  mutable std::optional<llvm::SmallVector<mlir::StringAttr>> uses;
};

/// A function with all that it uses, from a step that changed any of that.
struct Version : Cause {
  /// Null unless the member is a function.
  const Convention *conventionOf(size_t member) const;

  size_t moment = 0;
  /// The function comes first.
  llvm::SmallVector<const Copy *> members;
  /// Empty unless they stand in for those of the members.
  std::vector<std::optional<Convention>> conventions;
};

/// The same versions, called as the first of them is and not as the input was.
std::vector<Version> rebase(llvm::ArrayRef<Version> versions);

/// The functions and globals of the payload after each step that changed them,
/// ready to be run in any order. It must not outlive their context.
class History {
public:
  explicit History(mlir::MLIRContext *context)
      : elements(context, tape), fingerprinter(elements, standIns) {
    tape.takesIR = false;
  }

  /// A module's place among the payload's modules, and a name in it.
  using Symbol = std::pair<unsigned, mlir::StringAttr>;

  /// Looks for changes under `scope`, which lies in `top`.
  void record(Cause cause, mlir::Operation *top,
              llvm::ArrayRef<mlir::Operation *> scope);

  size_t now() const { return moments; }
  /// Forgets what has been recorded since `now` gave this.
  void rollBack(size_t moment);

  struct Function {
    Symbol symbol;
    /// Tells it from its namesakes in other modules: "main", "main#2".
    std::string name;
    /// It is in the input, where anyone may call it with anything: it is
    /// public, or nothing there uses it.
    bool isEntry = false;
    bool exists = false;
  };
  /// All that had a body when they first appeared.
  std::vector<Function> functions() const;
  /// From its first appearance on.
  std::vector<Version> versionsOf(const Function &function) const;

  /// The symbols of the input, other than these, whose code a step has changed.
  llvm::SmallVector<mlir::StringAttr>
  changedBeyond(const llvm::DenseSet<const Copy *> &reached) const;

  /// Whether a module has had ops that belong to no function or other symbol.
  bool hasLooseOps() const { return looseOps; }

private:
  void recordModule(Cause cause, mlir::Operation *module, unsigned &table);
  void recordSymbol(Cause cause, Symbol symbol, mlir::Operation *op);
  std::optional<unsigned> tableOf(mlir::Operation *op) const;

  explorer::record::Tape tape;
  explorer::record::StandIns standIns;
  explorer::record::ElementWriter elements;
  explorer::record::Fingerprinter fingerprinter;

  /// In the order in which the symbols appeared.
  std::deque<std::pair<Symbol, std::vector<Copy>>> copies;
  llvm::DenseMap<Symbol, std::vector<Copy> *> bySymbol;
  /// The table of each name, or nothing if several have it.
  llvm::DenseMap<mlir::StringAttr, std::optional<unsigned>> tables;
  size_t moments = 0;
  size_t keptOps = 0;
  bool looseOps = false;
};

} // namespace explorer::check
