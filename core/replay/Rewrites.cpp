// The patterns and folds inside one step.

#include "protocol/replay.h"
#include "replay/Probe.h"
#include "replay/Snapshot.h"

#include "mlir/Dialect/Transform/IR/TransformOps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

#include <map>
#include <unordered_map>

using namespace mlir;

namespace explorer {

using Attempt = RewriteWatcher::Attempt;
using protocol::How;

/// A step that never ends has no end to its rewrites either.
constexpr size_t mostRewrites = 20'000;

static std::string nameOf(Operation *op) {
  return op->getName().getStringRef().str();
}

static protocol::AppliedKind kindOf(const Attempt &attempt) {
  if (attempt.kind == Attempt::Kind::Erase)
    return protocol::AppliedKind::Erase;
  return attempt.kind == Attempt::Kind::Fold ? protocol::AppliedKind::Fold
                                             : protocol::AppliedKind::Pattern;
}

namespace {
/// Watches the rewrites of one step. It concludes only once the step has ended
/// in the run's IR, if the run saw it end.
class RewriteProbe : public Probe, public RewriteWatcher::Listener {
public:
  RewriteProbe(const Setting &setting, int step)
      : Probe(setting), wanted(step), request(setting.reply) {}

  void at(const Step &step, Side side) override {
    if (step.id != wanted)
      return;
    RewriteWatcher &watcher = driver.tracer.rewrites;
    watcher.wantsReasons = isInside = side == Side::Before;
    if (isInside)
      return watcher.add(*this);
    watcher.remove(*this);
    hasEnded = true;
    finish();
  }

  void conclude() final {
    if (isInside || hasEnded)
      answer();
    else
      Probe::conclude();
  }

  /// The step may be the one that hung, and how it got there is the question.
  bool goesPastEnd() const override { return isInside; }

protected:
  virtual void answer() = 0;

  /// Call it once for each attempt. Some passes go through their functions or
  /// patterns by address, so an attempt's number would not find it again.
  std::string keyOf(const Attempt &attempt, Operation *op) {
    uint64_t key = llvm::xxh3_64bits(attempt.name());
    record::mixInto(key, llvm::xxh3_64bits(attempt.op.getStringRef()));
    if (auto place = op->getLoc()->findInstanceOf<FileLineColLoc>()) {
      record::mixInto(key, place.getLine());
      record::mixInto(key, place.getColumn());
    }
    if (auto symbol = op->getParentOfType<SymbolOpInterface>())
      if (StringAttr name = symbol->getAttrOfType<StringAttr>(
              SymbolTable::getSymbolAttrName()))
        record::mixInto(key, llvm::xxh3_64bits(name.getValue()));
    record::mixInto(key, occurrences[key]++);
    return llvm::utohexstr(key);
  }

  void finish() {
    if (!request.isFinished())
      conclude();
    request.finish();
  }

  bool hasEnded = false;

private:
  int wanted;
  ReplyBase request;
  bool isInside = false;
  std::unordered_map<uint64_t, uint64_t> occurrences;
};

class Rewrites : public RewriteProbe {
public:
  Rewrites(const Setting &setting, const protocol::RewritesRequest &request,
           Reply<protocol::Rewrites> reply)
      : RewriteProbe(setting, request.step), reply(reply) {}

private:
  void willAttempt(const Attempt &attempt, Operation *op) override {
    made.clear();
    attemptKey = keyOf(attempt, op);
  }

  void didAttempt(const Attempt &attempt) override {
    if (!attempt.applied) {
      if (attempt.pattern)
        reject(attempt, attempt.reason);
    } else if (found.applied.size() < mostRewrites) {
      found.applied.push_back({static_cast<uint64_t>(attempt.number),
                               attemptKey, kindOf(attempt), attempt.name(),
                               attempt.op.getStringRef().str(), made,
                               !attempt.inConversion});
    } else {
      found.truncated = true;
      if (recorded.isAtEnd())
        finish();
    }
  }

  void undone(const Attempt &attempt) override {
    while (!found.applied.empty() && found.applied.back().attempt >=
                                         static_cast<uint64_t>(attempt.number))
      found.applied.pop_back();
    reject(attempt, "the ops that it made could not be legalized");
  }

  void created(Operation *op, const Attempt *cause) override {
    if (!cause || (cause->applied && found.truncated))
      return;
    std::vector<std::string> &names =
        cause->applied ? found.applied.back().made : made;
    if (!llvm::is_contained(names, op->getName().getStringRef()))
      names.push_back(nameOf(op));
  }

  void cloned(Operation *original, Operation *copy,
              const Attempt *cause) override {
    if (isa_and_present<transform::AlternativesOp>(
            driver.tracer.current()->transform))
      return;
    forEachCopy(original, copy, [&](Operation *op, Operation *twin) {
      ++direct[{How::Copy, nameOf(op), nameOf(twin)}];
      created(twin, cause);
    });
  }

  void replacing(Operation *op, Operation *by) override {
    ++direct[{How::Replacement, nameOf(op), nameOf(by)}];
  }

  void reject(const Attempt &attempt, const std::string &reason) {
    ++rejections[{attempt.op.getStringRef().str(), attempt.name(), reason}];
  }

  void answer() override {
    for (const auto &[key, count] : rejections)
      found.rejected.push_back({key[1], key[0], key[2], count});
    for (const auto &[key, count] : direct)
      found.direct.push_back(
          {std::get<0>(key), std::get<1>(key), std::get<2>(key), count});
    found.truncated |= !hasEnded;
    reply.send(found);
  }

  Reply<protocol::Rewrites> reply;
  protocol::Rewrites found;
  /// Of the attempt that is under way.
  std::string attemptKey;
  std::vector<std::string> made;
  std::map<std::array<std::string, 3>, size_t> rejections;
  std::map<std::tuple<How, std::string, std::string>, size_t> direct;
};

class RewriteTexts : public RewriteProbe {
public:
  RewriteTexts(const Setting &setting,
               const protocol::RewriteTextsRequest &request,
               Reply<protocol::RewriteTextsAnswer> reply)
      : RewriteProbe(setting, request.step), wanted(request.attempt),
        wantedKey(request.key), reply(reply) {}

private:
  /// With no pretty locations, which could not be read back for an outline.
  std::string print() {
    IRMapping copies;
    OwningOpRef<Operation *> copy = copyOfIR(driver.recorder, copies);
    OpPrintingFlags flags = flagsFor(*copy, printing);
    flags.enableDebugInfo(flags.shouldPrintDebugInfo(), /*prettyForm=*/false);
    return printIR(*copy, flags);
  }

  void willAttempt(const Attempt &attempt, Operation *op) override {
    if (!found && (wantedKey ? keyOf(attempt, op) == *wantedKey
                             : static_cast<uint64_t>(attempt.number) == wanted))
      found = {print(), "", attempt.name(), nameOf(op)};
  }

  void didAttempt(const Attempt &attempt) override {
    if (!attempt.applied && !isWhole)
      found.reset();
  }

  void settled() override {
    if (!found || std::exchange(isWhole, true))
      return;
    found->after = print();
    if (recorded.isAtEnd())
      finish();
  }

  void answer() override {
    if (found && isWhole)
      reply.send(*found);
    else
      reply.fail("The step made no such rewrite when it ran again. The order "
                 "of its rewrites may vary from run to run");
  }

  uint64_t wanted;
  std::optional<std::string> wantedKey;
  Reply<protocol::RewriteTextsAnswer> reply;
  std::optional<protocol::RewriteTextsAnswer> found;
  bool isWhole = false;
};
} // namespace

static const Handler<protocol::RewritesRequest> rewrites(replayWith<Rewrites>);

static const Handler<protocol::RewriteTextsRequest>
    rewriteTexts(replayWith<RewriteTexts>);

} // namespace explorer
