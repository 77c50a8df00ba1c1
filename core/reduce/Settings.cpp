// Reductions of the flags, the chunks and the list of files.

#include "reduce/Pipeline.h"
#include "reduce/Reductions.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace explorer::reduce {

template <typename T>
static void dropPicked(std::vector<T> &items, Picker &picker) {
  std::vector<T> kept;
  for (T &item : items)
    if (!picker.picks())
      kept.push_back(std::move(item));
  items = std::move(kept);
}

static void changeFlags(Document &document,
                        function_ref<void(Pipeline &)> change) {
  Pipeline pipeline(document.flags);
  change(pipeline);
  document.flags = pipeline.flags();
}

void dropChunks(Document &document, Picker &picker) {
  std::vector<uint64_t> starts = findChunks(document.payload);
  if (starts.empty())
    return;
  auto lines = llvm::to_vector(llvm::split(document.payload, '\n'));
  starts.push_back(lines.size() + 2);
  std::vector<std::string> chunks;
  for (auto [start, next] : llvm::zip(starts, llvm::drop_begin(starts)))
    chunks.push_back(
        llvm::join(ArrayRef(lines).slice(start - 1, next - start - 1), "\n"));
  dropPicked(chunks, picker);
  document.payload = llvm::join(chunks, "\n// -----\n");
}

void dropPasses(Document &document, Picker &picker) {
  changeFlags(document, [&](Pipeline &all) { dropPicked(all.passes, picker); });
}

void dropOptions(Document &document, Picker &picker) {
  changeFlags(document, [&](Pipeline &all) {
    for (Pipeline::Pass &pass : all.passes)
      dropPicked(pass.options, picker);
  });
}

void dropSettings(Document &document, Picker &picker) {
  changeFlags(document,
              [&](Pipeline &all) { dropPicked(all.settings, picker); });
}

void flattenPipeline(Document &document, Picker &picker) {
  changeFlags(document, [&](Pipeline &all) {
    if (all.anchor && picker.picks())
      all.anchor.reset();
  });
}

void dropFiles(Document &document, Picker &picker) {
  dropPicked(document.files, picker);
}

} // namespace explorer::reduce
