#pragma once

#include "upstream/Hooks.h"

namespace explorer {

/// While it exists, sees each attempt of a driver to rewrite an op, and each op
/// that is made, in an attempt or outside one. What a pattern does inside
/// itself is part of that pattern.
class RewriteWatcher : private upstream::BuildListener {
public:
  struct Attempt {
    enum class Kind : uint8_t { Pattern, Bufferize, Fold, Erase };

    /// Counts all attempts.
    int number = 0;
    Kind kind = Kind::Pattern;
    const mlir::Pattern *pattern = nullptr;
    mlir::OperationName op;
    /// In a dialect conversion, the IR is half rewritten between attempts.
    bool inConversion = false;
    bool applied = false;
    /// Why a pattern did not match, if it said and `wantsReasons` is set.
    std::string reason;

    /// "ForLowering", or "fold arith.addi". Its pattern must still exist.
    std::string name() const;
  };

  class Listener {
  public:
    virtual ~Listener() = default;
    virtual void willAttempt(const Attempt &, mlir::Operation * /*op*/) {}
    virtual void didAttempt(const Attempt &) {}
    /// The driver has made the latest attempt's changes to the IR.
    virtual void settled() {}
    /// A conversion has taken back this attempt, and all that came after it.
    virtual void undone(const Attempt &) {}

    /// `cause` is the latest attempt, or null if that has no part in it.
    virtual void created(mlir::Operation *, const Attempt * /*cause*/) {}
    /// It is not told of the ops inside these.
    virtual void cloned(mlir::Operation * /*original*/, mlir::Operation *,
                        const Attempt * /*cause*/) {}
    /// Outside any attempt, a rewriter puts `by` in the place of `op`.
    virtual void replacing(mlir::Operation * /*op*/, mlir::Operation * /*by*/) {
    }
  };

  RewriteWatcher();
  ~RewriteWatcher() override;
  RewriteWatcher(const RewriteWatcher &) = delete;
  RewriteWatcher &operator=(const RewriteWatcher &) = delete;

  void add(Listener &listener) { listeners.push_back(&listener); }
  void remove(Listener &listener) { llvm::erase(listeners, &listener); }

  /// It costs the building of every reason's text.
  bool wantsReasons = false;
  /// Set it while an observer is at work, whose ops are none of the run's.
  bool isDeaf = false;

private:
  void created(mlir::Operation *op) override;
  void cloned(mlir::Operation *original, mlir::Operation *copy) override;
  void replacing(mlir::Operation *op, mlir::Operation *by) override;

  template <typename Event, typename... Arguments>
  void tell(Event event, const Arguments &...arguments);
  void settle();
  void begin(Attempt::Kind kind, mlir::Operation *op, bool inConversion,
             const mlir::Pattern *pattern = nullptr);
  void end(bool applied);
  bool watch(Attempt::Kind kind, mlir::Operation *op, bool inConversion,
             llvm::function_ref<bool()> attempt);
  mlir::LogicalResult watchPatterns(
      mlir::Operation *op, mlir::PatternRewriter &rewriter,
      upstream::PatternCallbacks given,
      upstream::Proceed<mlir::LogicalResult(upstream::PatternCallbacks)>
          proceed);

  llvm::SmallVector<Listener *, 2> listeners;
  /// The attempt that is under way, or whose changes the driver has yet to
  /// make.
  std::optional<Attempt> latest;
  int count = 0;
  bool inAttempt = false;
  bool inGreedyDriver = false;
};

/// Visits each op in `original`, itself first, with its counterpart in a copy.
void forEachCopy(
    mlir::Operation *original, mlir::Operation *copy,
    llvm::function_ref<void(mlir::Operation *, mlir::Operation *)> visit);

} // namespace explorer
