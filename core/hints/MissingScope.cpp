// An alloca with nothing around it to free it.

#include "hints/Hints.h"
#include "inspect/ParsedText.h"
#include "support/Payload.h"

using namespace mlir;

namespace explorer {

static void
listAncestors(Message &message, Operation *op,
              function_ref<std::optional<Place>(Operation *)> placeOf) {
  StringRef link = "its parent is '";
  for (op = op->getParentOp(); op; op = op->getParentOp()) {
    message.notes.push_back(
        {(link + titleOf(op) + "', which is not an allocation scope").str(),
         placeOf(op)});
    link = "that is inside '";
  }
  message.notes.push_back(
      {"functions, 'memref.alloca_scope', 'scf.for' and 'omp.parallel' "
       "are among the ops that are",
       std::nullopt});
}

bool hintAtMissingScope(Message &message, const Circumstances &where) {
  if (!StringRef(message.text)
           .contains("ancestor op with AutomaticAllocationScope"))
    return false;
  if (where.step) {
    Operation *found = nullptr;
    walkPayload(where.step->roots, [&](Operation *op) {
      if (!found && op->getLoc() == where.location && isAlloca(op) &&
          !allocationScopeOf(op))
        found = op;
    });
    if (found)
      listAncestors(message, found, [&](Operation *op) {
        return where.sources.placeOf(op->getLoc());
      });
  } else if (where.span) {
    // The parser does not give up the IR that failed to verify, so it is read
    // again.
    const Text &text = *where.span->text;
    ParsedText parsed(text.str());
    if (Operation *op = parsed.opAtLine(message.place.line))
      listAncestors(message, op, [&](Operation *ancestor) {
        return std::optional(text.placeOf(parsed.offsetOf(ancestor)));
      });
  }
  return true;
}

} // namespace explorer
