#pragma once

#include "upstream/Hooks.h"

namespace explorer {

/// While it exists, sees each attempt of a pattern driver to rewrite an op: a
/// pattern, a fold, or the erasure of a dead op. What a pattern does inside
/// itself is part of that pattern.
class RewriteWatcher {
public:
  struct Attempt {
    /// Counts all attempts, so it is the same in every replay.
    int number = 0;
    llvm::StringRef kind;
    /// The pattern, if it is one.
    const mlir::Pattern *pattern = nullptr;
    mlir::OperationName op;
    /// In a dialect conversion, the IR is half rewritten between attempts.
    bool inConversion = false;
    bool applied = false;
    /// Why a pattern did not match, if it said.
    std::string reason;
  };

  class Listener {
  public:
    virtual ~Listener() = default;
    virtual void willAttempt(int /*number*/) {}
    virtual void didAttempt(const Attempt &) {}
    /// The driver has made the latest attempt's changes to the IR.
    virtual void settled() {}
  };

  explicit RewriteWatcher(Listener &listener);
  ~RewriteWatcher();
  RewriteWatcher(const RewriteWatcher &) = delete;
  RewriteWatcher &operator=(const RewriteWatcher &) = delete;

private:
  Attempt begin(llvm::StringRef kind, mlir::OperationName op,
                bool inConversion);
  void end(Attempt &attempt, bool applied);
  bool watch(llvm::StringRef kind, mlir::Operation *op, bool inConversion,
             llvm::function_ref<bool()> attempt);
  mlir::LogicalResult watchPatterns(
      mlir::Operation *op, mlir::PatternRewriter &rewriter,
      upstream::PatternCallbacks given,
      upstream::Proceed<mlir::LogicalResult(upstream::PatternCallbacks)>
          proceed);

  Listener &listener;
  int count = 0;
  bool inAttempt = false;
  bool inGreedyDriver = false;
};

} // namespace explorer
