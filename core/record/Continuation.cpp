// The part of the recorder by which one run goes on from another's record.

#include "record/Bookmark.h"
#include "record/Recorder.h"
#include "record/UseOrder.h"

using namespace mlir;

namespace explorer::record {

LogicalResult Recorder::writeBookmark(Out &out) {
  // What comes next would begin with the same look.
  if (unseenSince)
    look(Look::Everywhere);
  Out useOrder;
  if (!version.isKept || !tape.takesIR || !tape.isAllTaken() || doubtSince ||
      !watch->hasUnits() || watch->fingerprint() != version.fingerprint ||
      failed(writeUseOrder(watch->root, watch->lives, useOrder)))
    return failure();
  Bookmark{tape.size(), credit, watch->lives.serials, watch->elements.distincts,
           useOrder.str()}
      .write(out);
  return success();
}

/// mlir-opt owns the top op, so that stays and all else about it is exchanged.
static void exchangeContents(Operation *a, Operation *b) {
  DictionaryAttr attributes = a->getAttrDictionary();
  Location location = a->getLoc();
  for (auto [op, all] :
       {std::pair(a, b->getAttrDictionary()), std::pair(b, attributes)}) {
    for (StringAttr name : op->getName().getAttributeNames())
      op->removeAttr(name);
    op->setAttrs(all);
  }
  a->setLoc(b->getLoc());
  b->setLoc(location);
  for (auto [first, second] : llvm::zip(a->getRegions(), b->getRegions())) {
    Region held;
    held.takeBody(first);
    first.takeBody(second);
    second.takeBody(held);
  }
}

LogicalResult Recorder::goOn(Operation *root, StringRef record,
                             StringRef written) {
  Bookmark bookmark = Bookmark::read(written);
  Cursor cursor(record.take_front(bookmark.size));
  cursor.nextChunk();
  while (cursor.next()) {
  }
  Builder builder(cursor, root->getContext());
  OwningOpRef<Operation *> built = builder.build(cursor.version.root);
  if (!built)
    return failure();
  restoreUseOrder(bookmark.useOrder, builder);
  exchangeContents(root, *built);

  tape.goOnFrom(cursor.allNames(), bookmark.size);
  watch.emplace(root, tracer, tape);
  watch->elements.adopt(cursor, builder.elements.all(), bookmark.distincts);
  watch->lives.serials = bookmark.serials;
  for (auto [serial, made] : builder.latest())
    if (auto *op = dyn_cast<Operation *>(made))
      watch->lives.adopt(op == *built ? root : op, cursor.originOf(serial),
                         cursor.entryOf(serial));
    else
      watch->lives.adopt(cast<Block *>(made), serial);
  watch->adopt();
  if (watch->fingerprint() != cursor.version.fingerprint) {
    watch.reset();
    tape = {};
    exchangeContents(root, *built);
    return failure();
  }
  version = cursor.version;
  credit = bookmark.credit;
  begin();
  isAllVerified = cursor.moment.isAllVerified;
  return success();
}

} // namespace explorer::record
