#pragma once

#include "weights/Names.h"

#include "mlir/IR/AsmState.h"

#include <functional>
#include <map>
#include <set>

namespace explorer::weights {

/// The weights of one request. Those that it is given are in the job's file
/// ".weights", and are read from there one by one as IR needs them.
///
/// That file is any number of entries, so two such files joined are one too. An
/// entry is an id, a size and an alignment, of eight bytes each, and the data.
class Store {
public:
  /// Whether the request is about a model, which the job says by having that
  /// file, if only an empty one. Other IR keeps all its constants in its text.
  bool isModel();
  /// Says so of a file that is being imported.
  void takeForModel() { model = true; }
  /// Whether a constant with this much data counts as weights.
  bool isLarge(size_t bytes) { return bytes >= smallest && isModel(); }

  /// Whether `read` can be asked for it.
  bool has(Id id) { return index().count(id); }
  /// Nothing if the data is damaged.
  std::optional<mlir::AsmResourceBlob> read(Id id);

  /// Writes an entry for the data, unless there is one already.
  Id keep(llvm::ArrayRef<char> data, uint32_t alignment);
  /// Receives those entries, in pieces.
  std::function<void(llvm::StringRef)> write;

  /// Tells all that has been written from any other such.
  std::string digest() const;

  /// The text that the parser's errors are placed in.
  llvm::StringRef payload;
  /// Whether the parser turns names back into data. Plain mlir-opt does not.
  bool readsNames = true;
  /// Whether the parser takes an inline constant without data for all zeros.
  bool guessesZeros = false;
  /// Whether the printer gives names for large resources.
  bool printsNames = false;
  /// The IR has weights where no stand-in would do, so a view needs their data.
  bool needsData = false;

private:
  struct Extent {
    uint64_t offset = 0;
    uint64_t size = 0;
    uint32_t alignment = 0;
  };

  const std::map<Id, Extent> &index();

  static constexpr size_t smallest = 1024;

  std::optional<bool> model;
  std::optional<std::map<Id, Extent>> extents;
  std::set<Id> kept;
};

/// That of the request under way.
Store &store();

} // namespace explorer::weights
