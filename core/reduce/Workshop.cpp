#include "reduce/Workshop.h"
#include "dialect/Extension.h"
#include "language/UserDialect.h"
#include "record/Listing.h"
#include "reduce/Pipeline.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Tools/ParseUtilities.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

namespace explorer::reduce {

constexpr StringLiteral ownFileName = "(being reduced)";

static StringRef irdlOf(const Document &document) {
  Pipeline pipeline(document.flags);
  std::string name =
      normalPath(pipeline.valueOf("irdl-file").value_or(dialectFile));
  for (const File &file : document.files)
    if (normalPath(file.name) == name)
      return file.text;
  return {};
}

Workshop::Workshop(const Document &document)
    : context(registryWith(irdlOf(document)), MLIRContext::Threading::DISABLED),
      silence(&context, [](Diagnostic &) {}),
      addsModule(!Pipeline(document.flags).valueOf("no-implicit-module")) {
  context.allowUnregisteredDialects();
}

void changeLocations(Operation *root, function_ref<Location(Location)> change) {
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    op->setLoc(change(op->getLoc()));
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (BlockArgument argument : block.getArguments())
          argument.setLoc(change(argument.getLoc()));
  });
}

OwningOpRef<Operation *> Workshop::parse(StringRef text) {
  auto sources = std::make_shared<llvm::SourceMgr>();
  sources->AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBufferCopy(text, ownFileName), SMLoc());
  OwningOpRef<Operation *> root = parseSourceFileForTool(
      sources, ParserConfig(&context, /*verifyAfterParse=*/false), addsModule);
  if (!root)
    return root;
  changeLocations(*root, [&](Location location) -> Location {
    auto place = dyn_cast<FileLineColRange>(location);
    if (place && place.getFilename() == ownFileName)
      return UnknownLoc::get(&context);
    return location;
  });
  useUpstreamOps(*root);
  return root;
}

std::string printed(Operation *root, bool isVerified) {
  bool hasLocations = false;
  changeLocations(root, [&](Location location) {
    hasLocations |= !isa<UnknownLoc>(location);
    return location;
  });
  return printIR(root, OpPrintingFlags()
                           .assumeVerified()
                           .printGenericOpForm(!isVerified)
                           .enableDebugInfo(hasLocations));
}

std::optional<std::string> printedIfValid(Operation *root) {
  if (failed(verify(root)))
    return std::nullopt;
  return printed(root, /*isVerified=*/true);
}

} // namespace explorer::reduce
