#include "record/Format.h"

namespace explorer::record {

template <typename... Fields>
static void writeAll(Out &out, Fields... fields) {
  (out.number(static_cast<uint64_t>(fields)), ...);
}

template <typename... Fields>
static void readAll(In &in, Fields &...fields) {
  ((fields = in.number<Fields>()), ...);
}

void Origin::write(Out &out) const {
  writeAll(out, serial, name, how, from, rule);
}

Origin Origin::read(In in) {
  Origin origin;
  readAll(in, origin.serial, origin.name, origin.how, origin.from, origin.rule);
  return origin;
}

void OpEntry::write(Out &out) const {
  writeAll(out, serial, name, isUnit, isInSchedule, location, cache);
  out.text(head);
  out.text(body);
}

OpEntry OpEntry::read(In in) {
  OpEntry op;
  readAll(in, op.serial, op.name, op.isUnit, op.isInSchedule, op.location,
          op.cache);
  op.head = in.text();
  op.body = in.text();
  return op;
}

void OpEntry::forEachChild(
    llvm::function_ref<void(Serial, Serial)> visit) const {
  In in(body);
  for (unsigned regions = in.number(); regions > 0; --regions)
    for (unsigned blocks = in.number(); blocks > 0; --blocks) {
      Serial block = in.number();
      in.text();
      readStretches(in.text(), [&](Serial child) { visit(child, block); });
    }
}

void writeStretches(llvm::ArrayRef<Serial> serials, Out &out) {
  while (!serials.empty()) {
    size_t size = 1;
    while (size < serials.size() && serials[size] == serials[0] + size)
      ++size;
    writeAll(out, serials[0], size);
    serials = serials.drop_front(size);
  }
}

void readStretches(In in, llvm::function_ref<void(Serial)> visit) {
  while (!in.empty()) {
    Serial serial = in.number();
    for (unsigned size = in.number(); size > 0; --size)
      visit(serial++);
  }
}

void Version::write(Out &out) const {
  writeAll(out, number, root, ops, isKept, isDangling, isRollback);
  for (uint64_t lane : fingerprint.lanes)
    out.word(lane);
}

Version Version::read(In in) {
  Version version;
  readAll(in, version.number, version.root, version.ops, version.isKept,
          version.isDangling, version.isRollback);
  for (uint64_t &lane : version.fingerprint.lanes)
    lane = in.word();
  return version;
}

void Moment::write(Out &out) const {
  writeAll(out, kind, step, anchor, isVerified, isAllVerified, isAlternatives,
           hasFailed, premise);
  out.text(handles);
}

Moment Moment::read(In in) {
  Moment moment;
  readAll(in, moment.kind, moment.step, moment.anchor, moment.isVerified,
          moment.isAllVerified, moment.isAlternatives, moment.hasFailed,
          moment.premise);
  moment.handles = in.text();
  return moment;
}

} // namespace explorer::record
