#pragma once

#include "weights/Store.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/Support/Error.h"

/// Between weights and the attributes and resources that hold them.
namespace explorer::weights {

/// Has the parser and the printer of each context know the names of weights.
/// A second call changes nothing.
void registerNames(mlir::DialectRegistry &registry);

/// The attribute if it is an inline constant that counts as weights, or null.
mlir::DenseIntOrFPElementsAttr asWeights(mlir::Attribute attribute);
/// Keeps a resource's data in the store, if it counts as weights. One whose
/// data is not at hand has the id that `fill` was given.
std::optional<Id> keep(mlir::DenseResourceElementsHandle resource);

/// `dense_resource<NAME>`, which has no data.
mlir::Attribute standInFor(mlir::ShapedType type, Id id);
bool isStandIn(mlir::Attribute attribute);

/// The inline constant or, if its data is not at hand, a stand-in.
llvm::Expected<mlir::Attribute> constantOf(mlir::ShapedType type, Id id);
/// Gives a resource its data or, if that is not at hand, a name to print.
llvm::Error fill(mlir::DenseResourceElementsHandle resource, Id id);

/// The resource of that name, which is added if the context has none.
mlir::DenseResourceElementsHandle resourceNamed(mlir::MLIRContext *context,
                                                llvm::StringRef key);

/// What to say when `Store::read` gives nothing.
std::string describeDamage(Id id);

} // namespace explorer::weights
