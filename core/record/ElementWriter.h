#pragma once

#include "record/Cursor.h"
#include "record/Tape.h"

#include "mlir/IR/AsmState.h"
#include "mlir/IR/Operation.h"

namespace explorer::record {

/// Linalg's verifier adds this attribute, and its custom form leaves it out.
constexpr llvm::StringLiteral cacheName = "linalg.memoized_indexing_maps";

/// The parts of an attribute or a type that are more than their text: printed
/// and parsed by themselves, they would be others.
llvm::SmallVector<mlir::Attribute> identitiesIn(mlir::Attribute attribute);
llvm::SmallVector<mlir::Attribute> identitiesIn(mlir::Type type);

/// The user's flags decide what is shown, and not what is kept.
mlir::OpPrintingFlags losslessFlags();

/// Writes each attribute, type and resource of one context the first time that
/// it is asked for, so a constant is held once however many versions have it.
/// A file of bytecode would repeat it, but the encodings are bytecode's.
class ElementWriter {
public:
  /// Both are 0 for a null one.
  struct Element {
    unsigned number = 0;
    uint64_t hash = 0;
  };
  struct Attributes {
    Element plain;
    Element cache;
  };

  ElementWriter(mlir::MLIRContext *context, Tape &tape);

  Element of(mlir::Attribute attribute);
  Element of(mlir::Type type);
  /// Its number is that of a name.
  Element of(mlir::OperationName name);
  Attributes attributesOf(mlir::Operation *op);
  Element propertiesOf(mlir::Operation *op);

  /// Goes on from another run's record. `made` has, by their numbers, those of
  /// its elements that exist in this context.
  void adopt(const Cursor &cursor, llvm::ArrayRef<const void *> made,
             unsigned distinctsSeen);

  /// How many distinct attributes it has met.
  unsigned distincts = 0;

private:
  class Encoder;

  template <typename T>
  Element write(T element);
  Element of(const mlir::DenseResourceElementsHandle &resource);
  Element add(const void *key, Encoder &encoder);

  Tape &tape;
  mlir::AsmState printing;
  unsigned count = 0;
  llvm::DenseMap<const void *, Element> known;
  llvm::DenseMap<mlir::DictionaryAttr, Attributes> dictionaries;
  llvm::DenseMap<std::pair<mlir::OperationName, uint64_t>, Element> properties;
};

} // namespace explorer::record
