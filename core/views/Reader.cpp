#include "views/Reader.h"
#include "dialect/Registry.h"
#include "language/UserDialect.h"
#include "record/Listing.h"

using namespace mlir;

namespace explorer {

struct Reader::Built {
  Built(const record::Cursor &cursor, const DialectRegistry &dialects)
      : context(dialects, MLIRContext::Threading::DISABLED),
        silence(&context, [](Diagnostic &) {}), builder(cursor, &context) {}

  MLIRContext context;
  ScopedDiagnosticHandler silence;
  record::Builder builder;
  std::optional<Sources> sources;
  /// How many of the record's spans `sources` has.
  size_t spans = 0;
};

Reader::Reader(const Subject &subject,
               std::unique_ptr<llvm::MemoryBuffer> record, std::string irdl,
               bool allowsUnregistered)
    : cursor(record->getBuffer()), printing(subject.printing),
      document(subject.document), record(std::move(record)),
      irdl(std::move(irdl)), allowsUnregistered(allowsUnregistered) {
  prepare(document);
}

bool Reader::nextChunk() {
  if (!cursor.nextChunk())
    return false;
  current.reset();
  ++chunk;
  return true;
}

bool Reader::goTo(Point point) {
  while (nextChunk())
    while (cursor.next())
      if (isAt(cursor.moment, point))
        return true;
  return false;
}

void Reader::rewind() {
  current.reset();
  cursor = record::Cursor(record->getBuffer());
  chunk = 0;
}

void Reader::rewindChunk() {
  unsigned wanted = chunk;
  rewind();
  while (chunk < wanted)
    nextChunk();
}

Reader::Built &Reader::built() {
  if (current)
    return *current;
  current = irdl.empty() ? std::make_shared<Built>(cursor, registry())
                         : std::make_shared<Built>(cursor, registryWith(irdl));
  current->context.allowUnregisteredDialects(allowsUnregistered);
  return *current;
}

MLIRContext &Reader::context() { return built().context; }

record::Builder &Reader::builder() { return built().builder; }

const Sources &Reader::sources() {
  std::optional<Sources> &sources = built().sources;
  if (!sources)
    sources.emplace(document);
  for (record::In in : cursor.spans().drop_front(
           std::exchange(built().spans, cursor.spans().size()))) {
    Attribute location = builder().elements.attribute(in.number());
    const Text *text = sources->find(cursor.name(in.number()));
    if (location && text)
      sources->addSpan(cast<LocationAttr>(location),
                       {text, in.number<size_t>(), in.number<size_t>()});
  }
  return *sources;
}

bool Reader::reportFailure(ReplyBase reply) {
  const std::optional<std::string> &failure = builder().elements.failure;
  if (failure)
    reply.fail(*failure);
  return failure.has_value();
}

bool Reader::reportDangling(ReplyBase reply) const {
  if (cursor.version.isDangling)
    reply.fail(danglingUse);
  return cursor.version.isDangling;
}

OwningOpRef<Operation *> Reader::build(ReplyBase reply) {
  OwningOpRef<Operation *> ir = builder().build(cursor.version.root);
  reportFailure(reply);
  return ir;
}

OpPrintingFlags Reader::flagsFor(Operation *op) const {
  // The verifier would follow the dangling use.
  OpPrintingFlags flags = explorer::flagsFor(
      op, {printing.generic || cursor.version.isDangling, printing.locations});
  return cursor.moment.isAllVerified ? flags.assumeVerified() : flags;
}

using Use = function_ref<void(std::unique_ptr<Reader>)>;

/// The document's flags must have been applied.
static void open(const Subject &subject,
                 std::unique_ptr<llvm::MemoryBuffer> record, ReplyBase reply,
                 Use use) {
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  std::string irdl = dialectOf(subject.document).str();
  if (irdl.empty() && !config.getIrdlFile().empty()) {
    std::unique_ptr<llvm::MemoryBuffer> file =
        reply.readFile(config.getIrdlFile());
    if (!file)
      return;
    irdl = file->getBuffer();
  }
  use(std::make_unique<Reader>(subject, std::move(record), irdl,
                               config.shouldAllowUnregisteredDialects()));
}

namespace {
class Rerecording : public Probe {
public:
  Rerecording(const Setting &setting, const Subject &subject, Use use)
      : Probe(setting), subject(subject), reply(setting.reply), use(use) {
    driver.recorder.setCapacity(std::numeric_limits<size_t>::max());
  }

  void conclude() override {
    if (!recorded.isAtEnd())
      return Probe::conclude();
    driver.recorder.tape.take([&](StringRef record) {
      open(subject, llvm::MemoryBuffer::getMemBufferCopy(record), reply, use);
    });
  }

private:
  const Subject &subject;
  ReplyBase reply;
  Use use;
};
} // namespace

static bool hasAll(StringRef record, Needs needs) {
  record::Cursor cursor(record);
  while (cursor.nextChunk())
    do {
      if (!cursor.version.isKept && (!needs || needs(cursor.moment)))
        return false;
    } while (cursor.next());
  return true;
}

void readRecord(const Subject &subject, ReplyBase reply, Use use, Needs needs) {
  std::unique_ptr<llvm::MemoryBuffer> record = reply.readFile(record::fileName);
  if (!record)
    return;
  if (!hasAll(record->getBuffer(), needs))
    return replay(subject, record->getBuffer(), reply,
                  [&](const Probe::Setting &setting) {
                    return std::make_unique<Rerecording>(setting, subject, use);
                  });
  Document document = subject.document;
  prepare(document);
  std::vector<std::string> arguments;
  Driver::Listener deaf;
  // A plugin that has been rebuilt may have lost a pass. The IR stays as it
  // was.
  (void)applyFlags(document, arguments, deaf);
  open(subject, std::move(record), reply, use);
}

} // namespace explorer
