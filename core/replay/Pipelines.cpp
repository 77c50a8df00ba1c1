#include "replay/Pipelines.h"
#include "upstream/Hooks.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Transforms/Transforms.h"

using namespace mlir;

namespace explorer {

using Part = scf::PipeliningOption::PipelinerPart;
using Schedule = std::vector<std::pair<Operation *, unsigned>>;

static StringRef nameOf(Part part) {
  if (part == Part::Prologue)
    return "prologue";
  return part == Part::Kernel ? "kernel" : "epilogue";
}

PipelineRecorder::PipelineRecorder(ArrayRef<Operation *> roots)
    : before(roots) {
  upstream::hooks().pipelineLoop = [this](const scf::PipeliningOption &given,
                                          auto proceed) {
    Pipeline pipeline;
    Schedule schedule;
    size_t next = 0;
    scf::PipeliningOption watched = given;
    watched.getScheduleFn = [&](scf::ForOp loop, Schedule &result) {
      given.getScheduleFn(loop, result);
      schedule = result;
      for (auto [op, stage] : schedule)
        pipeline.ops.push_back(
            json::Object{{"name", op->getName().getStringRef().str()},
                         {"stage", stage},
                         {"line", before.lineOf(op)}});
    };
    // Upstream does not say which op a copy is of. It copies them in the order
    // of the schedule, leaving some out, and a copy keeps its name and
    // location.
    watched.annotateFn = [&](Operation *copy, Part part, unsigned iteration) {
      if (given.annotateFn)
        given.annotateFn(copy, part, iteration);
      if (!pipeline.copies.empty() &&
          (pipeline.copies.back().part != nameOf(part) ||
           pipeline.copies.back().iteration != iteration))
        next = 0;
      for (size_t tried = 0; tried < schedule.size(); ++tried) {
        size_t index = next++ % schedule.size();
        auto [op, stage] = schedule[index];
        bool stageRuns = part == Part::Kernel ||
                         (part == Part::Prologue) == (stage <= iteration);
        if (stageRuns && op->getName() == copy->getName() &&
            op->getLoc() == copy->getLoc())
          return pipeline.copies.push_back(
              {index, nameOf(part), iteration, copy});
      }
    };
    if (proceed(watched))
      pipelines.push_back(std::move(pipeline));
  };
}

PipelineRecorder::~PipelineRecorder() {
  upstream::hooks().pipelineLoop = nullptr;
}

json::Array PipelineRecorder::describe(const Snapshot &after) const {
  json::Array described;
  for (const Pipeline &pipeline : pipelines) {
    json::Array copies;
    for (const Copy &copy : pipeline.copies)
      copies.push_back(json::Object{{"op", copy.original},
                                    {"part", copy.part},
                                    {"iteration", copy.iteration},
                                    {"line", after.lineOf(copy.op)}});
    described.push_back(json::Object{{"ops", json::Array(pipeline.ops)},
                                     {"copies", std::move(copies)}});
  }
  return described;
}

} // namespace explorer
