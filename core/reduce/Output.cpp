// Whether a run's output still has what the user wants kept.

#include "dialect/OpNames.h"
#include "protocol/reduce.h"
#include "record/Listing.h"
#include "support/Payload.h"
#include "views/Reader.h"

using namespace mlir;

namespace explorer::reduce {

/// A schedule names ops too, so it is left out.
static bool has(Reader &reader, Operation *output, StringRef query) {
  bool found = false;
  walkPayload(output, [&](Operation *op) {
    found |= op->getName().getStringRef() == query;
  });
  if (found || isRegisteredOp(reader.context(), query))
    return found;
  OwningOpRef<Operation *> payload = cloneWithoutSchedule(output);
  return StringRef(printIR(*payload, reader.flagsFor(*payload)))
      .contains(query);
}

static const Handler<protocol::OutputHasRequest> outputHas([](auto request,
                                                              auto reply) {
  auto look = [&](std::unique_ptr<Reader> reader) {
    bool found = false;
    while (!found && reader->nextChunk())
      while (reader->cursor.next())
        if (isOutput(reader->cursor.moment))
          if (OwningOpRef<Operation *> output = reader->build(reply))
            found = has(*reader, *output, request.query);
    reply.send({found});
    reply.finish();
  };
  readRecord(request.subject, reply, look, isOutput);
});

} // namespace explorer::reduce
