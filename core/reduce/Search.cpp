// The search for smaller documents. It is delta debugging: a reduction changes
// all its sites at once, then each half of them, and so on down to each one.
// All reductions are tried in turn, again and again, until none gains anything.
//
// A candidate may crash the engine, here or when it is run. So the client holds
// the search's bearing, and is told how to go on before each try.

#include "protocol/reduce.h"
#include "record/Fingerprint.h"
#include "reduce/Reductions.h"
#include "reduce/Workshop.h"
#include "support/Command.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;

namespace explorer::reduce {

using protocol::Bearing;

namespace {
enum Trait : uint8_t {
  /// It changes one site at a time.
  Single = 1,
  /// Nothing undoes it, so it gains even where the IR gets no shorter.
  Settles = 2,
  /// It changes the passes that run, and not their input.
  OfPasses = 4,
  /// It makes IR of a source that has been only text so far.
  Prints = 8,
};

using OfDocument = void (*)(Document &, Picker &);
using OfText = void (*)(std::string &, Picker &);
using OfIR = void (*)(Piece, Picker &);

struct Reduction {
  const char *what;
  std::variant<OfDocument, OfText, OfIR> apply;
  unsigned variants = 1;
  unsigned traits = 0;
};
} // namespace

template <unsigned Depth>
static void cutOpsAt(Piece piece, Picker &picker) {
  cutOps(piece, picker, Depth);
}

/// Printing drops comments and names. Variant 0 drops all locations too.
static void reprint(Piece piece, Picker &picker) {
  Picker all(0, SIZE_MAX, 0);
  if (picker.picks() && picker.variant == 0)
    dropLocations(piece, all);
}

/// Those that gain most come first, so that the others work on little IR.
static const Reduction reductions[] = {
    {"chunks", dropChunks},
    {"comments and locations", reprint, 2, Prints | Settles},
    {"passes", dropPasses, 1, OfPasses},
    {"functions", cutOpsAt<0>},
    {"ops", cutOpsAt<1>, 2},
    {"ops", cutOpsAt<2>, 2},
    {"results", dropResults},
    {"arguments", dropArguments},
    {"branches", decideBranch, 2},
    {"ops", cutOpsAt<3>},
    {"ops", cutOpsAt<deepest>},
    {"regions", dropBraces},
    {"lines", dropLines},
    {"regions", unwrapBraces},
    {"options", dropOptions, 1, OfPasses},
    {"flags", dropSettings, 1, OfPasses},
    {"files", dropFiles},
    {"constants", flattenConstants, 2, Settles},
    {"shapes", lowerSizes, 2 * waysToLower, Settles},
    {"numbers", lowerNumbers, waysToLower, Settles},
    {"regions", unwrapRegions},
    {"regions", emptyRegions},
    {"blocks", mergeBlocks},
    {"block arguments", dropBlockArguments},
    {"calls", inlineCall, 1, Single},
    {"ops", bypassOps, 4},
    {"arguments", mergeArguments, 1, Settles},
    {"loop values", stillCarriedValues, 1, Settles},
    {"ops", simplifyOp, 1, Single},
    {"operands", dropOperand, 1, Single},
    {"attributes", dropAttributes},
    {"locations", dropLocations, 1, Settles},
    {"nesting", flattenPipeline, 1, OfPasses},
};

/// How much IR there is. A deleted op may leave several constants in its place,
/// so ops with no operands count for less, and values for less still.
static std::array<size_t, 3> bulkOf(Operation *root) {
  std::array<size_t, 3> bulk{};
  root->walk([&](Operation *op) {
    bulk[0] += op->getNumOperands() + op->getNumRegions() > 0 ||
               op->getNumResults() == 0;
    bulk[0] += op->getNumSuccessors();
    bulk[1] += 1;
    bulk[2] += op->getNumOperands() + op->getNumResults();
    if (auto function = dyn_cast<FunctionOpInterface>(op))
      bulk[2] += function.getNumArguments() + function.getNumResults();
    for (Region &region : op->getRegions())
      for (Block &block : region)
        bulk[2] += 1 + block.getNumArguments();
  });
  return bulk;
}

/// The ops that are invalid by themselves, bar those inside such an op.
static size_t countInvalid(Operation *root) {
  size_t count = 0;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (succeeded(op->getName().verifyInvariants(op)))
      return WalkResult::advance();
    ++count;
    return WalkResult::skip();
  });
  return count;
}

/// The payload, and then each of the named files.
static std::string &textOf(Document &document, size_t source) {
  return source == 0 ? document.payload : document.files[source - 1].text;
}

static std::string digestOf(const Document &document) {
  uint64_t hash = llvm::xxh3_64bits(document.payload);
  record::mixInto(hash, llvm::xxh3_64bits(document.flags));
  for (const File &file : document.files)
    record::mixInto(hash, llvm::xxh3_64bits(file.name + "\n" + file.text));
  return llvm::utohexstr(hash);
}

namespace {
class Search {
public:
  Search(protocol::ProposeRequest request, Reply<protocol::Proposal> reply)
      : request(std::move(request)), document(this->request.document),
        at(this->request.from), reply(reply), workshop(document) {}

  void run() {
    while (at.reduction < std::size(reductions) || at.hasGained) {
      if (at.reduction == std::size(reductions))
        at = {.printed = at.printed};
      Bearing after = nextSource();
      if (applies()) {
        reply.send(protocol::ProposalTrying{after});
        sweep();
      }
      if (reply.isFinished())
        return;
      at = after;
    }
    reply.send(protocol::ProposalEnd{});
    reply.finish();
  }

private:
  const Reduction &reduction() const { return reductions[at.reduction]; }
  bool is(Trait trait) const { return (reduction().traits & trait) != 0; }
  template <typename Kind>
  const Kind *as() const {
    return std::get_if<Kind>(&reduction().apply);
  }
  std::string sourceName() const {
    return at.source == 0 ? "payload" : document.files[at.source - 1].name;
  }

  Bearing nextSource() const {
    bool isLast = as<OfDocument>() || at.source >= document.files.size();
    return {.reduction = at.reduction + isLast,
            .source = isLast ? 0 : at.source + 1,
            .hasGained = at.hasGained,
            .printed = at.printed};
  }

  bool applies() const {
    if (request.inputOnly && (is(OfPasses) || at.source > 0))
      return false;
    bool wantsPrinted = as<OfIR>() && !is(Prints);
    return as<OfDocument>() ||
           llvm::is_contained(at.printed, sourceName()) == wantsPrinted;
  }

  /// Null if the source does not parse.
  Operation *parsed() {
    auto [entry, isNew] = roots.try_emplace(at.source);
    if (isNew)
      entry->second = workshop.parse(textOf(document, at.source));
    return entry->second.get();
  }

  /// Where the failure is that the input is invalid, the verifier's first error
  /// would hide any that a reduction adds.
  std::optional<std::string> printedIfNoWorse(Operation *reduced) {
    if (request.unverified != sourceName() || succeeded(verify(parsed())))
      return printedIfValid(reduced);
    if (countInvalid(reduced) > countInvalid(parsed()))
      return std::nullopt;
    return printed(reduced, /*isVerified=*/false);
  }

  /// Nothing unless the IR has changed, verifies, and is smaller.
  std::optional<std::string> reduceIR(Picker &picker, StringRef text) {
    OwningOpRef<Operation *> copy = parsed()->clone();
    bool hasMadeUpValue = false;
    (*as<OfIR>())({*copy, request.inputOnly, hasMadeUpValue}, picker);
    // What is to be kept in the output must come from the user's own ops.
    if (request.inputOnly && hasMadeUpValue)
      return std::nullopt;
    std::optional<std::string> result = printedIfNoWorse(*copy);
    // What an op's syntax leaves out, such as a named op's region, comes back.
    OwningOpRef<Operation *> again = result ? workshop.parse(*result) : nullptr;
    if (!again)
      return std::nullopt;
    auto [before, after] = std::pair(bulkOf(parsed()), bulkOf(*again));
    if (after > before ||
        (after == before && !is(Settles) && result->size() >= text.size()))
      return std::nullopt;
    return result;
  }

  std::optional<Document> candidate(Picker &picker) {
    Document smaller = document;
    std::string &text = textOf(smaller, at.source);
    if (const auto *apply = as<OfDocument>())
      (*apply)(smaller, picker);
    else if (const auto *apply = as<OfText>())
      (*apply)(text, picker);
    else if (std::optional<std::string> result = reduceIR(picker, text))
      text = std::move(*result);
    else
      return std::nullopt;
    return smaller;
  }

  size_t countSites() {
    Picker counter;
    bool hasMadeUpValue = false;
    if (!as<OfIR>())
      (void)candidate(counter);
    else if (parsed())
      (*as<OfIR>())({parsed(), request.inputOnly, hasMadeUpValue}, counter);
    return counter.sites;
  }

  /// Goes from the last sites to the first, so that a candidate which is kept
  /// does not renumber those that are yet to be tried.
  void sweep() {
    uint64_t sites = countSites();
    if (at.size == 0)
      std::tie(at.size, at.end) = std::pair(is(Single) ? 1 : sites, sites);
    while (!reply.isFinished()) {
      at.end = std::min(at.end, sites);
      if (at.end > 0) {
        tryNext();
        continue;
      }
      at.size = std::min(at.size, sites);
      if (at.size <= 1)
        return;
      std::tie(at.size, at.end) = std::pair((at.size + 1) / 2, sites);
    }
  }

  void tryNext() {
    uint64_t begin = at.end - std::min(at.end, at.size);
    Picker picker(begin, at.end, at.variant);
    Bearing ifKept = at;
    std::tie(ifKept.end, ifKept.variant) = std::pair(begin, 0);
    if (++at.variant == reduction().variants)
      at = ifKept;
    reply.send(protocol::ProposalTrying{at});
    std::optional<Document> smaller = candidate(picker);
    std::string digest = smaller ? digestOf(*smaller) : ownDigest;
    bool isSame = digest == ownDigest;
    // A source that prints as it stands has yet to be known as IR.
    if (!smaller || (isSame && !is(Prints)))
      return;
    ifKept.hasGained = true;
    if (is(Prints))
      ifKept.printed.push_back(sourceName());
    reply.send(protocol::ProposalCandidate{std::move(*smaller), digest, isSame,
                                           reduction().what,
                                           as<OfText>() != nullptr, ifKept});
    if (++proposed == request.most)
      reply.finish();
  }

  protocol::ProposeRequest request;
  Document &document;
  std::string ownDigest = digestOf(document);
  Bearing at;
  Reply<protocol::Proposal> reply;
  Workshop workshop;
  std::map<size_t, OwningOpRef<Operation *>> roots;
  size_t proposed = 0;
};
} // namespace

static const Handler<protocol::ProposeRequest> propose([](auto request,
                                                          auto reply) {
  Search(std::move(request), reply).run();
});

} // namespace explorer::reduce
