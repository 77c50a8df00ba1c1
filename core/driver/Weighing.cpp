#include "driver/Weighing.h"
#include "weights/StandIns.h"
#include "weights/Store.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace explorer {

using weights::store;

Weighing::Weighing(const Driver &driver, Reply<protocol::RunEvent> events)
    : driver(driver), events(events) {
  store().payload = driver.document.payload;
  store().write = [events](StringRef piece) {
    events.send(protocol::RunEventWeights{}, piece);
  };
}

std::optional<Message> Weighing::findMissing() const {
  const Text &payload = driver.sources.payload();
  auto missing = weights::mentionsIn(payload.str());
  llvm::erase_if(missing,
                 [](const auto &mention) { return store().has(mention.id); });
  if (missing.empty())
    return std::nullopt;
  std::string others =
      llvm::formatv(", nor of {0:N} more", missing.size() - 1).str();
  return Message{
      Severity::Warning,
      llvm::formatv("This document does not have the data of {0}{1}. Passes "
                    "see a resource without data, and cannot fold it. Open "
                    "the model's own file to run it with its weights",
                    weights::nameOf(missing[0].id),
                    missing.size() > 1 ? others : ""),
      payload.placeOf(missing[0].spelling.begin() - payload.str().begin())};
}

void Weighing::opened(Operation *) {
  store().printsNames = false;
  reportNeed();
}

void Weighing::closed(LogicalResult result) {
  reportNeed();
  if (failed(result) || !store().isModel())
    return;
  OpPrintingFlags flags;
  weights::putStandIns(root, &flags);
  store().printsNames = !flags.getLargeResourceStringLimit();
}

void Weighing::reportNeed() {
  // A version that the record has no room for is made again from the input.
  if ((store().needsData || !driver.recorder.version.isKept) &&
      store().isModel() && !std::exchange(hasReportedNeed, true))
    events.send(protocol::RunEventNeedsWeights{});
}

} // namespace explorer
