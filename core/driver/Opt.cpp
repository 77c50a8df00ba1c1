#include "driver/Driver.h"
#include "protocol/run.h"
#include "support/Command.h"
#include "weights/Store.h"

namespace explorer {

static const Handler<protocol::OptRequest> opt([](auto request, auto reply) {
  weights::store().readsNames = false;
  // Its tracer and recorder follow any run of passes, for as long as it exists.
  Document none;
  std::optional<Driver> driver;
  if (request.traced)
    driver.emplace(none);
  reply.send({runMlirOpt(request.args)});
});

} // namespace explorer
