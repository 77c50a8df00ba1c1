#pragma once

#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"
#include "mlir/IR/ExtensibleDialect.h"

namespace mlir {
class OpPassManager;
class Pass;
class PassRegistryEntry;
} // namespace mlir
namespace llvm::cl {
class Option;
} // namespace llvm::cl

/// Every reach into upstream's private state. Private.cpp is compiled without
/// access control, so a new MLIR that moves one of these fails to compile.
namespace explorer::upstream {

/// The diagnostics of a silenceable failure, which stays as it was.
llvm::ArrayRef<mlir::Diagnostic>
diagnosticsOf(const mlir::DiagnosedSilenceableFailure &result);

/// What a handle holds, or nothing if the interpreter has no mapping for it.
/// The ops and values may have been erased: check before touching one.
std::optional<llvm::SmallVector<mlir::transform::MappedValue>>
contentsOf(const mlir::transform::TransformState &state, mlir::Value handle);

/// The handles that may no longer be used, the consumed ones among them.
llvm::SmallVector<mlir::Value>
invalidatedHandlesOf(const mlir::transform::TransformState &state);

bool isInvalidated(const mlir::transform::TransformState &state,
                   mlir::Value handle);

/// The address that is passed to `free` when the op is destroyed.
void *allocationOf(mlir::Operation *op);

/// Whether the operand is in the list of uses of its value, which must exist.
bool isAmongUses(mlir::OpOperand &operand);

/// Whether the pass that has just run says that it left the IR alone. The pass
/// manager then skips the verifier.
bool claimsNoChange(mlir::Pass &pass);

void prependPass(mlir::OpPassManager &manager,
                 std::unique_ptr<mlir::Pass> pass);

mlir::Pass &passAt(mlir::OpPassManager &manager, size_t index);
/// Removes the first so many.
void dropPasses(mlir::OpPassManager &manager, size_t count);

/// Visits the options of a new instance of a pass or pipeline, each with a way
/// to print its "name=default". Upstream aborts on printing some.
void forEachOptionOf(
    const mlir::PassRegistryEntry &entry,
    llvm::function_ref<void(llvm::cl::Option &,
                            llvm::function_ref<void(llvm::raw_ostream &)>)>
        visit);

/// `name` must be that of an op of a dynamic dialect.
mlir::DynamicOpDefinition &dynamicDefinitionOf(mlir::OperationName name);

mlir::OperationName::VerifyInvariantsFn &
verifierOf(mlir::DynamicOpDefinition &definition);
mlir::DynamicTypeDefinition::VerifierFn &
verifierOf(mlir::DynamicTypeDefinition &definition);
mlir::DynamicAttrDefinition::VerifierFn &
verifierOf(mlir::DynamicAttrDefinition &definition);

} // namespace explorer::upstream
