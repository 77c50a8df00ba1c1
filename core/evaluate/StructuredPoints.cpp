// The ways in which the points of a structured op are run and traced.
#include "evaluate/HotLoop.h"
#include "evaluate/Structured.h"

using namespace mlir;

namespace explorer::evaluate {

bool StructuredOp::runRows(Machine &machine, MutableArrayRef<Cursor> cursors,
                           Sizes ranges, size_t loop, bool isBatched) const {
  if (isBatched)
    for (const auto &[value, lanes] : batch.spread)
      llvm::fill(lanes, *value);
  HotLoop &hot = *hotLoops[loop];
  auto iteration = [&](Trace &trace) {
    tracePoint(trace, llvm::map_to_vector<3>(operands, [&](const Operand &one) {
                 return one.shaped.reopen(trace);
               }));
    trace.setInteger(&point[loop],
                     trace.forms.add(trace.integer(&point[loop]), 1));
  };
  int64_t length = std::exchange(ranges[loop], 1);
  Sizes index;
  return forEachIndex(machine, ranges, [&](ArrayRef<int64_t> row) {
    for (index.assign(row.begin(), row.end()); index[loop] < length;) {
      llvm::transform(index, point.cells, cellOf);
      int64_t left = length - index[loop];
      auto count = static_cast<int64_t>(hot.run(machine, left, iteration));
      if (count == 0) {
        uint64_t fuel = machine.fuel;
        count = isBatched ? std::min(left, batchLanes) : 1;
        if (!(isBatched ? runBatch(machine, cursors, index, loop, count)
                        : runPoint(machine, cursors, index)))
          return false;
        hot.ran(fuel - machine.fuel, count);
      }
      index[loop] += count;
    }
    return true;
  });
}

bool StructuredOp::runBatch(Machine &machine, MutableArrayRef<Cursor> cursors,
                            ArrayRef<int64_t> index, size_t loop,
                            int64_t count) const {
  const Sequence &code = batch.body->entry;
  for (size_t dim = 0; batch.readsPoint && dim < index.size(); ++dim)
    for (int64_t lane = 0; lane < count; ++lane)
      batch.points[(dim * batchLanes) + lane] =
          cellOf(index[dim] + (dim == loop ? lane : 0));
  for (auto [operand, cursor] : llvm::zip(operands, cursors)) {
    cursor.offset = cursor.origin + dot(index, cursor.strides);
    if (operand.argument &&
        !cursor.view.accessRow(
            machine, Access::Read, cursor.offset, cursor.strides[loop],
            batch.body->arguments[*operand.argument].slice(0, count)))
      return false;
  }
  for (const auto &instruction : code.instructions)
    instruction->narrow(count);
  if (!machine.spend((code.instructions.size() + operands.size()) *
                     (2 + (count / 2))) ||
      !machine.run(code))
    return false;
  for (auto [operand, cursor] : llvm::zip(operands, cursors))
    if (operand.result &&
        !cursor.view.accessRow(
            machine, Access::Write, cursor.offset, cursor.strides[loop],
            batch.body->results[*operand.result].slice(0, count)))
      return false;
  return true;
}

bool StructuredOp::runPoint(Machine &machine, MutableArrayRef<Cursor> cursors,
                            ArrayRef<int64_t> index) const {
  for (auto [operand, cursor] : llvm::zip(operands, cursors)) {
    if (operand.isLinear) {
      cursor.offset = cursor.origin + dot(index, cursor.strides);
    } else {
      Sizes element;
      if (!operand.formula.read(machine, element) ||
          !requireIndex(machine, element, cursor.view.sizes))
        return false;
      cursor.offset = cursor.view.offsetOf(element);
    }
    if (operand.argument &&
        !cursor.view.load(machine, cursor.offset,
                          body->arguments[*operand.argument].cells))
      return false;
  }
  if (!machine.spend(1 + (2 * operands.size())) || !machine.run(*body))
    return false;
  for (auto [operand, cursor] : llvm::zip(operands, cursors))
    if (operand.result &&
        !cursor.view.store(machine, cursor.offset,
                           body->results[*operand.result].cells))
      return false;
  return true;
}

void StructuredOp::tracePoint(Trace &trace, ArrayRef<TracedView> views) const {
  SmallVector<Linears, 3> indices;
  for (auto [operand, view] : llvm::zip(operands, views)) {
    indices.push_back(operand.formula.trace(trace));
    for (auto [at, size] : llvm::zip(indices.back(), view.sizes))
      trace.forms.requireBelow(at, size);
    if (operand.argument)
      trace.accessAt(Access::Read, view, trace.offsetOf(view, indices.back()),
                     body->arguments[*operand.argument].cells);
  }
  trace.run(*body);
  for (auto [operand, view, index] : llvm::zip(operands, views, indices))
    if (operand.result)
      trace.accessAt(Access::Write, view, trace.offsetOf(view, index),
                     body->results[*operand.result].cells);
}

void StructuredOp::trace(Trace &trace) const {
  SmallVector<TracedView, 3> views;
  Sizes ranges(point.size, ShapedType::kDynamic);
  for (const Operand &operand : operands) {
    views.push_back(operand.shaped.open(trace));
    if (trace.hasFailed() ||
        !findRanges(trace.machine, operand.map, trace.pin(views.back().sizes),
                    ranges)) {
      trace.machine.retract();
      return trace.fail();
    }
  }
  if (llvm::is_contained(ranges, ShapedType::kDynamic))
    return trace.fail();
  trace.forEachIndex(ranges, [&](ArrayRef<int64_t> index) {
    for (auto [cell, at] : llvm::zip(point, index))
      trace.setInteger(&cell, at);
    tracePoint(trace, views);
  });
}

} // namespace explorer::evaluate
