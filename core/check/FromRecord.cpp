#include "check/FromRecord.h"
#include "record/Mirror.h"
#include "support/Payload.h"

using namespace mlir;

namespace explorer::check {

LogicalResult readHistory(Reader &reader, History &history, ReplyBase reply) {
  using Kind = record::Moment::Kind;
  const record::Cursor &cursor = reader.cursor;
  record::Mirror mirror(cursor, reader.builder());
  // Where the history stood as each running transform.alternatives began.
  SmallVector<size_t> attempts;
  SetVector<record::Serial> unseen;
  DenseMap<int64_t, record::Premise> premises;
  do {
    if (cursor.moment.premise != record::Premise::None)
      premises[cursor.moment.step] = cursor.moment.premise;
    mirror.follow();
    unseen.insert_range(mirror.changedUnits);
    if (cursor.isNewVersion() && cursor.version.isRollback)
      history.rollBack(attempts.back());
    if (cursor.changesPayload() && !cursor.version.isDangling) {
      Operation *root = mirror.root();
      if (reader.reportFailure(reply))
        return failure();
      SmallVector<Operation *> scope;
      for (record::Serial unit : unseen)
        if (Operation *op = mirror.unit(unit); op && !isSchedule(op))
          scope.push_back(op);
      if (llvm::is_contained(scope, root))
        scope = {root};
      int step = cursor.cause.value_or(noStep);
      history.record({step, premises.lookup(step)}, root, scope);
      unseen.clear();
    }
    if (cursor.moment.isAlternatives && cursor.moment.kind == Kind::Begin)
      attempts.push_back(history.now());
    else if (cursor.moment.isAlternatives)
      attempts.pop_back();
  } while (reader.cursor.next());
  return failure(reader.reportDangling(reply));
}

} // namespace explorer::check
