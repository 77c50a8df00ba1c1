#pragma once

#include "driver/Driver.h"
#include "protocol/run.h"
#include "support/Command.h"

namespace explorer {

/// Tells the client of a run's weights, and keeps them out of its
/// output. Add it ahead of what reports the steps.
class Weighing : public StepObserver {
public:
  Weighing(const Driver &driver, Reply<protocol::RunEvent> events);

  /// A warning, if the payload names weights that the document lacks.
  std::optional<Message> findMissing() const;

  void opened(mlir::Operation *) override;
  void between(mlir::Pass *) override { root = driver.recorder.root(); }
  void began(const Step &) override { reportNeed(); }
  void ended(const Step &) override { reportNeed(); }
  void closed(mlir::LogicalResult result) override;

private:
  void reportNeed();

  const Driver &driver;
  Reply<protocol::RunEvent> events;
  mlir::Operation *root = nullptr;
  bool hasReportedNeed = false;
};

} // namespace explorer
